"""GA-BP: a genetic algorithm chooses a network's first weights, and training goes on from there.

Symbols

    θ     thetas    the weights, which a chromosome encodes at B bits each (see ga.py)
    ŷ, y            the network's outputs on the training rows, and their scaled targets

Training only goes downhill, so where it ends depends on where it starts. The genetic algorithm looks for
a good start within a small box about 0, where no unit is saturated. It minimises the error of the
network as it stands, with no training:

    objective(θ) = |ŷ(θ) − y|                                                                 (1)

Its best chromosome is then trained by Levenberg-Marquardt (lm_net.py) or by backpropagation
(backprop.py). Rows that are held out for early stopping are hidden from both stages.

As in the sheet paper, there are by default 2 × inputs + 1 tanh units, so that 6 inputs make 105 weights
and 1,050 bits. The paper names neither its box nor its training rule: ±0.5 is inferred from the weights
of its Table 5, and Levenberg-Marquardt is the default of the MATLAB toolbox whose functions it names.
Biases are added here, where its equations 7 and 8 subtract them, which only changes their sign.
"""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import lm_net
from .base import Array
from .descent import Descent
from .ga import genetic_algorithm
from .network import MAX_SIGNALS, Network, Pass
from .network_regressor import NetworkRegressor, hold_out
from .result import Callback, Result
from .threads import one_blas_thread
from .validation import check_choice, check_count, check_number

TRAINERS = ("lm", "backprop")
MAX_MEMBERS = 50  # in a pass, which costs as much when it is half empty


class ErrorNorm:
    """(1) for a whole population, on scaled rows, in single precision, which is enough to rank them."""

    def __init__(self, network: Network, X: Array, y: Array) -> None:
        self.members = min(max(1, MAX_SIGNALS // (network.units * len(y) + network.size)), MAX_MEMBERS)
        self.run = Pass(network, np.zeros((self.members, network.size), np.float32), X)
        self.y = y.astype(np.float32)

    def __call__(self, thetas: Array) -> Array:
        norms = []
        for first in range(0, len(thetas), self.members):
            some = thetas[first : first + self.members]
            self.run.theta[: len(some)] = some
            errors = self.run.forward()[: len(some)] - self.y
            norms.append(np.sqrt(np.vecdot(errors, errors)))  # (1)
        return np.concatenate(norms, dtype=float)


class GABP(NetworkRegressor):
    """A network that is trained from the best chromosome of a genetic algorithm.

    hidden               units in the hidden layer, or a tuple with the units of each; None is 2 × inputs + 1
    activation           "tanh", "logistic" or "relu"
    weight_range         the genetic algorithm's box is ± this
    population, generations, bits, crossover, mutation, gap, tolerance
                         as for `genetic_algorithm`
    trainer              "lm" or "backprop" (Adam)
    epochs               of training, at most; 0 keeps the best chromosome as it is
    validation_fraction  the share of rows held out for early stopping, after `patience` epochs of no gain
    patience             None is the trainer's own
    callback             called with (epoch, loss) after each epoch of training; a true result ends the fit

    After `fit`, `search_` is the genetic algorithm's `Result`, with its own history and reason for
    stopping. `history_` and `stop_reason_` are the trainer's, as for `LMNet` or `BackpropNet`.
    """

    def __init__(
        self,
        hidden: int | tuple[int, ...] | None = None,
        *,
        activation: str = "tanh",
        weight_range: float = 0.5,
        population: int = 100,
        generations: int = 100,
        bits: int = 10,
        crossover: float = 0.7,
        mutation: float = 0.01,
        gap: float = 0.95,
        tolerance: float = 1e-6,
        trainer: str = "lm",
        epochs: int = 1000,
        validation_fraction: float = 0.15,
        patience: int | None = None,
        callback: Callback | None = None,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.weight_range = weight_range
        self.population = population
        self.generations = generations
        self.bits = bits
        self.crossover = crossover
        self.mutation = mutation
        self.gap = gap
        self.tolerance = tolerance
        self.trainer = trainer
        self.epochs = epochs
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.callback = callback
        self.random_state = random_state

    @one_blas_thread()
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, target = self._begin_scaled_fit(X, y)
        check_choice("trainer", self.trainer, TRAINERS)
        check_count("epochs", self.epochs, least=0)
        if self.patience is not None:
            check_count("patience", self.patience)
        check_number("weight_range", self.weight_range, 1e-6, 1e6)
        inputs = rows.shape[1]
        network = Network(inputs, 2 * inputs + 1 if self.hidden is None else self.hidden, self.activation)
        rng = np.random.default_rng(self.random_state)
        trainer_rng = copy.deepcopy(rng)  # so that the trainer holds out the same rows
        train, _ = hold_out(len(target), self.validation_fraction, rng)
        if self.trainer == "lm":
            lm_net.refuse_large(network, len(train))  # before the search, not after it
        self.search_ = self._search(network, rows[train], target[train], rng)
        self._keep(network, self._train(network, rows, target, trainer_rng))
        return self

    def _search(self, network: Network, X: Array, y: Array, rng: np.random.Generator) -> Result:
        limit = np.full(network.size, self.weight_range)
        return genetic_algorithm(
            ErrorNorm(network, X, y),
            (-limit, limit),
            population=self.population,
            generations=self.generations,
            bits=self.bits,
            crossover=self.crossover,
            mutation=self.mutation,
            gap=self.gap,
            tolerance=self.tolerance,
            batched=True,
            random_state=rng,
        )

    def _train(self, network: Network, X: Array, y: Array, rng: np.random.Generator) -> Array:
        settings: dict[str, Any] = {
            "epochs": self.epochs,
            "validation_fraction": self.validation_fraction,
            "callback": self.callback,
        }
        if self.patience is not None:
            settings["patience"] = self.patience
        start = self.search_.point
        if self.trainer == "lm":
            net = lm_net.LMNet(**settings)
            theta = net.train(network, start, X, y, rng)
            self.history_, self.stop_reason_ = net.history_, net.stop_reason_
        else:
            theta, self.history_, self.stop_reason_ = Descent(**settings).run(network, start, X, y, rng)
        return theta
