"""Finding a model by name: the shipped ones, the published equations, or a user's file."""

from functools import cache
from pathlib import Path

from frpbond.equations.scores import score
from frpbond.errors import InputError, option
from frpbond.models import storage
from frpbond.models.card import Card
from frpbond.models.domain import Domain
from frpbond.models.model import Model
from frpbond.models.predictors.learned import ESTIMATORS
from frpbond.models.predictors.protocol import RECOMMENDED
from frpbond.models.predictors.published import EquationPredictor
from frpbond.problems import PROBLEMS, get_problem
from frpbond.problems.problem import Problem

# Fitted to the literature databases by scripts/build_models.py.
SHIPPED_FOLDER = Path(__file__).with_name("shipped")
LABORATORIES = "laboratories"  # beside each problem's models: what a calibration starts from


def shipped_path(problem: str, name: str) -> Path:
    return SHIPPED_FOLDER / f"{problem}-{name}.json"


def load(source: str | Path, model: str | None = None) -> Model:
    """The model in a file, or a shipped one named as `problem` or `problem/model`. `model` may follow a bare problem.

    >>> load("sheet/chen-teng")
    <Model 'chen-teng' for sheet>
    """
    problem, _, name = str(source).partition("/")
    if problem in PROBLEMS and not Path(source).is_file() and not (name and model):
        return find_model(problem, name or model or RECOMMENDED)
    if model:
        raise InputError(
            f"{source} already names a model: leave out {option('--model', 'model')}, or give a problem before it"
        )
    if not Path(source).exists():
        raise InputError(f"there is no model file {source}: name one, or a problem ({', '.join(PROBLEMS)})")
    return Model.read(source)


def find_model(problem: str, model: str | Path | Model = RECOMMENDED) -> Model:
    """The model that a name or a file stands for, if it was made for this problem."""
    known = get_problem(problem)
    ready = ready_names(known)
    if isinstance(model, str) and model in ready:
        return _ready_model(known, model)
    if model == RECOMMENDED or (model in ESTIMATORS and not Path(str(model)).is_file()):
        flags = " --target NAME" * known.from_table + f" --model {model}" * (model != RECOMMENDED)
        training = option(f"frpbond train {problem} tests.csv{flags} -o model.json", "frpbond.train")
        raise InputError(
            f"no {model} model ships for {problem}: fit one to your tests with `{training}`, "
            f"then pass `{option('--model model.json', 'model=')}`"
        )
    if not isinstance(model, Model) and not Path(model).exists():
        names = ", ".join(ready) or "none"
        raise InputError(
            f"there is no model or file {str(model)!r}; the models ready for {problem} are: {names}"
        )
    found = model if isinstance(model, Model) else Model.read(model)
    if found.problem.name != problem:
        raise InputError(
            f"{model} was made for {found.problem.name}, not {problem}: use it with that problem"
        )
    return found


def ready_names(problem: Problem) -> list[str]:
    """The models that predict without training."""
    fitted = problem.shipped or [RECOMMENDED] * bool(problem.reference)
    return [*fitted, *(equation.name for equation in problem.equations)]


@cache
def _ready_model(problem: Problem, name: str) -> Model:
    if name in problem.shipped:
        return Model.from_document(storage.read(shipped_path(problem.name, name)))
    predictor = EquationPredictor(
        problem, problem.equation(problem.reference if name == RECOMMENDED else name)
    )
    domain = (
        _ready_model(problem, RECOMMENDED).domain
        if problem.shipped
        else Domain(dict(problem.tested_ranges), tested=False)
    )
    if record := score(problem.name, predictor.equation):
        standing = f"which {record.below:.0%} of {record.tests:,} published tests fell below"
    else:
        standing = "which is unvalidated for want of tests"
    notes = tuple(filter(None, [predictor.equation.caution]))
    card = Card(f"the published equation of {predictor.method}, {standing}", notes=notes)
    return Model(problem, predictor.equation.name, predictor, None, domain, card)
