"""A study's finished runs, and their centre and spread for each model."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from frpbond.arrays import Array
from frpbond.errors import InputError
from frpbond.results import COLUMN_WIDTH, Tabular
from frpbond.tables.account import Reading
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.study.journal import Key
from frpbond.workflows.study.plan import METRICS, Run

HIGHER_IS_BETTER = ("r2", "squared_correlation")
STATISTICS = ("mean", "sd", "median", "p5", "p95")


@dataclass(repr=False)
class Results(Tabular):
    settings: dict[str, Any]  # as `Study.settings` gives them
    runs: dict[Key, Run] = field(default_factory=dict)  # by (model, repeat)
    notes: list[str] = field(default_factory=list)
    metric: str = "rmse"  # that `summary` and `plot` rank by
    file: Path | None = None
    reading: Reading | None = None

    def summary(self) -> str:
        best = self.ranking(self.metric)[0]
        mean = self.statistics(self.metric)["mean"][best]
        return (
            f"{len(self.runs):,} runs of {len(self.settings['models']):,} models on {self.settings['problem']}; "
            f"the best is {self.labels()[best]}, with a mean test {self.metric} of {mean:.3g}"
        )

    def plot(
        self, path: str | Path | None = None, *, metric: str | None = None, width: float = COLUMN_WIDTH
    ) -> Any:
        """A figure `width` mm wide, of the scores, their convergence and any two-way grid. It is saved to `path`."""
        from frpbond.report.study_figure import draw_study

        return draw_study(path, self, metric or self.metric, width)

    @property
    def recipes(self) -> list[Recipe]:
        return [
            Recipe(
                model["name"],
                {k: tuple(v) if isinstance(v, list) else v for k, v in model["settings"].items()},
            )
            for model in self.settings["models"]
        ]

    def varying(self) -> list[str]:
        """The settings that take several values."""
        seen: dict[str, set[Any]] = {}
        for recipe in self.recipes:
            for name, value in recipe.settings.items():
                seen.setdefault(name, set()).add(value)
        return [name for name, values in seen.items() if len(values) > 1]

    def labels(self) -> list[str]:
        """Each model's name, with the settings that tell it from the others."""
        varying = self.varying()
        return [
            str(Recipe(r.name, {k: v for k, v in r.settings.items() if k in varying})) for r in self.recipes
        ]

    def scores(self, metric: str = "rmse", side: str = "test") -> Array:
        """Models by splits. NaN marks a run that is unfinished or failed, or an undefined score."""
        check_metric(metric)
        table = np.full((len(self.settings["models"]), self.settings["repeats"]), np.nan)
        for key, run in self.runs.items():
            if "error" not in run:
                table[key] = run[side][metric]
        return table

    def failures(self) -> dict[int, list[str]]:
        """For each model with failed runs, their reasons."""
        reasons: dict[int, list[str]] = {}
        for (model, _), run in sorted(self.runs.items()):
            if "error" in run:
                reasons.setdefault(model, []).append(run["error"])
        return reasons

    def statistics(self, metric: str, side: str = "test") -> dict[str, Array]:
        """For each model: mean, standard deviation, median, and the 5% and 95% points over the splits."""
        rows = [_statistics(scores[~np.isnan(scores)]) for scores in self.scores(metric, side)]
        return dict(zip(STATISTICS, np.array(rows).T, strict=True))

    def ranking(self, metric: str = "rmse") -> list[int]:
        """The models from best to worst mean test score. One with failed runs comes after those with none."""
        loss = self.statistics(metric)["mean"] * (-1 if metric in HIGHER_IS_BETTER else 1)
        failed = self.failures()
        return sorted(
            range(len(loss)), key=lambda model: (model in failed, np.nan_to_num(loss[model], nan=np.inf))
        )

    def table(self) -> dict[str, Any]:
        """A row for each model, with every statistic of every test score, and the mean training scores."""
        failed = self.failures()
        table: dict[str, Any] = {
            "model": [str(recipe) for recipe in self.recipes],
            "protocol": [self.settings["protocol"]] * len(self.settings["models"]),
            "runs": np.sum(~np.isnan(self.scores()), axis=1),
            "failed": np.array([len(failed.get(model, ())) for model in range(len(self.settings["models"]))]),
        }
        for metric in METRICS:
            table |= {f"{metric}_{name}": values for name, values in self.statistics(metric).items()}
            table[f"train_{metric}_mean"] = self.statistics(metric, "train")["mean"]
        return table


def check_metric(metric: str) -> None:
    if metric not in METRICS:
        raise InputError(f"metric is {metric!r}: choose from {', '.join(METRICS)}")


def _statistics(scores: Array) -> list[float]:
    """In the order of STATISTICS."""
    if not len(scores):
        return [np.nan] * len(STATISTICS)
    deviation = scores.std(ddof=1) if len(scores) > 1 else np.nan
    return [scores.mean(), deviation, *np.quantile(scores, (0.5, 0.05, 0.95))]
