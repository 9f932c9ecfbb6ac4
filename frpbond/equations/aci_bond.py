"""What ACI 440.2R-17 says of bond. It gives a strain and a length for beams, and no load for a pull test."""

import numpy as np

from frpbond.equations.equation import Family, Terms, Value
from frpbond.equations.fracture import chen_teng_length
from frpbond.equations.specimens import A

FAMILY = Family("sheet", code=True, basis="nominal")
TITLE = "ACI 440.2R-17"
RUPTURE_SHARE = 0.9  # of the rupture strain, which the debonding strain may not pass


@FAMILY.add(
    "aci-440-2r",
    TITLE,
    source=f"{TITLE}, section 10.1.1",
    read_in="a research program, an engineers' forum and a maker's worked example",
    confirmation="confirmed",
    evidence="Within 2% of two published examples, which take the constant for inches.",
    note="A limit at the flexural cracks of a beam, before its cap of 0.9 times the rupture strain. "
    "It implies about twice a pull test's load.",
    shown={"eps_fd": "debonding strain in a beam"},
    checks=(
        A.gives(eps_fd=0.0154411),
        A.but(fc="4000psi", Ef="14200ksi", tf="0.08in").gives(eps_fd=0.00482734),
    ),
)
def debonding_strain(*, fc: Value, Ef: Value, tf: Value) -> Terms:
    return {"eps_fd": 0.41 * np.sqrt(fc / (Ef * tf))}


@FAMILY.add(
    "aci-440-2r-length",
    TITLE,
    source=f"{TITLE}, section 14.1.3",
    read_in="no printed source",
    confirmation="unconfirmed",
    evidence="It equals Chen and Teng's effective length.",
    unconfirmed="the whole formula",
    shown={"ld": "development length"},
    checks=(A.gives(ld=66.8178), A.but(fc=34.5, Ef=37, tf=2.04).gives(ld=113.360)),
)
def development_length(*, fc: Value, Ef: Value, tf: Value) -> Terms:
    return {"ld": chen_teng_length(fc, Ef, tf)}


@FAMILY.design(
    "aci-440-2r",
    "aci-440-2r",
    unavailable="its debonding strain is a limit for beams, and nearly all pull tests fail below it; "
    "design the beam as flexure, or the anchorage by another code",
    shown={},
)
def pull_load(*, bf: Value, **sheet: Value) -> Terms:
    return {"P": debonding_strain(**sheet)["eps_fd"] * sheet["Ef"] * sheet["tf"] * bf}
