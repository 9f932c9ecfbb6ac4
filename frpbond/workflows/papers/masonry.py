"""The masonry paper (Kamgar et al., Appl. Sci. 2023, 13, 6955): four models of the load per width.

`columns` hold bm, bp, tp, lb, fut, Ep and Pmax, in the units of the `masonry` problem.

The paper names the correct classification factor (CCF) and the area under it (AUCCF), but defines neither.
Our reading:

    CCF            after each epoch, the % of held-out tests of all K folds whose scaled F is within a tolerance
    optimal epoch  the first at which the CCF is within one point of its highest
    AUCCF          the area under the CCF as a % of the greatest possible, from epoch 1 to the latest
                   of the networks' optimal epochs, so that all are judged over the same span

The tolerance must be an absolute one, since the paper reports an AUCCF of 99.4% beside a MAPE of 19%.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, Indices
from frpbond.errors import InputError
from frpbond.evaluate.metrics import correlation
from frpbond.evaluate.splits import random_folds
from frpbond.learn import MARS, LMNet, M5Tree
from frpbond.learn.base import Regressor, State
from frpbond.learn.levenberg_marquardt import minimise
from frpbond.learn.lm_net import NetworkSquares
from frpbond.learn.network import Network
from frpbond.learn.network_regressor import NetworkRegressor
from frpbond.learn.scaling import Scaler
from frpbond.workflows.papers.runner import HERE, Runner
from frpbond.workflows.papers.trial import (
    DEFAULT_REPEATS,
    Holdouts,
    Repeats,
    Trial,
    matrix,
    run_trials,
    whole_groups,
)

REGROUPED = ("a", "b", "c", "d")
NEURONS = tuple(range(2, 14))
SCALED_RANGE = (0.1, 0.9)  # its equation 2
TRAINING, VALIDATION = 0.70, 0.15
SATURATION = 1.0  # points of CCF
TOOLBOX_DAMPING = 0.001  # MATLAB's first μ, without which no network is trained in the paper's 3 epochs


def regroup(columns: Columns) -> tuple[Array, Array]:
    """Table 2: the inputs a = tp Ep (kN/mm), b = bp/bm, c = lb and d = fut, and the target F = Pmax/bp (kN/mm).

    >>> specimen = dict(tp=[0.5], Ep=[200.0], bp=[50.0], bm=[250.0], lb=[150.0], fut=[2.0], Pmax=[10.0])
    >>> [part.tolist() for part in regroup(specimen)]
    [[[100.0, 0.2, 150.0, 2.0]], [0.2]]
    """
    tp, Ep, bp, bm, lb, fut, Pmax = matrix(columns, ("tp", "Ep", "bp", "bm", "lb", "fut", "Pmax")).T
    return np.column_stack([tp * Ep, bp / bm, lb, fut]), Pmax / bp


class _Search(NetworkRegressor):
    """A network on values scaled to 0.1-0.9, whose `fit` chooses `hidden_` from `neurons` on its own rows."""

    neurons: Sequence[int]
    random_state: Any
    search_: dict[str, Array]  # what the search saw

    @property
    def hidden_(self) -> int:
        return len(self.layers_[0][1])

    def _fitted_state(self) -> State:
        record = {name: values.tolist() for name, values in self.search_.items()}
        return super()._fitted_state() | {"search": record}

    def _restore(self, state: State) -> None:
        super()._restore(state)
        self.search_ = {name: np.array(values) for name, values in state["search"].items()}

    def _scalers(self, rows: Array, target: Array) -> tuple[Scaler, Scaler]:
        return Scaler.to_range(rows, *SCALED_RANGE), Scaler.to_range(target, *SCALED_RANGE)

    def _candidates(self, activation: str) -> tuple[list[Network], int]:
        """The networks, and one seed for all, so that they meet the same held-out rows."""
        if not len(self.neurons):
            raise InputError("neurons is empty: give at least one size of hidden layer")
        seed = int(np.random.default_rng(self.random_state).integers(2**32))
        return [Network(self.n_features_in_, hidden, activation) for hidden in self.neurons], seed


class NeuronSearch(_Search):
    """Section 3.1: logistic 4-n-1 networks, trained by Levenberg-Marquardt and stopped by validation.

    Its rows are the 70% and the 15% for validation. The paper chooses n by R and the largest error, test rows
    included; here the least validation error chooses. After `fit`, `search_` has "validation_loss",
    "correlation" and "largest_error" for each n, and the chosen network's "loss_by_epoch",
    "validation_loss_by_epoch" and "damping_by_epoch".
    """

    def __init__(self, neurons: Sequence[int] = NEURONS, *, random_state: Any = None) -> None:
        self.neurons = neurons
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        networks, seed = self._candidates("logistic")
        fits, scores = [], []
        for network in networks:
            trainer = LMNet(validation_fraction=VALIDATION / (TRAINING + VALIDATION))
            theta = trainer.train(network, _start(network, seed), rows, target, np.random.default_rng(seed))
            output = network.output(theta, rows)
            largest = np.abs(output - target).max() * self.y_scaler_.spread
            scores.append((trainer.history_["validation_loss"].min(), correlation(target, output), largest))
            fits.append((theta, trainer.history_))
        self.search_ = dict(
            zip(("validation_loss", "correlation", "largest_error"), np.array(scores).T, strict=True)
        )
        best = int(self.search_["validation_loss"].argmin())
        theta, history = fits[best]
        self.search_ |= {f"{name}_by_epoch": history[name] for name in ("loss", "validation_loss", "damping")}
        self._keep(networks[best], theta)
        return self


class KFoldSearch(_Search):
    """Section 3.2: tanh 4-n-1 networks. The greatest AUCCF chooses n, which is refitted for its optimal epochs.

    `tolerance` is on the scale 0.1-0.9. After `fit`, `ccf_` is neurons by epochs, `auccf_` has a value for
    each n, and `epoch_` is the chosen network's optimal epoch.
    """

    def __init__(
        self,
        neurons: Sequence[int] = NEURONS,
        *,
        folds: int = 5,
        epochs: int = 30,
        tolerance: float = 0.1,
        random_state: Any = None,
    ) -> None:
        self.neurons = neurons
        self.folds = folds
        self.epochs = epochs
        self.tolerance = tolerance
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.epochs < 1 or not self.tolerance > 0:
            raise InputError(f"epochs is {self.epochs} and tolerance {self.tolerance}: both must be positive")
        rows, target = self._begin_scaled_fit(X, y)
        networks, seed = self._candidates("tanh")
        self.search_ = {"ccf": np.array([self._ccf(network, rows, target, seed) for network in networks])}
        best = networks[self.auccf_.argmax()]
        self._keep(best, _weights_by_epoch(best, rows, target, self.epoch_, seed)[-1])
        return self

    @property
    def ccf_(self) -> Array:
        return self.search_["ccf"]

    @property
    def auccf_(self) -> Array:
        return area_under_ccf(self.ccf_)[1]

    @property
    def epoch_(self) -> int:
        epochs, areas = area_under_ccf(self.ccf_)
        return int(epochs[areas.argmax()])

    def _ccf(self, network: Network, X: Array, y: Array, seed: int) -> Array:
        correct = np.zeros(self.epochs)
        for training, test in random_folds(len(y), self.folds, seed):
            thetas = _weights_by_epoch(network, X[training], y[training], self.epochs, seed)
            correct += np.sum(np.abs(network.output(thetas, X[test]) - y[test]) <= self.tolerance, axis=1)
        return 100 * correct / len(y)


def area_under_ccf(ccf: Array) -> tuple[Indices, Array]:
    """Each network's optimal epoch, counted from 1, and its AUCCF, from the CCF as networks by epochs.

    >>> area_under_ccf(np.array([[80.0, 91.0, 99.0, 99.5], [90.0, 95.0, 94.0, 60.0]]))
    (array([3, 2]), array([90., 93.]))
    """
    epochs = np.argmax(ccf >= ccf.max(axis=1, keepdims=True) - SATURATION, axis=1) + 1
    return epochs, ccf[:, : epochs.max()].mean(axis=1)


def compare_models(
    columns: Columns,
    series: Indices | None = None,
    *,
    neurons: Sequence[int] = NEURONS,
    repeats: Repeats = DEFAULT_REPEATS,
    runner: Runner = HERE,
) -> dict[str, Trial]:
    """Tables 4 and 5, on F, with 15% of the rows for testing. Each search is repeated inside each split.

    MARS and M5 are the textbook methods, and MARS may have products of two hinges, as in the paper's equation 5.
    The paper scores the part "all".
    """
    X, F = regroup(columns)
    holdouts = Holdouts.draw(whole_groups("masonry", columns, series), TRAINING + VALIDATION, repeats)
    models: dict[str, Regressor] = {
        "ANN": NeuronSearch(neurons),
        "ANN-KFCV": KFoldSearch(neurons),
        "MARS": MARS(max_degree=2, **MARS.TEXTBOOK),
        "M5MT": M5Tree(**M5Tree.TEXTBOOK),
    }
    return run_trials({name: (model, X) for name, model in models.items()}, F, holdouts, runner)


class _Visits(NetworkSquares):
    """Squared error that notes each θ that the search moves to."""

    visited: tuple[Array, ...] = ()

    def move_to(self, theta: Array) -> float:
        self.visited += (theta.copy(),)
        return super().move_to(theta)

    def stop_reason(self) -> None:
        return None


def _weights_by_epoch(network: Network, X: Array, y: Array, epochs: int, seed: int) -> Array:
    """θ after each epoch. A search that ends early stays where it is."""
    objective = _Visits(network, X, y)
    minimise(objective, _start(network, seed), epochs, TOOLBOX_DAMPING)
    return np.array(objective.visited)[np.minimum(np.arange(1, epochs + 1), len(objective.visited) - 1)]


def _start(network: Network, seed: int) -> Array:
    return network.start(np.random.default_rng([seed, network.size]))
