import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.audit import searches
from frpbond.learn import m5_models, m5_splits, mars_backward, mars_knots

tables = st.builds(
    lambda seed, rows, kind: list(searches.generated_tables(seed, rows).values())[kind],
    st.integers(0, 2**32),
    st.integers(20, 50),
    st.integers(0, 2),
)


def test_the_audit_passes():
    checks = list(searches.checks())
    assert len(checks) == 12
    assert [check for check in checks if not check.passed] == []


@settings(max_examples=15)
@given(tables, st.integers(1, 7), st.integers(1, 9))
def test_the_knot_search_equals_brute_force_for_any_spans(table, minspan, endspan):
    assert searches.knot_deviation(*table, minspan, endspan, steps=3) < searches.TOLERANCE


@settings(max_examples=15)
@given(tables, st.integers(1, 5), st.sampled_from([0.0, 0.05, 0.4]), st.booleans())
def test_the_split_search_equals_brute_force_for_any_limits(table, min_leaf, min_deviation, tied_targets):
    X, y = table
    y = np.round(y) if tied_targets else y
    assert searches.split_deviation(X, y / y.std(), min_leaf, min_deviation) < searches.TOLERANCE


def changed(function, change):
    return lambda *arguments: change(function(*arguments))


Knots, Level = mars_knots.KnotSearch, m5_splits.Level
reductions = Level.reductions

FAULTS = {
    "knots that are not told of new terms": ("MARS knots", Knots, "project_out", lambda *_: None),
    "gains a millionth too high": (
        "MARS knots",
        Knots,
        "gains",
        changed(Knots.gains, lambda g: g * 1.000001),
    ),
    "knots that are passed over": ("MARS knots", mars_knots, "NO_RANK", 0.05),
    "the wrong term dropped": ("MARS backward", mars_backward, "TIE", 100.0),
    "cuts through tied rows": (
        "M5 splits, tied",
        Level,
        "reductions",
        lambda level, columns, tied, *rest: reductions(level, columns, tied & False, *rest),
    ),
    "cuts that are only nearly the best": ("M5 splits", m5_splits, "ROUNDING", 0.01),
    "no handicap": ("M5 splits", m5_splits, "END_HANDICAP", 0.0),
    "terms dropped too readily": ("M5 node models", m5_models, "TIE", 0.2),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_check_can_fail(fault, monkeypatch):
    name, *patch = FAULTS[fault]
    monkeypatch.setattr(*patch)
    assert any(check.name.startswith(name) and not check.passed for check in searches.checks())
