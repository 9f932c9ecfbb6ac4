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
