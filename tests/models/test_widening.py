"""Where the domain ends, and how the interval widens."""

import math
from dataclasses import replace

import numpy as np
import pytest

import frpbond
from frpbond.models.domain import Domain
from frpbond.models.interval import Interval


def test_variances_add_and_remoteness_widens_by_its_logarithm():
    interval, median = Interval(-0.3, 0.3, variance=0.04), np.array([10.0])
    assert interval.fractiles(median, 1.0, 0.12)[0] == pytest.approx(10 * math.exp(-0.6))
    assert interval.fractiles(median, math.e**2, 0.0)[1] == pytest.approx(10 * math.exp(0.9))


def test_the_edge_lies_a_little_beyond_99_percent_of_the_tests():
    columns = dict(zip("ab", np.random.default_rng(0).lognormal(size=(2, 1000)), strict=True))
    remoteness = Domain.fit(columns, ["a", "b"]).remoteness(columns)
    assert 0.8 < np.quantile(remoteness, 0.99) < 0.95


def test_less_of_a_part_than_any_test_had_is_outside_although_none_of_it_is_inside():
    domain = Domain.fit({"rho_v": np.array([0, 0.002, 0.01])}, [], parts=["rho_v"])
    inside = domain.contains({"rho_v": np.array([0, 0.0005, 0.002, 0.005])}, np.zeros(4))
    assert inside.tolist() == [True, False, True, True]


def test_the_upper_fractile_stops_at_what_is_physically_possible():
    model = replace(frpbond.load("shear/recommended"), interval=Interval(-0.3, 5.0, 0.04))
    beam = model.predict(bw=200, d=250, a_d=3, fc=40, rho_f=0.015, Ef=50)
    assert beam.upper == pytest.approx(0.75 * 40 * 200 * 250 / 1000)
