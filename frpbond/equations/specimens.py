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
S1 = BEAM.but(rho_v=142 / (200 * 150), Ev=45, fv=700)
