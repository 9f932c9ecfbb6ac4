"""Every equation against values worked out apart from this code, and two against the sheet paper's Table 6.

The check values show that a function is the formula that docs/equations.md describes. They cannot show that
the formula is its author's. Each goes through the problem, so its change of units is checked too.
"""

from collections.abc import Iterator

from frpbond.audit.check import Check, relative_deviation
from frpbond.equations.durability import elongation, surface_density, tensile_strength, ultimate_load
from frpbond.problems import get_problem
from frpbond.problems.units import equation_unit, factor

SIX_DIGITS = 1e-5

# A and B are from the sheet paper's Table 6, and M is the masonry paper's mean test. The rest are invented.
_A = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178, "Lf": 150}
_M = {"bm": 347.127, "fut": 2.232, "bp": 32.781, "Ep": 120.719, "tp": 0.877, "lb": 170.44}
_N = {"bm": 250, "fut": 2, "bp": 50, "Ep": 230, "tp": 0.165, "lb": 150}
_BAR: dict[str, float] = {"db": 16, "fc": 40, "Ef": 50, "l_db": 20, "c_db": 3}
_BEAM = {"bw": 200, "d": 300, "a_d": 3, "fc": 40, "rho_f": 0.015, "Ef": 50}

SPECIMENS: dict[str, tuple[str, dict[str, float]]] = {
    "A": ("sheet", _A),
    **{f"A{length}": ("sheet", _A | {"Lf": length}) for length in (20, 30, 50, 400)},
    "B": ("sheet", {"bc": 150, "fc": 23.28, "bf": 25, "Ef": 256, "tf": 0.165, "Lf": 145}),
    "M": ("masonry", _M),
    "M300": ("masonry", _M | {"lb": 300}),
    "N": ("masonry", _N),
    "stiff": ("masonry", {"bm": 300, "fut": 3.56, "bp": 30, "Ep": 200, "tp": 1, "lb": 400}),
    "bar": ("bar", _BAR),
    "beam": ("shear", _BEAM | {"rho_v": 142 / (200 * 150), "Ev": 45, "fv": 700}),
}

# By equation: the result for a specimen, or after a space one of its terms, in N, mm and MPa.
CHECK_VALUES: dict[str, dict[str, float]] = {
    "tanaka": {"A": 16790.5, "M": 5540.35},
    "yoshizawa": {"A": 14410.0, "B": 3562.30},
    "neubauer-rostasy": {"A": 21686.4, "A Le": 68.5488, "A50": 20098.6, "B": 6842.79, "M": 14355.6},
    "seracino": {"A": 15506.1, "A Le": 31.2042, "A20": 9938.45, "B": 5830.60},
    "matthys": {"A": 19505.7, "A50": 18077.4, "B": 6154.68},
    "chen-teng": {"A": 18067.3, "A Le": 66.8178, "A50": 16673.5, "B": 6041.20, "M": 12332.9},
    "monti": {"A": 23265.1, "A Le": 76.8015, "A50": 19856.4, "B": 7239.39},
    "kanakubo": {"A": 18727.7, "A Le": 81.3695, "A50": 16253.6, "B": 5419.90},
    "maeda": {"A": 20687.8, "A Le": 66.4011, "M": 11807.9},
    "khalifa": {"A": 20059.1, "M": 6646.05},
    "de-lorenzis": {"A": 28435.5, "M": 18038.2},
    "dai": {"A": 28304.2, "M": 18610.9},
    "sato": {"A": 19414.6, "A Le": 114.026, "A50": 8513.23, "M": 34535.8},
    "iso": {"A": 20325.9, "A Le": 43.0708, "A30": 14157.5, "M": 9877.00},
    "yang": {"A": 19186.3, "M": 8203.25},
    "willis": {"M": 10428.5, "N": 7869.82},
    "kashyap": {"M": 16162.6, "N": 9357.84},
    "van-gemert": {"A": 22562.5, "M": 6235.31},
    "mansouri": {"M": 15571.5, "N": 7673.16},
    "camli-binici": {"A": 25670.1, "A50": 16091.4, "A400": 38022.7},
    "wu-jiang": {"A": 23546.2, "A beta": 12.4141, "A50": 19662.5, "M": 14849.5},
    "kamgar-mars": {"M": 38439.4, "M F": 1.17261, "N": 10863.9, "stiff F": 0.286023},
    "kamgar-m5": {"M": 13294.9, "M F": 0.405568, "N": 5623.25, "M300 F": 1.68797},
    "fib-14": {"A": 19505.7, "B": 5874.12},
    "fib-90": {"A": 23164.2, "A Le": 46.0119},
    "cnr-dt200": {"A": 11842.7, "A Gf": 0.406385, "A Le": 200, "A ffdd": 1072.35},
    "lu": {
        "A": 17380.0,
        "A Le": 72.1440,
        "A50": 15398.8,
        "A tau": 4.51251,
        "A s0": 0.0586626,
        "A Gf": 0.534212,
        "A sf": 0.236770,
    },
    "aci-440": {"bar": 5.19689, "beam": 81602.1, "beam k": 0.200819, "beam Vc": 30482.1, "beam Vf": 51120.0},
    "csa-s806": {"bar": 4.32486},
    "nehdi": {"beam": 105901.1, "beam Vc": 51293.4, "beam Vf": 54607.7},
}

# As the paper prints them, in kN.
TABLE_6 = {"chen-teng": {"A": 18.07, "B": 6.04}, "neubauer-rostasy": {"A": 21.69, "B": 6.84}}


def computed(equation: str, case: str) -> float:
    """What this copy gives for a key of CHECK_VALUES."""
    specimen, _, term = case.partition(" ")
    name, inputs = SPECIMENS[specimen]
    problem = get_problem(name)
    outcome = problem.evaluate(problem.equation(equation), problem.prepare(inputs))
    if term:
        return float(outcome.terms[term][0])
    return float(outcome.value[0]) * factor(problem.target.unit, equation_unit(problem.target.unit))


def checks() -> Iterator[Check]:
    for equation, cases in CHECK_VALUES.items():
        ratios = [computed(equation, case) / value for case, value in cases.items()]
        yield Check(f"{equation}: check values", relative_deviation(ratios, 1.0), SIX_DIGITS)
    for equation, loads in TABLE_6.items():
        for specimen, load in loads.items():
            deviation = abs(computed(equation, specimen) / 1000 - load)
            yield Check(f"{equation}: the paper's {load} kN, in kN", deviation, 0.005)
    # Equation 3's value is in the paper's Table 1; the others are worked by hand.
    ratios = [
        elongation(ffu=4600, Ef=230_000)["epsilon"] / 0.02,
        tensile_strength(Ef=230_000, epsilon=0.015)["ffu"] / 3450,
        surface_density()["xi"] / 300.6,
        ultimate_load(tau=2.5, area=5000)["P"] / 12_500,
    ]
    yield Check("durability: equations 1 to 4", relative_deviation(ratios, 1.0), SIX_DIGITS)
