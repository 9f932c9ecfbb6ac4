"""The load that pulls an FRP strip off masonry: the sheet's form, with priors from the masonry equations.

The unit's tensile strength gives its compressive strength, as it does in those equations. The load's prior lies amid
theirs, close to Chen and Teng's. The priors are tight, because a dozen series move looser ones by chance and then
predict worse than that equation. Tests that plainly contradict the level get a loose prior for it.
"""

from frpbond.equations.equation import Terms, Value
from frpbond.equations.substrate import masonry_compressive_strength
from frpbond.problems.forms import sheet
from frpbond.problems.forms.form import Constants, Deviations, Form, size

CONSTANTS = {name: c._replace(spread=c.spread / 4) for name, c in sheet.CONSTANTS.items()} | {
    "load": size(0.29, 0.05, "kN per mm of width, for a long bond with Ep tp = 50 kN/mm and fc = 35 MPa")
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
    loose_spreads={"load": 0.5},
    factors=sheet.factors,
)
