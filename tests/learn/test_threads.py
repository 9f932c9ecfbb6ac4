"""Fits run on one BLAS thread and put the number back. scikit-learn's threadpoolctl is the witness."""

import numpy as np
import pytest
import scipy.linalg  # noqa: F401 (loads its own BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from frpbond.learn import GABP, MAML, PSOELM, BackpropNet, BayesianNet, LMNet
from frpbond.learn.threads import one_blas_thread

X = np.random.default_rng(0).random((20, 2))


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["internal_api"] == "openblas"}


@pytest.mark.parametrize("kind", [BayesianNet, LMNet, GABP, BackpropNet, MAML, PSOELM])
def test_a_fit_lowers_the_threads_that_it_uses_and_puts_them_back(kind):
    during = []
    with threadpool_limits(2, "blas"):
        kind(callback=lambda *_: during.append(threads()) or True, random_state=0).fit(X, X[:, 0])
        assert threads() <= {2}
    uses_scipy = kind in (BayesianNet, LMNet, GABP)
    assert during[0] <= {1} if uses_scipy else during[0] != {2}


def test_a_failed_fit_puts_them_back_too():
    with threadpool_limits(2, "blas"):
        with pytest.raises(ValueError, match="epochs"):
            BayesianNet(epochs=-1).fit(X, X[:, 0])
        assert threads() <= {2}


@pytest.mark.parametrize("extension", ["no.such.module", "json.decoder"])
def test_an_unknown_library_is_left_alone(extension):
    with threadpool_limits(2, "blas"), one_blas_thread(extension):
        assert threads() <= {2}
