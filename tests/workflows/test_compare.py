import numpy as np
import pytest

from frpbond.arrays import take
from frpbond.evaluate import metrics
from frpbond.evaluate.resampling import bootstrap_interval
from frpbond.problems import get_problem
from frpbond.tables.databases import literature
from frpbond.workflows.compare import compare

SHEET = get_problem("sheet")
DIRECT = {
    "mean_ratio": metrics.mean_test_over_predicted,
    "cov": metrics.cov_test_over_predicted,
    "overpredicted": metrics.share_overpredicted,
    "mape": metrics.mape,
    "rmse": metrics.rmse,
    "r2": metrics.r2,
}


def test_scores_and_intervals_equal_the_direct_ones(sheet_tests):
    comparison = compare(SHEET, sheet_tests.columns, refit=[])
    assert "grouped by equal inputs into 20 designs" in comparison.notes[0]
    entry = next(
        entry for entry in comparison.entries if entry.name == "dai"
    )  # it applies to long bonds only
    known = np.isfinite(entry.predicted)
    assert 0 < entry.tests == known.sum() < 40
    test, predicted = comparison.measured[known], entry.predicted[known]
    for name, metric in DIRECT.items():
        assert entry.scores[name][0] == pytest.approx(metric(test, predicted))
    direct = bootstrap_interval(
        lambda rows: metrics.mape(test[rows], predicted[rows]), comparison.grouping.labels[known]
    )
    assert entry.scores["mape"][1:] == pytest.approx(direct, rel=0.02)


def test_it_says_when_the_tests_are_too_few_for_a_model(sheet_tests):
    comparison = compare(SHEET, take(sheet_tests.columns, slice(8)))
    assert [entry.name for entry in comparison.entries if entry.kind == "refitted"] == ["recommended"]
    assert any("too few to refit backprop" in note for note in comparison.notes)
    single = compare(SHEET, take(sheet_tests.columns, slice(1)))
    assert np.isnan(single.entries[0].scores["mape"][1])


def test_it_says_when_tests_stand_in_the_literature(sheet_tests, databases):
    published = take(literature("sheet").columns, slice(7))
    mixed = {name: np.concatenate([values, sheet_tests.columns[name]]) for name, values in published.items()}
    assert any(
        note.startswith("7 of these tests already stand") for note in compare(SHEET, mixed, refit=[]).notes
    )


def test_it_says_when_it_cannot_tell(sheet_tests, monkeypatch, tmp_path):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    assert any("frpbond data fetch" in note for note in compare(SHEET, sheet_tests.columns, refit=[]).notes)
