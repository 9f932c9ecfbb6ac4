"""Sizing FRP that is bonded to a surface: an anchorage on concrete or masonry, and a strengthened beam."""

from frpbond.arrays import Array, Columns
from frpbond.equations.equation import Limit, Terms, Value
from frpbond.equations.substrate import ACI_SUBSTRATE
from frpbond.problems.sizing import Sizing, rules

# A code's formula would go on to any number of plies.
THICKNESS = Limit("tf", None, 6, "greatest thickness in the published tests")
PLIES = Limit("plies", None, 10, "greatest practical number of plies")
CONCRETE_SCATTER = {"fc": 0.15, "ft": 0.15}
FRP_SCATTER = {"Ef": 0.1, "tf": 0.05, "bf": 0.02}


def _length(*, Le: Value) -> Terms:
    return {"Le": Le}


def _sheet_area(columns: Columns) -> Array:
    return columns["bf"] * columns["tf"]


def _strip_area(columns: Columns) -> Array:
    return columns["bp"] * columns["tp"]


_ANCHORAGE = rules(
    _length,
    requirements=(Limit("Lf", "Le", None, "effective bond length"),),
    shown={"Le": "effective bond length"},
)

SHEET = Sizing(
    area=_sheet_area,
    rules=_ANCHORAGE,
    requirements=(*ACI_SUBSTRATE, THICKNESS, PLIES),
    needs={"tf": ("ffu",)},
    scatter=CONCRETE_SCATTER | FRP_SCATTER | {"Lf": 0.05},
)

MASONRY = Sizing(
    area=_strip_area,
    rules=_ANCHORAGE,
    requirements=(THICKNESS, PLIES),
    needs={"tp": ("ffu",)},
    scatter={"fut": 0.25, "Ep": 0.1, "tp": 0.05, "bp": 0.02, "lb": 0.05},
    code="cnr-dt200",
)

FLEXURE = Sizing(
    optional=True,
    bare="M_bare",
    code="aci-440-2r",
    rules=rules(
        _length,
        shown={"Le": "anchorage beyond the critical section"},
        unconfirmed="the stress block and the anchorage length, which are ACI 440.2R's",
        note="No environmental factor is applied: give the ffu that you expect at the end of the service life.",
    ),
    requirements=(*ACI_SUBSTRATE, THICKNESS, PLIES, Limit("bf", None, "b", "width of the soffit")),
    scatter=CONCRETE_SCATTER | FRP_SCATTER | {"ffu": 0.1, "fy": 0.06, "As": 0.02, "d": 0.03},
)
