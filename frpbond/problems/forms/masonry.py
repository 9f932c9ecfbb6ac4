"""The load that pulls an FRP strip off masonry: the sheet's form, with priors from the masonry equations.

The unit's tensile strength gives its compressive strength, as it does in those equations. The load's prior is their
median at the form's reference specimen, and its spread is about theirs. No tests of masonry went into it.
"""

from frpbond.equations.equation import Terms, Value
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.problems.forms import sheet
from frpbond.problems.forms.form import Constants, Deviations, Form, size

CONSTANTS = sheet.CONSTANTS | {
    "load": size(0.3, 0.25, "kN per mm of width, for a long bond with Ep tp = 50 kN/mm and fc = 35 MPa")
}


def masonry(c: Constants, *, bm: Value, fut: Value, bp: Value, Ep: Value, tp: Value, lb: Value) -> Terms:
    fc = masonry_compressive_strength(ft=fut)["fc"]
    terms = sheet.sheet(c, bc=bm, bf=bp, tf=tp, Lf=lb, fc=fc, Ef=Ep)
    Pmax = terms.pop("Pu")
    return {"fc": fc, **terms, "Pmax": Pmax}


FORM = Form(
    "masonry-1",
    masonry,
    CONSTANTS,
    weighting=Deviations(series=0.15, design=0.15, replicate=0.1),
    units={"fc": "MPa", "Le": "mm", "width": "mm", "Pmax": "kN"},
    factors=sheet.factors,
)
