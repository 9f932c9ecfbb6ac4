"""Finding a model by name: the shipped ones, the published equations, or a user's file."""

from functools import cache
from pathlib import Path

from frpbond.errors import InputError
from frpbond.models.card import Card
from frpbond.models.domain import Domain
from frpbond.models.learned import ESTIMATORS
from frpbond.models.model import Model
from frpbond.models.published import EquationPredictor
from frpbond.models.storage import load
from frpbond.problems import PROBLEMS, get_problem

RECOMMENDED = "recommended"
PROBLEM_NAMES = (*PROBLEMS, "custom")

# Fitted to the literature databases by scripts/build_models.py.
SHIPPED_FOLDER = Path(__file__).with_name("shipped")
SHIPPED = {
    "sheet": (RECOMMENDED, "ga-bp"),
    "bar": (RECOMMENDED, "pso-elm"),
    "shear": (RECOMMENDED, "bayes"),
}
LESSONS = "laboratories"  # beside each problem's models: what a calibration starts from

# The equation that a fitted model is held against, and the default where no model ships.
REFERENCE_EQUATION = {"sheet": "chen-teng", "masonry": "chen-teng", "bar": "aci-440", "shear": "aci-440"}


def shipped_path(problem: str, name: str) -> Path:
    return SHIPPED_FOLDER / f"{problem}-{name}.json"


def find_model(problem: str, model: str | Path | Model = RECOMMENDED) -> Model:
    """The model that a name or a file stands for, if it was made for this problem."""
    if isinstance(model, str) and model in ready_names(problem):
        return _ready_model(problem, model)
    if model == RECOMMENDED or (model in ESTIMATORS and not Path(str(model)).is_file()):
        raise InputError(_how_to_train(problem, str(model)))
    if not isinstance(model, Model) and not Path(model).exists():
        names = ", ".join(ready_names(problem)) or "none"
        raise InputError(
            f"there is no model or file {str(model)!r}; the models ready for {problem} are: {names}"
        )
    found = model if isinstance(model, Model) else load(model)
    if found.problem.name != problem:
        raise InputError(
            f"{model} was made for {found.problem.name}, not {problem}: use it with that problem"
        )
    return found


def named_model(text: str, model: str | None = None) -> Model:
    """The model that a file, a problem, or `problem/model` stands for. `model` may follow a bare problem."""
    problem, _, name = text.partition("/")
    if problem in PROBLEM_NAMES and not Path(text).is_file() and not (name and model):
        return find_model(problem, name or model or RECOMMENDED)
    if model:
        raise InputError(f"{text} already names a model: leave out --model, or give a problem before it")
    if not Path(text).exists():
        raise InputError(
            f"there is no model file {text}: name one, or a problem ({', '.join(PROBLEM_NAMES)})"
        )
    return load(text)


def ready_names(problem: str) -> list[str]:
    """The models that predict without training."""
    equations = [] if problem == "custom" else [equation.name for equation in get_problem(problem).equations]
    return [*SHIPPED.get(problem, [RECOMMENDED] if equations else []), *equations]


@cache
def _ready_model(problem_name: str, name: str) -> Model:
    if name in SHIPPED.get(problem_name, ()):
        return load(shipped_path(problem_name, name))
    problem = get_problem(problem_name)
    equation = problem.equation(REFERENCE_EQUATION[problem_name] if name == RECOMMENDED else name)
    if problem_name in SHIPPED:
        domain = _ready_model(problem_name, RECOMMENDED).domain
    else:
        domain = Domain(dict(problem.tested_ranges))
    standing = "not fitted to tests" if problem_name in SHIPPED else "unvalidated for want of tests"
    card = Card(f"the published equation of {equation.title}, {standing}")
    return Model(problem, equation.name, EquationPredictor(problem, equation), None, domain, card)


def _how_to_train(problem: str, name: str) -> str:
    target = " --target NAME" if problem == "custom" else ""
    model = "" if name == RECOMMENDED else f" --model {name}"
    message = (
        f"no {name} model ships for {problem}: fit one to your tests with "
        f"`frpbond train {problem} tests.csv{target}{model} -o model.json`, then pass `--model model.json`"
    )
    if problem == "durability":
        message += ". `frpbond calibrate` then adapts it to your coupled-exposure tests"
    return message
