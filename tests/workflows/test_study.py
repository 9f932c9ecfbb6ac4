import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from frpbond import InputError
from frpbond.problems import get_problem
from frpbond.workflows.study import Study, dask_cluster, local_pool, open_study, recipe_grid, run_study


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
        (lambda lines: [lines[0].replace('"version": 1', '"version": 2')], "upgrade"),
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


def test_a_format_1_study_file_still_opens():
    file = Path(__file__).parent.parent / "saved" / "format1" / "study.jsonl"
    results = open_study(file)
    assert results.labels() == ["elm (hidden=3)", "elm (hidden=5)"]
    assert results.scores("mape")[0, 0] == json.loads(file.read_text().splitlines()[1])["test"]["mape"]
    assert np.isfinite(results.scores()).sum() == 4


def test_a_dask_cluster_survives_a_worker_that_dies(plan):
    from distributed import LocalCluster

    study = plan(repeats=12)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        dask_cluster(cluster.scheduler_address) as executor,
    ):
        victim = next(iter(cluster.workers.values())).process.process

        def kill(done, total):
            if done == 3:
                victim.kill()

        assert run_study(study, executor, progress=kill).runs == run_study(study).runs
        assert victim.exitcode == -9
