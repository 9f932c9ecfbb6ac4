"""Every combination of some models and some values of their settings."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from frpbond.errors import InputError
from frpbond.models.predictors.learned import setting_names
from frpbond.workflows.recipes import Recipe

MAX_MODELS = 10_000


def recipe_grid(models: Sequence[str], grid: Mapping[str, Sequence[Any]]) -> list[Recipe]:
    """Each setting goes to the models that have it.

    >>> [str(recipe) for recipe in recipe_grid(["elm", "m5"], {"hidden": [5, 10]})]
    ['elm (hidden=5)', 'elm (hidden=10)', 'm5']
    """
    known = {model: setting_names(model) for model in models}
    for name in grid:
        if not any(name in names for names in known.values()):
            offered = "; ".join(f"{model} has {', '.join(names) or 'none'}" for model, names in known.items())
            raise InputError(f"no model here has a setting {name!r}: {offered}")
    recipes: list[Recipe] = []
    for model, names in known.items():
        own = {name: list(dict.fromkeys(values)) for name, values in grid.items() if name in names}
        if len(recipes) + math.prod(map(len, own.values())) > MAX_MODELS:
            raise InputError(f"the grid exceeds the limit of {MAX_MODELS:,} models: give fewer values")
        recipes += [Recipe(model, dict(zip(own, values, strict=True))) for values in product(*own.values())]
    return recipes
