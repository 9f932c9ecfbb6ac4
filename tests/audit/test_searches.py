import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.audit import searches
from frpbond.learn import MARS, M5Tree, m5, mars
from frpbond.learn.m5 import models, splits
from frpbond.learn.mars import backward, forward, knots
from frpbond.learn.mars_m5 import Limits

tables = st.builds(
    lambda seed, rows, kind: list(searches.generated_tables(seed, rows).values())[kind],
    st.integers(0, 2**32),
    st.integers(20, 50),
    st.integers(0, 2),
)


def test_the_audit_passes():
    checks = list(searches.checks())
    assert len(checks) == 3 * len(searches.FITS)
    assert [check for check in checks if not check.passed] == []


@settings(max_examples=15)
@given(tables, st.integers(1, 3), st.integers(2, 7), st.integers(1, 9))
def test_mars_equals_its_plain_form_for_any_settings(table, degree, minspan, endspan):
    chosen = {"max_terms": 8, "max_degree": degree, "minspan": minspan, "endspan": endspan}
    assert searches.fit_deviation(MARS, *table, **chosen) < searches.TOLERANCE


@settings(max_examples=15)
@given(tables, st.integers(1, 5), st.sampled_from([0.0, 0.05, 0.4]), st.booleans(), st.booleans())
def test_m5_equals_its_plain_form_for_any_settings(table, min_leaf, min_deviation, prune, tied_targets):
    X, y = table
    chosen = {"min_leaf": min_leaf, "min_deviation": min_deviation, "prune": prune}
    assert (
        searches.fit_deviation(M5Tree, X, np.round(y) if tied_targets else y, **chosen) < searches.TOLERANCE
    )


FAULTS = {
    "knots that are not told of new terms": ("MARS", knots.KnotSearch, "project_out", lambda *_: None),
    "knots that are passed over": ("MARS", knots, "RANK_TOLERANCE", 0.05),
    "the wrong term dropped": ("MARS", backward, "TIE", 100.0),
    "no charge for a knot": ("MARS", mars, "gcv", lambda rss, terms, n, _: backward.gcv(rss, terms, n, 0)),
    "cuts that are only nearly the best": ("M5", splits, "ROUNDING", 0.01),
    "replicates that fill an end span": ("MARS", forward, "first_replicates", lambda X: None),
    "nothing held in its range": ("M5", Limits, "hold", lambda _, values: values),
    "no handicap": ("M5", splits, "END_HANDICAP", 0.0),
    "terms dropped too readily": ("M5", models, "TIE", 0.2),
    "subtrees pruned too readily": ("M5", m5, "TIE", 0.2),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_check_can_fail(fault, monkeypatch):
    name, *patch = FAULTS[fault]
    monkeypatch.setattr(*patch)
    monkeypatch.setattr(searches, "FITS", {k: v for k, v in searches.FITS.items() if name in k})
    assert any(not check.passed for check in searches.checks())
