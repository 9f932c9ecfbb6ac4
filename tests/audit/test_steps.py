import pytest

from frpbond.audit import steps
from frpbond.learn import cholesky
from frpbond.learn.network import Pass


def test_every_check_passes():
    checks = list(steps.checks())
    assert len({check.name for check in checks}) == 6 * len(steps.CASES)
    assert [check for check in checks if not check.passed] == []


@pytest.mark.parametrize(
    ("owner", "function", "caught_by"),
    [
        (cholesky, "solve", "step in weight space"),
        (cholesky, "inverse_trace", "effective parameters"),
        (Pass, "gram", "in row space"),
        (Pass, "jacobian_product", "same penalised step"),
    ],
)
def test_a_slight_fault_fails_the_checks_that_cover_it(monkeypatch, owner, function, caught_by):
    right = getattr(owner, function)
    monkeypatch.setattr(owner, function, lambda *arguments: 1.00001 * right(*arguments))
    covering = [check for check in steps.checks() if caught_by in check.name]
    assert covering
    assert not any(check.passed for check in covering)
