"""The audit's derivative checks pass, and each fails when the derivative that it checks is spoilt."""

import numpy as np
import pytest

from frpbond.audit import derivatives
from frpbond.learn.activations import ACTIVATIONS
from frpbond.learn.maml import MetaLoss
from frpbond.learn.network import Pass

NETWORKS = 9  # three activations by three depths


def failures(word=""):
    return [check.name for check in derivatives.checks() if not check.passed and word in check.name]


def test_every_derivative_matches_for_every_activation_and_depth():
    checks = list(derivatives.checks())
    assert len({check.name for check in checks}) == 5 * NETWORKS
    assert all(check.passed and check.tolerance <= 1e-6 for check in checks)


def test_the_complex_step_differentiates_a_known_function():
    gradient = derivatives.complex_step(lambda t: t[0] * np.sin(t[1]), np.array([2.0, 0.5]))
    assert gradient == pytest.approx([np.sin(0.5), 2 * np.cos(0.5)], rel=1e-14)


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("gradient", ": gradient"),
        ("jacobian", "Jacobian"),
        ("gram", "Gram matrix"),
        ("hessian_product", "Hessian-vector product"),
    ],
)
def test_an_error_of_one_part_in_100_000_is_caught(monkeypatch, method, name):
    right = getattr(Pass, method)
    monkeypatch.setattr(Pass, method, lambda *args: right(*args) * (1 + 1e-5))
    assert len(failures(name)) == NETWORKS


def test_a_first_order_meta_gradient_is_caught(monkeypatch):
    monkeypatch.setattr(
        derivatives,
        "MetaLoss",
        lambda *args, **settings: MetaLoss(*args, **settings | {"second_order": False}),
    )
    failed = failures()
    assert len(failed) == NETWORKS
    assert all("meta-gradient" in name for name in failed)


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_a_missing_second_derivative_of_the_activation_is_caught(monkeypatch, activation):
    monkeypatch.setitem(ACTIVATIONS, activation, ACTIVATIONS[activation]._replace(curvature=None))
    assert len(failures()) == len(failures(activation)) == 6  # both second derivatives, at three depths
