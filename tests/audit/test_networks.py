"""Whole fits agree with the textbook forms, and a slight fault in any fast path shows."""

from frpbond.audit import networks
from frpbond.learn import bayesian, elm, optimizers
from frpbond.learn.network import Pass


def test_all_seven_estimators_match_their_textbook_forms():
    checks = list(networks.checks())
    assert len({check.name for check in checks}) == 13
    assert [check for check in checks if not check.passed] == []


def test_faults_in_five_fast_paths_fail_the_fits_that_use_them(monkeypatch):
    for owner, function in (Pass, "hessian_product"), (Pass, "gram"), (bayesian, "effective_parameters"):
        right = getattr(owner, function)
        monkeypatch.setattr(owner, function, lambda *arguments, right=right: 1.01 * right(*arguments))
    monkeypatch.setattr(optimizers, "MU", 0.901)
    monkeypatch.setattr(elm, "RIDGES", 1.01 * elm.RIDGES)
    assert {check.name for check in networks.checks() if check.passed} == {
        "backpropagation with gd",
        "backpropagation with adam",
        "MAML, first order",
        "Levenberg-Marquardt in weight space",
        "GA-BP",
        "ELM by the pseudoinverse",
    }
