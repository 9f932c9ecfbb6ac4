from itertools import product

import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.learn import GABP
from frpbond.workflows.papers import sheet
from frpbond.workflows.papers.trial import Repeats

LEVELS = {"bc": (150, 200), "fc": (25, 50), "bf": (25, 50), "Ef": (100, 225), "tf": (0.2, 0.8)}
GRID = np.array(list(product(*LEVELS.values(), (20, 40, 300, 400))), dtype=float)
COLUMNS = dict(zip(sheet.INPUTS, GRID.T, strict=True))


def test_the_four_groups_by_hand():
    specimen = dict(zip(sheet.INPUTS, np.array([[200.0, 40, 50, 160, 0.4, 120]]).T, strict=True))
    assert [sheet.input_group(specimen, group)[0].tolist() for group in sheet.GROUPS] == [
        [200, 40, 50, 160, 0.4, 120],
        [200, 40, 50, 8, 120],
        [200, 40, 160, 0.4, 6000],
        [40, 0.25, 160, 0.4, 120],
    ]
    with pytest.raises(InputError, match="group is 5"):
        sheet.input_group(specimen, 5)


def test_the_networks_have_the_papers_shapes_and_learn_a_known_law():
    columns = COLUMNS | {"Pu": sheet.equation_loads(COLUMNS)["chen-teng"]}
    network, repeats = GABP(generations=3, epochs=25), Repeats(1, 1, 2)
    trials = sheet.compare_input_groups(columns, groups=(1, 2), estimator=network, repeats=repeats)
    assert [trial.estimators[0].layers_[0][0].shape for trial in trials.values()] == [(6, 13), (5, 11)]
    assert trials[2].is_test.sum() == 42  # 332 in 1032
    assert trials[2].scores(metrics.r2, "test") > 0.9


def test_sensitivities_of_a_power_law():
    load = COLUMNS["bf"] * np.sqrt(COLUMNS["Ef"]) * np.minimum(COLUMNS["Lf"], 100)
    found = {factor: sets["law"] for factor, sets in sheet.sensitivities(COLUMNS, {"law": load}).items()}
    expected = {"bc": 0, "fc": 0, "bf": 1, "Ef": 0.5 / 1.25, "tf": 0, "Lf > Le": 0, "Lf < Le": 1}
    for factor, sets in found.items():
        assert len(sets) == (32 if "Lf" in factor else 64)
        assert sets == pytest.approx(expected[factor])
