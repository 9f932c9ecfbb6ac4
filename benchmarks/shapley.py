"""frpbond's Shapley values beside those of the `shap` package, for the same models, specimens and background.

    python benchmarks/shapley.py [--quick]

The specimens are the generated example tables. It ends with status 1 if the exact values differ by more than
rounding, or the sampled ones by more than their standard errors allow.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
import shap

import frpbond
from frpbond.evaluate.shapley import shapley_values
from frpbond.workflows.explain.shapley import background_rows

EXAMPLES = Path(__file__).resolve().parent.parent / "data" / "examples"
ROUNDING = 1e-9  # of the largest value
MAX_STANDARD_ERRORS = 2  # the root mean square difference, in those units


def cases():
    sheets, aged = EXAMPLES / "sheet_tests.csv", EXAMPLES / "durability_single.csv"
    yield "sheet, recommended", frpbond.explain("sheet", sheets)
    yield "sheet, ga-bp", frpbond.explain("sheet/ga-bp", sheets)
    yield "sheet, m5", frpbond.explain(frpbond.train("sheet", sheets, model="m5"), sheets)
    network = frpbond.train("durability", aged, model="elm", settings={"base": "none"}, folds=2, force=True)
    yield "durability, elm", frpbond.explain(network, aged)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="three specimens each, not twenty")
    count, agree = 3 if parser.parse_args().quick else 20, True
    print("| Model | Inputs | Method | Largest difference | In standard errors |")
    print("|---|--:|---|--:|--:|")
    for name, explanation in cases():
        probe = explanation.probe
        predict, background = probe.predict_or_mean, probe.rows[background_rows(probe)]
        X = probe.rows[:: len(probe.rows) // count][:count]
        ours = shapley_values(predict, X, background)
        exact, masker = ours.errors is None, shap.maskers.Independent(background, len(background))
        kind = shap.ExactExplainer if exact else partial(shap.PermutationExplainer, seed=0)
        explainer = kind(predict, masker)
        budget = {} if exact else {"max_evals": 4000}  # so that its own sampling error is small
        theirs = explainer(X, silent=True, **budget)
        difference = ours.values - theirs.values
        largest = np.abs(difference).max() / np.abs(theirs.values).max()
        errors = 0 if exact else np.sqrt(np.mean(difference**2) / np.mean(ours.errors**2))
        agree &= largest < ROUNDING if exact else errors < MAX_STANDARD_ERRORS
        agree &= np.allclose(theirs.base_values, ours.baseline)
        method, errors = ("exact", "") if exact else ("sampled", f"{errors:.2f}")
        print(f"| {name} | {X.shape[1]} | {method} | {largest:.1e} | {errors} |")
    print("\nThe difference is relative to the largest value.", "They agree." if agree else "THEY DISAGREE.")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
