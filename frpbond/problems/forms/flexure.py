"""The moment at which a beam strengthened with FRP fails: the codes' section analysis, with a measured level.

The FRP's strain limit has the shape of ACI 440.2R's, which is also the prior of its three constants. The priors
are tight, because freeing them gains little on these tests and has lost on others. The concrete follows that
guide's parabola up to its peak and then stays level, so that the neutral axis is unique in weak concrete too.
"""

from frpbond.equations.aci_bond import RUPTURE_SHARE, development_length
from frpbond.equations.equation import SYMBOL_UNITS, Terms, Value
from frpbond.equations.section import MODES, Concrete, Section, peak_strain, strain_at_bonding, strengthened
from frpbond.equations.substrate import weaker_strength
from frpbond.problems.forms.form import Constant, Constants, Deviations, Form, size

CONSTANTS = {
    "level": size(1.0, 0.05, "the tests' moment over that of the analysis"),
    "strain": size(0.00767, 0.05, "the debonding strain at fc = 35 MPa and Ef tf = 100 kN/mm"),
    "strain_fc": Constant(0.5, 0.03, (0.0, 1.0), "its exponent of fc"),
    "strain_stiffness": Constant(0.5, 0.03, (0.0, 1.0), "its exponent of 1 / (Ef tf)"),
}


def flexure(
    c: Constants,
    *,
    b: Value,
    h: Value,
    d: Value,
    bf: Value,
    tf: Value,
    As: Value,
    fc: Value,
    fy: Value,
    ffu: Value,
    Ef: Value,
    As2: Value,
    d2: Value,
    fy2: Value,
    b_flange: Value,
    h_flange: Value,
    M0: Value,
    ft: Value,
) -> Terms:
    section = Section(b, h, d, As, fy, As2, d2, fy2, b_flange, h_flange).completed()
    concrete = Concrete(fc, peak_strain(fc), 0.003, plateau=1)
    fe, E = weaker_strength(fc, ft), 1000 * Ef
    eps_db = c["strain"] * (fe / 35) ** c["strain_fc"] * (100 / (Ef * tf)) ** c["strain_stiffness"]
    bonding = strain_at_bonding(section, fc, 1e6 * M0)
    t = strengthened(section, concrete, bf * tf, E, eps_db, RUPTURE_SHARE * ffu / E, bonding)
    Le = development_length(fc=fe, Ef=E, tf=tf)["ld"]
    return {"fe": fe, "E": E, **t, "Le": Le, "M": c["level"] * (t["Ms"] + t["Mf"]) / 1e6}


FORM = Form(
    "flexure-1",
    flexure,
    CONSTANTS,
    weighting=Deviations(series=0.1, design=0.08, replicate=0.05),
    units={**SYMBOL_UNITS, "E": "MPa", "M": "kN·m"},
    words={"mode": MODES},
    stands_for={"fc": "fe"},
    solved=("c",),
)
