"""An invented problem, written as the manual's "Adding a problem" says: the pull-out load of an anchor."""

from frpbond.equations.equation import Family
from frpbond.problems.forms.form import Constant, Deviations, Form, size
from frpbond.problems.problem import Problem, equations_for
from frpbond.problems.quantity import Quantity

FAMILY = Family("toy")


@FAMILY.add(
    "cone", "The cone rule", read_in="no source", confirmation="unconfirmed", evidence="It is invented."
)
def cone(*, hef, fc):
    return {"P": 10 * fc**0.5 * hef**1.5}


def anchor(c, *, hef, fc):
    return {"N": c["level"] * (fc / 25) ** 0.5 * (hef / 100) ** c["depth"]}


CONSTANTS = {"level": size(50.0, 1.0, "kN"), "depth": Constant(1.5, 0.3, (0.0, 3.0), "the exponent of hef")}

PROBLEM = Problem(
    name="toy",
    title="An anchor",
    inputs=(
        Quantity("hef", "embedment", "mm", (10, 1000)),
        Quantity("fc", "concrete strength", "MPa", (5, 200)),
    ),
    target=Quantity("N", "pull-out load", "kN", (0.1, 5000)),
    equations=equations_for("toy", FAMILY),
    reference="cone",
    forms=(Form("toy-1", anchor, CONSTANTS, Deviations(0.1, 0.1, 0.1)),),
    rising=("hef", "fc"),
    solvable=("hef",),
    natural_input="hef",
)
