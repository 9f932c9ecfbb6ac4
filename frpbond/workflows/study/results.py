"""A study's finished runs, and their centre and spread for each model."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from frpbond.arrays import Array
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.study.plan import METRICS, Run

HIGHER_IS_BETTER = ("r2", "squared_correlation")
STATISTICS = ("mean", "sd", "median", "p5", "p95")


@dataclass
class Results:
    settings: dict[str, Any]  # as `Study.settings` gives them
    runs: dict[tuple[int, int], Run] = field(default_factory=dict)  # by (model, repeat), so none counts twice

    def add(self, run: Run) -> None:
        self.runs[run["model"], run["repeat"]] = run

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


def _statistics(scores: Array) -> list[float]:
    """In the order of STATISTICS."""
    if not len(scores):
        return [np.nan] * len(STATISTICS)
    deviation = scores.std(ddof=1) if len(scores) > 1 else np.nan
    return [scores.mean(), deviation, *np.quantile(scores, (0.5, 0.05, 0.95))]
