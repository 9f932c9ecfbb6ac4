"""A trained model's interval, and its refusal, come from held-out tests."""

import numpy as np
import pytest

import frpbond
from frpbond import InputError
from frpbond.problems import get_problem
from frpbond.workflows.recipes import Folded, Recipe
from frpbond.workflows.train import train


def test_the_interval_of_a_model_that_remembers_its_tests_is_that_of_new_tests():
    rng = np.random.default_rng(0)
    tests = {"x": rng.uniform(1, 2, 200), "y": rng.normal(size=200)}
    remembering = {"base": "none", "min_leaf": 1, "min_deviation": 0, "prune": False, "smoothing": 0}
    model = frpbond.train("custom", tests, target="y", model="m5", settings=remembering, force=True)
    assert model.predict(x=tests["x"]).predicted == pytest.approx(tests["y"])
    new = model.predict(x=rng.uniform(1, 2, 2000))
    y = rng.normal(size=2000)
    assert 0.85 < np.mean((new.lower < y) & (y < new.upper)) < 0.95


@pytest.mark.parametrize("ratio", [1.9, 2.1])
def test_a_learner_is_refused_from_twice_its_bases_error(sheet_tests, monkeypatch, ratio):
    arguments = get_problem("sheet"), sheet_tests.columns, sheet_tests.series, Recipe("elm")
    base_error = train(*arguments).card.accuracy[-1].mape / 100
    unseen, fit = sheet_tests.columns["Pu"] * (1 + ratio * base_error), Folded.with_final
    monkeypatch.setattr(Folded, "with_final", lambda *given: (fit(*given)[0], unseen))
    if ratio > 2:
        with pytest.raises(InputError, match="over twice"):
            train(*arguments)
    assert train(*arguments, force=ratio > 2).card.accuracy[0].mape == pytest.approx(100 * ratio * base_error)
