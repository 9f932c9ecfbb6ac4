"""What each kind of method predicts for some tests, and what a reader must know to trust its score."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from frpbond.arrays import Array, Columns, Mask, row_count, take
from frpbond.equations.equation import Equation
from frpbond.errors import InputError, option
from frpbond.evaluate.splits import Fold
from frpbond.models.catalogue import find_model
from frpbond.models.fingerprints import has_checksum
from frpbond.models.model import Model
from frpbond.problems.problem import Problem
from frpbond.workflows.compare.comparison import (
    MODELS,
    OWN_MODEL,
    REFITTED,
    SHIPPED_MODEL,
    Entry,
    equation_kind,
)
from frpbond.workflows.holdout import Grouping
from frpbond.workflows.nearest import in_literature
from frpbond.workflows.recipes import Folded, Progress, Recipe


@dataclass
class Predictions:
    """Collects the methods, as entries that have no scores yet."""

    problem: Problem
    columns: Columns
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_equations(self, equations: Sequence[Equation]) -> None:
        for equation in equations:
            outcome = self.problem.evaluate(equation, self.columns)
            if np.isnan(outcome.value).all():
                self.notes.append(f"{equation.name} is left out: {outcome.reason(0)}.")
            else:
                self._add(equation.name, equation_kind(equation.basis), outcome.value, equation)

    def add_shipped(self, names: Sequence[str]) -> None:
        models = {name: find_model(self.problem.name, name) for name in names}
        seen = self._in_literature() if models else None
        for name, model in models.items():
            self._add_model(name, SHIPPED_MODEL, model, self.columns, seen)
        if models:
            domain, judged = models[names[0]].domain, models[names[0]].predictor.as_tested(self.columns)
            if outside := np.sum(~domain.contains(judged, domain.remoteness(judged))):
                self.notes.append(f"{outside:,} of the tests lie outside the domain of the shipped models.")

    def add_own(self, models: Mapping[str, Model]) -> None:
        for name, model in models.items():
            columns = self._in_terms_of(name, model)
            seen = model.has_seen(columns)
            if has_checksum(model.problem, columns, model.card.data_checksum):
                seen = np.ones(row_count(columns), dtype=bool)
            self._add_model(name, OWN_MODEL, model, columns, seen)
            if seen is not None and seen.any():
                self.notes.append(
                    f"{name} was fitted to {seen.sum():,} of these tests, so its scores flatter it."
                )
            elif seen is None and model.card.rows:
                self.notes.append(f"The scores of {name} hold only if it was fitted to none of these tests.")

    def add_refitted(
        self,
        recipes: Sequence[Recipe],
        grouping: Grouping,
        folds: Sequence[Fold],
        progress: Progress | None,
        executor: Executor | None,
    ) -> None:
        able, before = self._able(recipes, folds), len(self.entries)
        folded = Folded(self.problem, self.columns, grouping.labels, folds)
        equations = {equation.name: equation for equation in self.problem.equations}
        for done, recipe in enumerate(able, 1):
            try:
                predicted = folded.held_out(recipe, executor=executor)
            except InputError as error:
                self.notes.append(f"{recipe.name} could not be refitted: {error}")
            else:
                self._add(recipe.name, REFITTED, predicted, equations.get(recipe.name))
            if progress:
                progress(done, len(able))
        if len(self.entries) > before:
            extras = ", ".join(q.name for q in self.problem.inputs if q.extra)
            self.notes.append(
                f"Refitted models learn from your tests alone, in {len(folds)} folds of unseen {grouping.unit}."
                + f" They also use {extras}, which the equations and the shipped models do not."
                * bool(extras)
            )

    def _add(
        self, name: str, kind: str, predicted: Array, equation: Equation | None, seen: Mask | None = None
    ) -> None:
        predicted = np.where(np.isfinite(predicted), predicted, np.nan)
        if kind in MODELS and (missed := np.isnan(predicted).sum()):
            self.notes.append(
                f"{name} ({kind}) has no possible value for {missed:,} tests, which its scores leave out."
            )
        if not np.isnan(predicted).all():
            self.entries.append(Entry(name, kind, predicted, equation.unconfirmed if equation else "", seen))

    def _add_model(self, name: str, kind: str, model: Model, columns: Columns, seen: Mask | None) -> None:
        with np.errstate(all="ignore"):
            predicted = model.predictor.median(columns)
            sound = model.is_sound({"predicted": predicted}, columns)
        self._add(name, kind, np.where(sound, predicted, np.nan), model.predictor.equation, seen)

    def _in_terms_of(self, name: str, model: Model) -> Columns:
        """The tests with the model's own codes for categories, since each table numbers its levels afresh."""
        if missing := [q for q in map(model.problem.quantity, model.inputs) if q.name not in self.columns]:
            first = missing[0].name
            remedy = (
                f"add {option(f'--extra {first}', f'extra=[{first!r}]')}" if missing[0].extra else "add it"
            )
            raise InputError(
                f"{name} needs the column {first}, which these tests were read without: {remedy}"
            )
        columns = {**self.columns, model.problem.target.name: self.columns[self.problem.target.name]}
        for theirs in (q for q in model.problem.inputs if q.name in self.columns):
            ours = self.problem.quantity(theirs.name)
            if bool(ours.choices) != bool(theirs.choices):
                raise InputError(
                    f"{ours.name} is a category in only one of {name} and these tests: check that column"
                )
            if ours.choices != theirs.choices:
                codes = {level: code for code, level in enumerate(theirs.choices)}
                recoded = np.array([*(codes.get(level, np.nan) for level in ours.choices), np.nan])
                columns[ours.name] = recoded[np.nan_to_num(columns[ours.name], nan=-1).astype(int)]
                if unknown := ", ".join(level for level in ours.choices if level not in codes):
                    self.notes.append(f"{name} has not met {ours.name} = {unknown}, and takes it as absent.")
        return columns

    def _able(self, recipes: Sequence[Recipe], folds: Sequence[Fold]) -> list[Recipe]:
        """The recipes for which every fold leaves enough tests."""
        for recipe in recipes:
            recipe.check(self.problem)
        if not folds:
            self.notes += ["The tests are too few to refit any model: they all have the same inputs."] * bool(
                recipes
            )
            return []
        smallest = take(self.columns, min((training for training, _ in folds), key=len))
        needs = {recipe.name: recipe.least_rows(self.problem, smallest) for recipe in recipes}
        for needed in sorted({rows for rows in needs.values() if rows > row_count(smallest)}):
            names = ", ".join(name for name, rows in needs.items() if rows == needed)
            self.notes.append(
                f"The tests are too few to refit {names}: a fit needs {needed}, and a fold leaves "
                f"{row_count(smallest)}."
            )
        return [recipe for recipe in recipes if needs[recipe.name] <= row_count(smallest)]

    def _in_literature(self) -> Mask | None:
        try:
            repeats = in_literature(self.problem, self.columns)
        except InputError:
            self.notes.append(
                "Without the literature database (`frpbond data fetch`) it is unknown whether the shipped models "
                "were fitted to any of these tests."
            )
            return None
        self.notes.append(
            f"{repeats.sum():,} of these tests already stand in the literature database. The shipped models were "
            "fitted to them, so their scores flatter."
            if repeats.any()
            else "None of these tests stands in the literature database."
        )
        return repeats
