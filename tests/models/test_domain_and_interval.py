import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frpbond
from frpbond.models.domain import Domain
from frpbond.models.interval import Interval

SHEET = {"bc": 150, "fc": 35, "bf": 50, "Ef": 230, "tf": 0.167, "Lf": 200}


def test_inputs_that_are_each_in_range_can_be_jointly_unusual():
    rng = np.random.default_rng(0)
    a = np.exp(rng.uniform(0, 4, 400))
    tests = {"a": a, "b": a * np.exp(rng.normal(0, 0.05, 400)), "c": rng.uniform(1, 2, 400)}
    domain = Domain.fit(tests, ["a", "b", "c"])
    assert domain.contains(tests, domain.remoteness(tests)).mean() >= 0.99
    corner = {"a": np.array([2.0]), "b": np.array([40.0]), "c": np.array([1.5])}
    assert not domain.contains(corner, domain.remoteness(corner))[0]
    assert domain.unusual(corner) == [["a", "b"]]
    assert len(json.dumps(domain.clusters.to_state())) < 3000  # a summary, not the rows


def test_a_thick_plate_with_a_high_modulus_is_unusual_and_less_sure():
    usual, odd = (frpbond.predict("sheet", **SHEET | change) for change in ({}, {"Ef": 420, "tf": 5.5}))
    assert usual.in_domain is True
    assert odd.in_domain is False
    assert "no test has such" in odd.domain_remark()
    assert odd.upper / odd.lower > 1.1 * usual.upper / usual.lower


def test_an_absent_optional_input_widens_the_interval():
    bar = {"db": 12, "fc": 40, "Ef": 50, "l_db": 5}
    bare, known = (frpbond.predict("bar", **bar | more) for more in ({}, {"c_db": 3, "rib_height": 5}))
    assert bare.upper / bare.lower > known.upper / known.lower


@given(st.integers(1, 200))
def test_a_new_error_falls_below_the_interval_at_most_one_time_in_twenty(count):
    """Each of count + 1 errors plays the new one in turn, which is exact for exchangeable errors."""
    errors = np.random.default_rng(count).normal(size=count + 1)
    intervals = [Interval.from_errors(np.delete(errors, index)) for index in range(count + 1)]
    if count < 19:
        assert not any(intervals)
    else:
        below = sum(error < interval.low for error, interval in zip(errors, intervals, strict=True))
        assert below == (count + 1) // 20


def test_fractiles_of_normal_errors():
    interval = Interval.from_errors(np.random.default_rng(0).normal(0, 0.2, 40_000))
    assert (interval.low, interval.high) == pytest.approx((-0.329, 0.329), rel=0.02)
