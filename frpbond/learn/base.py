"""What every estimator shares: scikit-learn's contract, blockwise prediction, and a state that is plain JSON."""

import inspect
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .validation import as_matrix, as_target, column_names, match_columns

Array = NDArray[np.float64]
State = dict[str, Any]

PREDICT_BLOCK = 4096  # rows at a time, so that the intermediate arrays stay in the cache


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before `fit`."""


class Job(NamedTuple):
    """One fit to be made."""

    estimator: Any
    X: ArrayLike
    y: ArrayLike
    groups: ArrayLike | None = None


class Regressor(ABC):
    """A regressor of one target. The constructor only stores its arguments; fitted attributes end in `_`."""

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    @abstractmethod
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from rows `X` and targets `y`, forgetting any earlier fit."""

    @abstractmethod
    def formula(self, X: Array) -> Array:
        """The fitted function of checked, unscaled rows, in operations that a tracer can follow."""

    @abstractmethod
    def _fitted_state(self) -> State:
        """All that `formula` needs, as JSON values."""

    @abstractmethod
    def _restore(self, state: State) -> None:
        """Undo `_fitted_state`. Raises ValueError if the parts do not fit together."""

    @classmethod
    def _fit_stack(cls, jobs: list[Job]) -> None:
        """Fit estimators of the same settings. One by one, unless a subclass gains by stacking them."""
        for job in jobs:
            job.estimator.fit(job.X, job.y)

    def predict(self, X: ArrayLike) -> Array:
        """One prediction per row. Named columns are matched by name."""
        rows = self._checked_rows(X)
        predicted = np.empty(len(rows))
        for start in range(0, len(rows), PREDICT_BLOCK):
            block = slice(start, start + PREDICT_BLOCK)
            predicted[block] = self._evaluate(rows[block])
        return predicted

    def _evaluate(self, X: Array) -> Array:
        """`formula`, unless an estimator has a faster way through real rows."""
        return self.formula(X)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² = 1 - SSE/SST. For a constant target it is 1 if the fit is exact, else 0."""
        predicted = self.predict(X)
        target = as_target(y, len(predicted))
        sse, sst = np.sum((target - predicted) ** 2), np.sum((target - target.mean()) ** 2)
        return float(1 - sse / sst) if sst > 0 else float(sse == 0)

    def _begin_fit(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Forget any earlier fit, note the columns, and return the checked rows and targets."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        rows = as_matrix(X)
        target = as_target(y, len(rows))
        self.n_features_in_ = rows.shape[1]
        if (names := column_names(X)) is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        return rows, target

    def _checked_rows(self, X: ArrayLike) -> Array:
        """Rows for a fitted estimator, with the columns in the order of the fit."""
        require_fitted(self)
        if hasattr(self, "feature_names_in_"):
            X = match_columns(X, list(self.feature_names_in_))
        rows = as_matrix(X)
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return rows

    def to_state(self) -> State:
        """The fitted estimator as JSON values. Callbacks, generators and histories are left behind."""
        params = {
            name: np.asarray(value).tolist()
            for name, value in self.get_params().items()
            if not callable(value) and not isinstance(value, np.random.Generator | np.random.RandomState)
        }
        names = getattr(self, "feature_names_in_", None)
        return {
            "params": params,
            "features": self.n_features_in_,
            "names": None if names is None else list(names),
            "fitted": self._fitted_state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """The estimator that `to_state` described."""
        params = {name: tuple(v) if isinstance(v, list) else v for name, v in state["params"].items()}
        estimator = cls(**params)
        estimator.n_features_in_ = int(state["features"])
        if state["names"] is not None:
            estimator.feature_names_in_ = np.array(state["names"], dtype=object)
        estimator._restore(state["fitted"])
        return estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no setting {name!r}; it has {', '.join(known)}.")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


def require_fitted(estimator: Regressor) -> None:
    if not hasattr(estimator, "n_features_in_"):
        raise NotFittedError(f"This {type(estimator).__name__} is not fitted yet: call fit first.")
