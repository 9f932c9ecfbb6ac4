import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frpbond.problems import get_problem
from frpbond.problems.generated import damage, durability_tables

ROOT = Path(__file__).parents[2]


def salted_and_cycled(columns):
    salt = columns["chloride_concentration"] + columns["sulfate_concentration"]
    return (salt > 0) & (columns["drying_time"] > 0)


@settings(max_examples=8)
@given(st.integers(0, 2**32))
def test_the_tables_have_the_papers_shape_and_a_label(seed):
    single, coupled = durability_tables(seed)
    for table, rows, series in ((single, 436, 22), (coupled, 65, 2)):
        assert np.shape(list(table.columns.values())) == (19 + 1, rows)
        assert (len(table.series), len(set(table.series))) == (rows, series)
        assert not get_problem("durability").faulty_rows(table.columns).any()
        assert "generated" in table.label
    assert not salted_and_cycled(single.columns).any()
    assert salted_and_cycled(coupled.columns).mean() > 0.7


def test_the_seed_decides_the_tables():
    first, again, other = (durability_tables(seed)[0].columns["Pu"] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_coupled_damage_exceeds_the_sum_of_its_parts():
    factors = dict.fromkeys(durability_tables()[0].columns, 0.0) | {"cycles": 90.0}
    salt, cycling = {"sulfate_concentration": 5.0}, {"drying_time": 4.0}
    assert damage(factors | salt | cycling) > 1.2 * (damage(factors | salt) + damage(factors | cycling)) > 0
    assert damage(factors | salt | cycling | {"cycles": 0.0}) == pytest.approx(0)


def test_the_example_files_are_what_the_script_writes(tmp_path):
    runpy.run_path(str(ROOT / "scripts" / "make_examples.py"))["main"](tmp_path)
    written, kept = (
        {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.csv")}
        for folder in (tmp_path, ROOT / "data" / "examples")
    )
    assert len(written) == 6 and written == kept
