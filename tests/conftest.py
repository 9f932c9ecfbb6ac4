import os
from pathlib import Path

# The matrices here are small, and the tests run on all cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

if "FRPBOND_DATA" in os.environ:  # tests change folder
    os.environ["FRPBOND_DATA"] = str(Path(os.environ["FRPBOND_DATA"]).resolve())


@pytest.fixture(scope="session")
def databases():
    """Skips the test where the literature databases are absent."""
    from frpbond.tables.databases import DATABASES

    if not all(database.present for database in DATABASES.values()):
        pytest.skip("needs the literature databases: run `frpbond data fetch`, or set FRPBOND_DATA")


@pytest.fixture(scope="session")
def examples():
    """The folder of generated example tables."""
    return Path(__file__).resolve().parent.parent / "data" / "examples"


@pytest.fixture(scope="session")
def sheet_tests(examples):
    """40 generated tests in 4 series."""
    from frpbond.problems import get_problem
    from frpbond.tables.specimens import read_specimens

    return read_specimens(examples / "sheet_tests.csv", get_problem("sheet"), with_target=True)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `frpbond` here, in an empty folder. Returns its standard output, or its message if `status` is not 0."""
    from frpbond.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(words, *more, status=0):
        returned = main([*words.split(), *map(str, more)])
        output, errors = capsys.readouterr()
        assert returned == status, errors
        return errors if status else output

    return run
