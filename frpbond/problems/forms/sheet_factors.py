"""The sheet form as a product of factors, none of which falls as fc, Ef, tf, bf or Lf grows.

ln Pu is a constant plus the sum of each factor's logarithm times its power. A calibration changes those powers.
"""

import numpy as np

from frpbond.arrays import Array, Columns
from frpbond.problems.forms import sheet
from frpbond.problems.forms.form import Constants, capped


def factors(columns: Columns, c: Constants) -> dict[str, Array]:
    """Their logarithms, each 0 for a long bond, 50 mm wide, with Ef tf = 50 kN/mm and fc = 35 MPa."""
    ln_k = np.log(columns["Ef"] * columns["tf"] / 50)
    width = columns["bf"] / (1 + c["crowding"] * np.square(columns["bf"] / columns["bc"])) + c["edge"]
    share = capped(3 * columns["Lf"] / sheet.effective_length(columns, c), 1.0)
    return {
        "width": np.log(width / 50),
        "working length": np.log(share) + c["length_share"] * c["load_stiffness"] * ln_k,
        "k": ln_k,
        "f": np.log(columns["fc"] / 35),
    }


def factor_axes(c: Constants) -> dict[str, tuple[tuple[float, ...], float]]:
    """For each factor: knots across the values that its logarithm takes in tests, and its power."""
    return {
        "width": ((-1.3, -0.8, -0.3, 0.2, 0.7, 1.3), 1.0),
        "working length": ((-1.0, -0.6, -0.2, 0.2, 0.6, 1.0), 1.0),
        "k": ((-1.5, 2.5), (1 - c["length_share"]) * c["load_stiffness"]),
        "f": ((-1.5, 1.0), c["load_fc"]),
    }
