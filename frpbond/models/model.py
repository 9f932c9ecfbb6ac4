"""A model (named inputs, a predictor, an interval, a domain and a card), and what it says about specimens."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from frpbond.arrays import Array, Columns, Indices, Mask, row_count, take
from frpbond.errors import InputError
from frpbond.models import assumptions, fingerprints, storage
from frpbond.models.card import Card
from frpbond.models.domain import Clusters, Domain
from frpbond.models.interval import Interval
from frpbond.models.predictors import predictor_from_state, predictor_to_state
from frpbond.models.predictors.protocol import Predictor
from frpbond.problems import get_problem
from frpbond.problems.problem import Outcome, Problem
from frpbond.problems.quantity import Quantity
from frpbond.problems.recorded import started
from frpbond.results import COLUMN_WIDTH, Tabular
from frpbond.tables.account import Reading

if TYPE_CHECKING:
    from frpbond.tables.specimens import Specimens

BLOCK = 4096  # specimens at a time, which bounds the memory and keeps the intermediate arrays in the cache


class Transfer(NamedTuple):
    """How a model was calibrated, so that the calibration can be repeated on other tests."""

    earlier: "Model | None"  # None where a file of format 1 did not keep it
    method: str
    settings: Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `train`, `calibrate` and `load` return. `card` says how it was made, and how well it did.

    >>> import frpbond
    >>> frpbond.load("sheet/chen-teng").problem.target.unit
    'kN'
    """

    problem: Problem
    name: str
    predictor: Predictor
    interval: Interval | None  # None where no tests support fractiles
    domain: Domain
    card: Card
    seen: fingerprints.Fingerprints | None = (
        None  # the user's tests that it has learned from, if they are known
    )
    transfer: Transfer | None = None
    reading: Reading | None = None  # of the table that it was just fitted to; a file does not keep it

    def __repr__(self) -> str:
        return f"<Model {self.name!r} for {self.problem.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the model as a file would hold it."""
        return Model.from_document, (self.to_document(),)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs that the prediction or the domain depends on, in the problem's order."""
        used = {*self.predictor.inputs, *self.domain.ranges}
        return tuple(quantity.name for quantity in self.problem.inputs if quantity.name in used)

    def typical_specimens(self) -> dict[str, Array]:
        return self.domain.typical_specimens(self.problem)

    def has_seen(self, tests: Columns) -> Mask | None:
        """Which of some tests it has learned from, or None if it cannot tell."""
        return (
            None if self.seen is None else np.isin(fingerprints.fingerprints(self.problem, tests), self.seen)
        )

    def formula(self, columns: Columns) -> dict[str, Any]:
        """The whole prediction, in operations that the tracer follows."""
        median, variance, terms = self.predictor.estimate(columns)
        judged = self.predictor.as_tested(columns, terms)
        results, remoteness = {"predicted": median}, self.domain.remoteness(judged)
        if self.interval:
            results["lower"], upper = self.interval.fractiles(median, remoteness, variance)
            results["upper"] = np.minimum(upper, self.problem.possible_range(columns)[1])
        return results | {"in_domain": self.domain.contains(judged, remoteness)}

    def domain_remark(self, columns: Columns, row: int) -> str:
        """The domain check of one specimen, in words."""
        given = take(columns, slice(row, row + 1 or None))
        judged = self.predictor.as_tested(given)
        replaced = [name for name in self.domain.ranges if abs(judged[name][0] - given[name][0]) > 0]
        counts = [
            f"{name} counts as {self.problem.quantity(name).show(judged[name][0])} here" for name in replaced
        ]
        return "; ".join([*counts, self.domain.remark(self.problem, judged)])

    def is_sound(self, results: Columns, columns: Columns) -> Mask:
        """Which results of `formula` are physically possible. The tracer follows this too."""
        (low, high), median = self.problem.possible_range(columns), results["predicted"]
        floor = 0.0 if self.predictor.relative else low
        return (median >= low) & (median <= high) & (results.get("lower", median) > floor)

    def predict(self, specimens: Any = None, /, **inputs: ArrayLike) -> "Prediction":
        """Predict from numbers, arrays or text such as "5800psi", which broadcast together, or from a table.

        `specimens` is a data frame, a mapping of columns or a file's path. Keywords then add what it lacks.

        >>> import frpbond
        >>> frpbond.load("sheet/chen-teng").predict(bc=200, fc=40.1, bf=100, Ef=240, tf=0.1178, Lf=150)
        <Prediction: Pu = 18.07 kN, in domain>
        """
        if specimens is not None:
            from frpbond.tables.specimens import read_specimens

            table = read_specimens(specimens, self.problem, given=inputs)
            for note in table.notes:
                warnings.warn(note, stacklevel=2)
            return self.predict_specimens(table)
        columns = self.problem.prepare(inputs)
        prediction = self.predict_columns(columns, np.broadcast_shapes(*map(np.shape, inputs.values())))
        given = [name for name, value in inputs.items() if value is not None]
        return replace(
            prediction, derived=tuple(f"{d.gives} = {d.rule}" for d in started(self.problem, given))
        )

    def predict_specimens(self, specimens: "Specimens") -> "Prediction":
        prediction = self.predict_columns(specimens.columns, row_numbers=specimens.rows)
        return replace(prediction, reading=specimens.reading, index=specimens.index)

    def predict_columns(
        self, columns: Columns, shape: tuple[int, ...] = (-1,), row_numbers: Sequence[int] | Any = None
    ) -> "Prediction":
        """Predict from checked columns. `row_numbers` are the specimens' rows in a file, for messages."""
        with np.errstate(all="ignore"):  # an overflow far out of range is refused below
            blocks = [
                self.formula(take(columns, slice(start, start + BLOCK)))
                for start in range(0, row_count(columns), BLOCK)
            ]
            results = {key: np.concatenate([block[key] for block in blocks]) for key in blocks[0]}
            sound = self.is_sound(results, columns)
        if not sound.all():
            row = int(np.argmin(sound))
            where = f"row {row_numbers[row]}" if row_numbers is not None else f"specimen {row + 1}"
            reason = self._why_unsound(take(columns, slice(row, row + 1)), results["predicted"][row])
            raise InputError(f"{self.name} gives no {self.problem.target.name} for {where}: {reason}")
        return Prediction(self, columns, results, shape)

    def _why_unsound(self, specimen: Columns, median: float) -> str:
        problem = self.problem
        if absent := [problem.quantity(name) for name in self.domain.needed if np.isnan(specimen[name][0])]:
            return f"it needs {'; '.join(f'{q.name} ({q.meaning})' for q in absent)}"
        if (equation := self.predictor.equation) and (why := problem.evaluate(equation, specimen).reason()):
            return f"{why}; use another model"
        low, high = problem.possible_range(specimen)
        impossible = f"{problem.target.show(median)} is physically impossible, so " * bool(
            median < low or median > high
        )
        return f"{impossible}it lies too far from the model's tests; use another model, or train on tests like it"

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that its model file holds."""
        return self.to_document()["checksum"]

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, for `frpbond.load` or `--model`."""
        storage.write(self.to_document(), path)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """The model in a file, tried once: a checksum vouches for the bytes, not for whatever wrote them."""
        try:
            model = cls.from_document(storage.read(path))
            ranges = model.domain.ranges
            corners = {q.name: np.array(ranges.get(q.name, (np.nan, np.nan))) for q in model.problem.inputs}
            with np.errstate(all="ignore"):
                if any(np.shape(values) != (2,) for values in model.formula(corners).values()):
                    raise ValueError("its parts do not fit together")
            model.predictor.describe()
            model.to_document()  # raises ValueError if any number is not finite
        except storage.Unreadable:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
            raise InputError(
                f"the model file {path} is damaged ({error}): restore it, or train again"
            ) from error
        return model

    def to_document(self) -> storage.Document:
        problem, domain = self.problem, self.domain
        registered = {q.name for q in get_problem(problem.name).inputs}
        content = {
            "problem": problem.name,
            "name": self.name,
            "target": {"name": problem.target.name, "unit": problem.target.unit},
            "inputs": [
                {"name": name, "unit": problem.quantity(name).unit, "range": domain.ranges.get(name)}
                for name in self.inputs
            ],
            "own_inputs": [q.to_state() for q in problem.inputs if q.name not in registered],
            "tested": domain.tested,
            "least_nonzero": domain.least_nonzero,
            "card": asdict(self.card),
            "predictor": predictor_to_state(self.predictor),
            "interval": asdict(self.interval) if self.interval else None,
            "clusters": domain.clusters.to_state() if domain.clusters else None,
            "seen": fingerprints.to_text(self.seen),
            "transfer": None,
        }
        if self.transfer:
            earlier, method, settings = self.transfer
            content["transfer"] = {
                "earlier": earlier and earlier.to_document(),
                "method": method,
                "settings": settings,
            }
        return storage.sealed(content)

    @classmethod
    def from_document(cls, document: storage.Document) -> Self:
        problem, inputs = get_problem(document["problem"]), document["inputs"]
        if problem.from_table:
            problem = replace(problem, target=replace(problem.target, name=str(document["target"]["name"])))
        problem = problem.with_extras(map(Quantity.from_state, document["own_inputs"]))
        if wrong := [e["name"] for e in inputs if e["unit"] != problem.quantity(e["name"]).unit]:
            raise ValueError(f"{wrong[0]} has the wrong unit")
        domain = Domain(
            {e["name"]: (float(e["range"][0]), float(e["range"][1])) for e in inputs if e["range"]},
            Clusters.from_state(document["clusters"]) if document["clusters"] else None,
            {name: float(value) for name, value in document["least_nonzero"].items()},
            bool(document["tested"]),
        )
        predictor = predictor_from_state(problem, document["predictor"])
        interval = Interval(**document["interval"]) if document["interval"] else None
        if transfer := document["transfer"]:
            earlier = transfer["earlier"] and cls.from_document(transfer["earlier"])
            transfer = Transfer(earlier, str(transfer["method"]), dict(transfer["settings"]))
        card, seen = Card.from_state(document["card"]), fingerprints.from_text(document["seen"])
        model = cls(problem, str(document["name"]), predictor, interval, domain, card, seen, transfer or None)
        vars(model)["checksum"] = document[
            "checksum"
        ]  # a file of an earlier format is still known by its own
        return model


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Tabular):
    """Values are in the target's unit and in the shape of the inputs: scalars if every input was one.

    >>> import frpbond
    >>> result = frpbond.predict("sheet", bc=200, fc=40, bf=100, Ef=240, tf=0.167, Lf=[50, 150])
    >>> result.lower < result.predicted
    array([ True,  True])
    """

    model: Model
    columns: Columns  # the inputs, flat
    results: dict[str, Any]  # what `Model.formula` gave, flat
    shape: tuple[int, ...]
    reading: Reading | None = None  # where the specimens came from a table
    index: Any = None  # their labels, where they came from a data frame
    derived: tuple[str, ...] = ()  # the rule for each input that was given as something else, such as plies

    @property
    def predicted(self) -> Any:
        """The median."""
        return self._shaped(self.results["predicted"])

    @property
    def lower(self) -> Any:
        """The 5% fractile, or None where no tests support one."""
        return self._shaped(self.results.get("lower"))

    @property
    def upper(self) -> Any:
        """The 95% fractile, or None where no tests support one."""
        return self._shaped(self.results.get("upper"))

    @property
    def in_domain(self) -> Any:
        """Whether the model's tests include some like the specimen."""
        return self._shaped(self.results["in_domain"])

    @property
    def equations(self) -> dict[str, Any]:
        """Each published equation's value, NaN where it does not apply."""
        return {name: self._shaped(outcome.value) for name, outcome in self.outcomes.items()}

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Each equation's flat values, with its terms and its reasons for not applying."""
        problem = self.model.problem
        return {equation.name: problem.evaluate(equation, self.columns) for equation in problem.equations}

    @property
    def effective_length(self) -> Any:
        """The model's own effective bond length, in mm, or None if it has none."""
        return self.terms.get("Le") if self.model.predictor.form else None

    @cached_property
    def terms(self) -> dict[str, Any]:
        """The model's named steps, such as its base and its correction. A term that is a choice holds words."""
        predictor, terms = self.model.predictor, {}
        words = predictor.form.words if predictor.form else {}
        for name, term in predictor.estimate(self.columns).terms.items():
            flat = np.broadcast_to(term, len(self))
            terms[name] = self._shaped(np.take(words[name], flat.astype(int)) if name in words else flat)
        return terms

    @property
    def effective_lengths(self) -> dict[str, Any]:
        """The effective bond length, in mm, of each equation that has one."""
        return {name: self._shaped(o.terms["Le"]) for name, o in self.outcomes.items() if "Le" in o.terms}

    def left_out(self, row: int = 0) -> dict[str, str]:
        """The equations that do not apply to one specimen, each with the reason."""
        return {name: reason for name, outcome in self.outcomes.items() if (reason := outcome.reason(row))}

    def assumptions(self, row: int = 0) -> list[str]:
        """What was assumed about one specimen, in words."""
        problem = self.model.problem
        absent = assumptions.stand_ins(problem, self.model.predictor, self.columns, row)
        return [*self.derived, *absent, *problem.assumptions(self.columns, row)]

    @cached_property
    def unused(self) -> list[str]:
        """The inputs that were given, and that the model does not read."""
        read = assumptions.read_by_predictor(self.model.problem, self.model.predictor, self.columns)
        return assumptions.unused_inputs(self.model.problem, read, self.columns)

    def mean_values(self, row: int = 0) -> list[float]:
        """What each mean-value equation that applies gives for one specimen."""
        values = (
            outcome.value[row] for outcome in self.outcomes.values() if outcome.equation.basis == "mean"
        )
        return [value for value in values if not np.isnan(value)]

    def part(self, rows: slice, shape: tuple[int, ...] = (-1,)) -> "Prediction":
        """Some of the specimens: flat, or with `shape=()` a single one as scalars."""
        return replace(
            self, columns=take(self.columns, rows), results=take(self.results, rows), shape=shape, index=None
        )

    def unusual(self, row: int = 0) -> list[str]:
        """The inputs that put one specimen outside the domain."""
        return self._unusual(np.array([row]))[0]

    def all_unusual(self) -> list[list[str]]:
        """`unusual` for every specimen."""
        blocks = (slice(start, start + BLOCK) for start in range(0, len(self), BLOCK))
        return [names for block in blocks for names in self._unusual(block)]

    def _unusual(self, rows: Indices | slice) -> list[list[str]]:
        return self.model.domain.unusual(self.model.predictor.as_tested(take(self.columns, rows)))

    def domain_remark(self, row: int = 0) -> str:
        """The domain check of one specimen, in words."""
        return self.model.domain_remark(self.columns, row)

    def _shaped(self, flat: Array | None) -> Any:
        if flat is None:
            return None
        return flat.reshape(self.shape) if self.shape else flat.item()

    def __len__(self) -> int:
        return len(self.results["predicted"])

    def table(self) -> dict[str, Any]:
        """The inputs that any specimen has, then the results."""
        given = [
            q
            for q in map(self.model.problem.quantity, self.model.inputs)
            if not np.isnan(self.columns[q.name]).all()
        ]
        return {q.name: q.cells(self.columns[q.name]) for q in given} | self.results

    def to_frame(self) -> Any:
        """With the index of the data frame that was predicted, so that the two can be joined."""
        frame = super().to_frame()
        return frame if self.index is None else frame.set_axis(self.index)

    def plot(self, path: str | Path | None = None, *, width: float = COLUMN_WIDTH) -> Any:
        """A matplotlib figure, `width` mm wide, saved if there is a path (.png, .svg or .pdf)."""
        from frpbond.report.prediction_figure import draw_prediction

        return draw_prediction(path, self, width)

    def remarks(self) -> list[str]:
        return list(self.model.problem.notes)

    def summary(self) -> str:
        target = self.model.problem.target
        if len(self) > 1:
            values = self.results["predicted"]
            inside = f"{self.results['in_domain'].sum():,} in domain"
            return (
                f"{len(self):,} specimens, {target.name} {target.span(values.min(), values.max())}, {inside}"
            )
        one = {key: values[0] for key, values in self.results.items()}
        fractiles = f" (5% to 95%: {target.span(one['lower'], one['upper'])})" if "lower" in one else ""
        verdict = "in domain" if one["in_domain"] else "OUTSIDE the domain"
        return f"{target.name} = {target.show(one['predicted'])}{fractiles}, {verdict}"
