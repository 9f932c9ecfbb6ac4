"""Bond models that solve a law between the local bond stress and the slip."""

import numpy as np

from frpbond.equations.equation import BOOK_TABLE, MASONRY_TABLE, Family, Limit, Terms, Value
from frpbond.equations.fracture import chen_teng_length
from frpbond.equations.short_bond import sine
from frpbond.equations.specimens import A50, A, M

FAMILY = Family("sheet", "masonry")

_CAMLI_BINICI = {
    "read_in": f"{MASONRY_TABLE}, with the constants for concrete from {BOOK_TABLE}",
    "confirmation": "partly confirmed",
    "evidence": "The form and the constants each come from one source.",
    "units": {"delta_u": "mm"},
}


@FAMILY.add(
    "camli-binici",
    "Camli and Binici",
    problems=("sheet",),
    note="The load never levels off with length, so it is unsafe for long bonds.",
    **_CAMLI_BINICI,
    checks=(A.gives(P=25670.1), A50.gives(P=16091.4), A.but(Lf=400).gives(P=38022.7)),
)
@FAMILY.add(
    "camli-binici",
    "Camli and Binici",
    problems=("masonry",),
    unavailable="its substrate constant omega is not printed for masonry",
    **_CAMLI_BINICI,
)
def camli_binici(*, bc: Value, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    Le = chen_teng_length(fc, Ef, tf)
    tau = 3.5 * fc**0.19  # omega is 3.5 for concrete
    delta_u = fc**-0.4 * (Lf / Le) ** 0.8 * (bf / bc) ** 0.4
    theta = np.sqrt(tau / (delta_u * np.sqrt(fc)))
    P = bf * np.sqrt(tau * delta_u * Ef * tf) * np.tanh(theta * Lf / Le)
    return {"Le": Le, "tau": tau, "delta_u": delta_u, "theta": theta, "P": P}


@FAMILY.add(
    "wu-jiang",
    "Wu and Jiang",
    read_in=MASONRY_TABLE,
    confirmation="unconfirmed",
    evidence="The other constants are as printed.",
    unconfirmed="the repair, with its two unit constants",
    units={"alpha": "mm", "beta": "mm"},
    note="Repaired: the undefined Ed and d are 1 MPa and 1 mm, and lambda takes Ed where Ef is printed. "
    "Its Le cannot be evaluated as printed.",
    checks=(A.gives(P=23546.2, beta=12.4141), A50.gives(P=19662.5), M.gives(P=14849.5)),
)
def wu_jiang(*, bc: Value, fc: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    alpha = 0.094 * fc**0.026
    lambda_ = 1 + 0.222 * fc**0.304
    kw = lambda_ + (1 - lambda_) * bf / bc
    beta = 0.134 * np.sqrt(Ef * tf) / (kw * fc**0.082)
    u = np.minimum(Lf / beta, 100)  # kL is 1 to the last digit by then, and cosh would overflow later
    eta = 4.11 * np.exp(-0.3835 * u) - 3.61 * np.exp(-0.4454 * u)
    q = np.sqrt(1 - eta**2)
    kL = eta * q * np.sinh(q * u) / (1 + eta * np.cosh(q * u))
    P = kL * Ef * tf * bf * alpha / beta
    return {
        "alpha": alpha,
        "lambda": lambda_,
        "kw": kw,
        "beta": beta,
        "u": u,
        "eta": eta,
        "q": q,
        "kL": kL,
        "P": P,
    }


@FAMILY.add(
    "lu",
    "Lu et al.",
    problems=("sheet",),
    source="Lu et al. (2005), bilinear law",
    read_in=BOOK_TABLE,
    confirmation="partly confirmed",
    evidence="The constants and the load agree with that table, "
    "and beta_w and tau with independent research code.",
    unconfirmed="the arrangement of Gf, s0 and Le",
    note="Lu estimates ft from the cube strength. Ours is 12% lower, and a long bond's load 3% lower.",
    limits=(Limit("s0", None, "sf", "the concrete is too strong for its bond-slip law"),),
    units={"s0": "mm", "sf": "mm", "a": "mm", "lambda_1": "1/mm", "lambda_2": "1/mm"},
    checks=(
        A.gives(P=17380.0, Le=72.144, tau=4.51251, s0=0.0586626, Gf=0.534212, sf=0.23677),
        A50.gives(P=15398.8),
    ),
)
def lu(*, bc: Value, ft: Value, bf: Value, Ef: Value, tf: Value, Lf: Value) -> Terms:
    beta_w = np.sqrt((2.25 - bf / bc) / (1.25 + bf / bc))
    tau = 1.5 * beta_w * ft
    s0 = 0.0195 * beta_w * ft
    Gf = 0.308 * beta_w**2 * np.sqrt(ft)
    sf = 2 * Gf / tau
    law = {"beta_w": beta_w, "tau": tau, "s0": s0, "Gf": Gf, "sf": sf}

    lambda_1 = np.sqrt(tau / (s0 * Ef * tf))
    lambda_2 = np.sqrt(tau / ((sf - s0) * Ef * tf))
    a = np.arcsin(0.99 * np.sqrt((sf - s0) / sf)) / lambda_2
    softening = lambda_2 * np.tan(lambda_2 * a)
    Le = a + np.log((lambda_1 + softening) / (lambda_1 - softening)) / (2 * lambda_1)
    beta_L = sine(Lf, Le)
    P = beta_L * bf * np.sqrt(2 * Ef * tf * Gf)
    return law | {"lambda_1": lambda_1, "lambda_2": lambda_2, "a": a, "Le": Le, "beta_L": beta_L, "P": P}
