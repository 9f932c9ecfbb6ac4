import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from frpbond import InputError
from frpbond.arrays import take
from frpbond.problems import get_problem
from frpbond.tables.specimens import read_specimens
from frpbond.workflows.recipes import Recipe
from frpbond.workflows.study import (
    Results,
    Study,
    local_pool,
    open_study,
    recipe_grid,
    run_study,
    study_tests,
)
from frpbond.workflows.study.tasks import run_tasks


@pytest.fixture(scope="module")
def plan(sheet_tests):
    def make(columns=sheet_tests.columns, models=("elm", "m5"), grid=None, **options):
        recipes = recipe_grid(models, grid or {"hidden": [3, 5]})
        return Study.plan(
            get_problem("sheet"), columns, sheet_tests.series, recipes, **{"repeats": 4} | options
        )

    return make


@pytest.fixture(scope="module")
def expected(plan):
    return run_study(plan()).runs


def test_series_stay_whole_unless_the_split_is_random(plan, sheet_tests):
    for repeat in range(4):
        training, test = (set(sheet_tests.series[rows]) for rows in plan().fold(repeat))
        assert not training & test
    training, test = plan(split="random").fold(0)
    assert (len(training), len(test)) == (28, 12)
    assert "flatters" in plan(split="random").protocol


def test_a_run_scores_the_tests_that_it_did_not_see(plan, sheet_tests):
    study = plan(models=["chen-teng", "elm"])
    training, test = study.fold(2)
    published = study.problem.evaluate(study.problem.equation("chen-teng"), study.columns).value
    ratio = sheet_tests.columns["Pu"] / published
    by_hand = 100 * np.mean(np.abs(np.exp(np.log(ratio[training]).mean()) / ratio[test] - 1))
    assert study.run(0, 2)["test"]["mape"] == pytest.approx(by_hand)
    by_hand = 100 * np.mean(np.abs(np.exp(np.log(ratio[training]).mean()) / ratio[training] - 1))
    assert study.run(0, 2)["train"]["mape"] == pytest.approx(by_hand)


def test_the_statistics_by_hand():
    runs = {(0, repeat): {"test": {"mae": float(repeat)}} for repeat in range(21)}
    found = Results({"models": [{}], "repeats": 21}, runs).statistics("mae")
    expected = {"mean": 10, "sd": (21 * 22 / 12) ** 0.5, "median": 10, "p5": 1, "p95": 19}
    assert {name: values[0] for name, values in found.items()} == pytest.approx(expected)


def test_any_executor_gives_the_same_results(plan, expected):
    with ThreadPoolExecutor(3) as threads:
        assert run_study(plan(), threads).runs == expected
    with local_pool(2) as processes:
        assert processes.submit(os.getenv, "MKL_NUM_THREADS").result() == "1"
        assert run_study(plan(), processes).runs == expected


def test_an_interrupted_study_resumes_with_nothing_lost_or_repeated(plan, expected, tmp_path):
    file, seen = tmp_path / "study.jsonl", []

    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_study(plan(), file=file, progress=interrupt)
    assert len(open_study(file).runs) == 5
    with file.open("a") as torn:
        torn.write('{"model": 2, "rep')
    assert run_study(plan(), file=file, progress=lambda done, total: seen.append(done)).runs == expected
    assert seen == list(range(6, 13))
    assert len(file.read_text().splitlines()) == 13


def test_other_data_or_settings_are_refused_and_the_file_is_kept(plan, sheet_tests, tmp_path):
    run_study(plan(), file=(file := tmp_path / "study.jsonl"))
    content, other = file.read_bytes(), sheet_tests.columns | {"Pu": sheet_tests.columns["Pu"] + 0.01}
    for study, named in [
        (plan(other), "data"),
        (plan(grid={"hidden": [3]}), "models"),
        (plan(repeats=5), "repeats"),
    ]:
        with pytest.raises(InputError, match=f"other {named}"):
            run_study(study, file=file)
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda lines: ["a,b\n", "1,2\n"], "not a frpbond study"),
        (lambda lines: [lines[0].replace('"version": 2', '"version": 3')], "upgrade"),
        (lambda lines: [*lines[:2], "nonsense\n", *lines[2:]], "line 3"),
        (lambda lines: [lines[0], lines[1].replace('"model": 0', '"model": 7')], "line 2"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_kept(plan, tmp_path, damage, named):
    run_study(plan(repeats=1), file=(file := tmp_path / "study.jsonl"))
    file.write_text(content := "".join(damage(file.read_text().splitlines(keepends=True))))
    with pytest.raises(InputError, match=named):
        run_study(plan(repeats=1), file=file)
    assert file.read_text() == content


def test_a_model_that_fails_is_reported_and_ranked_last(plan):
    results = run_study(plan(models=["elm"], grid={"hidden": [0, 3]}))
    assert results.ranking() == [1, 0]
    assert len(results.failures()[0]) == 4
    with pytest.raises(InputError, match="every run failed"):
        run_study(plan(models=["elm"], grid={"hidden": [0]}))


def test_stacks_do_not_depend_on_where_a_study_stopped(plan, tmp_path):
    study, file = (
        plan(models=["backprop", "elm"], grid={"hidden": [2], "epochs": [20]}, repeats=12),
        tmp_path / "s",
    )
    assert [len(splits) for models, splits in study.batches() if models == [0]] == [10, 2]
    whole = run_study(study, file=file).runs
    assert whole[0, 7]["test"] == pytest.approx(study.run(0, 7)["test"], rel=1e-3)
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:4]))
    assert run_study(study, file=file).runs == whole
    assert len(file.read_text().splitlines()) == 25


def test_each_run_is_the_fit_of_its_own_split_and_seed(plan, expected, sheet_tests):
    study = plan()
    training, test = study.fold(3)
    recipe = Recipe("elm", {"hidden": 5}, np.random.SeedSequence([0, 3]).generate_state(2)[1])
    fitted = recipe.fit(study.problem, take(study.columns, training), sheet_tests.series[training])
    errors = fitted.median(take(study.columns, test)) / study.columns["Pu"][test] - 1
    assert expected[1, 3]["test"]["mape"] == pytest.approx(100 * np.abs(errors).mean())


def test_one_call_plans_runs_and_shows_a_study(sheet_tests, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = study_tests(sheet_tests, model=["elm", "m5"], grid={"hidden": range(3, 6, 2)}, repeats=4)
    assert results.runs == expected
    assert list(tmp_path.iterdir()) == []
    means = results.scores("mape").mean(axis=1)
    assert repr(results).endswith(
        f"{results.labels()[means.argmin()]}, with a mean test mape of {means.min():.3g}>"
    )
    assert results.to_frame()["mape_mean"].tolist() == pytest.approx(means)
    assert "elm (hidden=5)" in results._repr_html_()
    assert results.plot("study.svg", width=100).get_figwidth() == pytest.approx(100 / 25.4)
    assert "<svg" in Path("study.svg").read_text()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"grid": {"hidden": 5}}, "list of values"),
        ({"grid": {"hidden": range(10**12)}}, "limit"),
        ({"grid": {"hidden": [5]}, "settings": {"hidden": 3}}, "give it once"),
        ({"metric": "accuracy"}, "choose from"),
        ({"seed": -1}, "seed"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "workers=N"),
    ],
)
def test_bad_keywords_are_refused(sheet_tests, options, named):
    with pytest.raises(InputError, match=named):
        study_tests(sheet_tests, model="elm", **options)


def test_other_tasks_resume_too(tmp_path):
    file, called = tmp_path / "tasks.jsonl", []

    def square(number):
        called.append(number)
        return [number**2]

    run_tasks(square, [(2,)], file=file, settings={"size": (1, 2)})
    assert run_tasks(square, [(3,), (2,)], file=file, settings={"size": (1, 2)}) == {(3,): [9], (2,): [4]}
    assert called == [2, 3]
    with pytest.raises(InputError, match="other size"):
        run_tasks(square, [(2,)], file=file, settings={"size": 5})


FORMAT_1 = Path(__file__).parent.parent / "saved" / "format1" / "study.jsonl"


def test_a_format_1_study_file_still_opens():
    results = open_study(FORMAT_1)
    assert results.labels() == ["elm (hidden=3)", "elm (hidden=5)"]
    assert results.recipes[0].alone
    assert results.scores("mape")[0, 0] == json.loads(FORMAT_1.read_text().splitlines()[1])["test"]["mape"]
    assert np.isfinite(results.scores()).sum() == 4


@pytest.mark.parametrize("more", ["--study-file study-0123abcd.jsonl", "", "--set base=none"])
def test_a_format_1_study_resumes_with_its_old_meaning(command, examples, more):
    lines, file = FORMAT_1.read_text().splitlines(keepends=True), Path("study-0123abcd.jsonl")
    file.write_text("".join(lines[:2]))
    command(
        f"study sheet {examples}/sheet_tests.csv --model elm --grid hidden=3,5 --repeats 2 --workers 1 {more}"
    )
    assert list(Path().iterdir()) == [file]
    assert file.read_text().startswith("".join(lines[:2]))
    np.testing.assert_allclose(open_study(file).scores(), open_study(FORMAT_1).scores(), rtol=1e-6)


def begun_in_format_1(study, file, without=()):
    settings = replace(study, columns={n: x for n, x in study.columns.items() if n not in without}).settings()
    del settings["formulas"]
    file.write_text(json.dumps({"format": "frpbond-study", "version": 1, "study": settings}) + "\n")
    return file


def test_format_1_meant_the_first_version_of_each_formula(plan, sheet_tests, tmp_path):
    sheet, columns = get_problem("sheet"), sheet_tests.columns | {"ft": np.linspace(1.5, 3, 40)}
    revised = next(equation.name for equation in sheet.equations if equation.version > 1)
    study = Study.plan(sheet, columns, sheet_tests.series, [Recipe(), Recipe(revised)], repeats=1)
    first = replace(sheet, forms=sheet.forms[:1], equations=(sheet.equation(revised).at_version(1),))
    runs = run_study(study, file=begun_in_format_1(study, tmp_path / "old.jsonl")).runs
    assert runs == run_study(replace(study, problem=first), file=tmp_path / "new.jsonl").runs
    assert runs[0, 0] != run_study(study).runs[0, 0]
    with pytest.raises(InputError, match="other formulas"):
        run_study(study, file=tmp_path / "new.jsonl")


def test_format_1_meant_the_textbook_methods_alone(plan, tmp_path):
    study = plan(models=["m5"], grid={"min_leaf": [2]})
    results = run_study(study, file=begun_in_format_1(study, tmp_path / "study.jsonl"))
    textbook = plan(models=["m5"], grid={"base": ["none"], "ridge": [0], "bounded": [False]})
    assert results.runs == run_study(textbook).runs != run_study(study).runs
    assert "format 1" in results.notes[0]


def test_a_format_1_model_that_no_longer_exists_is_not_resumed(examples, tmp_path):
    masonry = get_problem("masonry")
    tests = read_specimens(examples / "masonry_tests.csv", masonry, with_target=True)
    study = Study.plan(masonry, tests.columns, tests.series, [Recipe()], repeats=2)
    later = [quantity.name for quantity in masonry.inputs[6:]]
    with pytest.raises(InputError, match="was another model for masonry"):
        run_study(study, file=begun_in_format_1(study, tmp_path / "study.jsonl", without=later))
