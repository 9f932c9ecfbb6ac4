"""Every combination of some models and some values of their settings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, Any

from frpbond.errors import InputError
from frpbond.models.predictors.learned import setting_names
from frpbond.workflows.recipes import Recipe

if TYPE_CHECKING:
    from frpbond.learn.base import Regressor

MAX_MODELS = 10_000


def recipe_grid(models: "Sequence[str | Regressor]", grid: Mapping[str, Iterable[Any]]) -> list[Recipe]:
    """Each setting goes to the models that have it.

    >>> [str(recipe) for recipe in recipe_grid(["elm", "m5"], {"hidden": [5, 10]})]
    ['elm (hidden=5)', 'elm (hidden=10)', 'm5']
    """
    starts = [Recipe.named(model) for model in dict.fromkeys(models)]
    known = {start.name: setting_names(start.name) for start in starts}
    for name in grid:
        if not any(name in names for names in known.values()):
            offered = "; ".join(f"{model} has {', '.join(names) or 'none'}" for model, names in known.items())
            raise InputError(f"no model here has a setting {name!r}: {offered}")
    choices = {name: _distinct(name, values) for name, values in grid.items()}
    recipes: list[Recipe] = []
    for start in starts:
        own = {name: values for name, values in choices.items() if name in known[start.name]}
        if len(recipes) + math.prod(map(len, own.values())) > MAX_MODELS:
            raise InputError(f"the grid exceeds the limit of {MAX_MODELS:,} models: give fewer values")
        for values in product(*own.values()):
            recipes.append(Recipe(start.name, {**start.settings, **dict(zip(own, values, strict=True))}))
    return recipes


def _distinct(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"the grid needs a list of values for {name}, not {values!r}")
    some = islice(values, MAX_MODELS + 1)
    return list(dict.fromkeys(tuple(value) if isinstance(value, list) else value for value in some))
