"""The specimens for which the equations state their check values, in their problems' names and units.

A and B are from the sheet paper's Table 6, and M is the masonry paper's mean test. The rest are invented.
"""

from frpbond.equations.equation import Example

A = Example("sheet", {}).but(bc=200, fc=40.1, bf=100, Ef=240, tf=0.1178, Lf=150)
A50 = A.but(Lf=50)
B = A.but(bc=150, fc=23.28, bf=25, Ef=256, tf=0.165, Lf=145)
M = Example("masonry", {}).but(bm=347.127, fut=2.232, bp=32.781, Ep=120.719, tp=0.877, lb=170.44)
N = M.but(bm=250, fut=2, bp=50, Ep=230, tp=0.165, lb=150)
BAR = Example("bar", {}).but(db=16, fc=40, Ef=50, l_db=20, c_db=3)
BEAM = Example("shear", {}).but(bw=200, d=300, a_d=3, fc=40, rho_f=0.015, Ef=50)
S1 = BEAM.but(h=350, rho_v=142 / (200 * 150), Ev=45, fv=700)
S2 = BEAM.but(bw=300, d=600, h=660, a_d=2, fc=30, rho_f=0.005, Ef=45)
S3 = BEAM.but(rho_f=0.01, Ef=60)
PLATED = Example("flexure", {}).but(
    b=300, h=600, d=550, bf=200, tf=1.2, As=1500, fc=30, fy=420, ffu=2800, Ef=165
)
TEE = PLATED.but(As=4000, As2=400, d2=50, b_flange=800, h_flange=80, M0=200)
STRIP = A.but(layup="precured")
THIN = A.but(Lf=250, ffu=500, fibre="carbon")  # it ruptures before it debonds
