import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

HEADER, JOINT = "name,bc,fc,bf,Ef,tf,Lf,Pu", "150,35,50,230,0.167,200"


def replicates(*rows):
    return "\n".join([HEADER, *(f"{name},{JOINT},{load}" for name, load in rows)])


def kept(read, text, **options):
    return read(text, with_target=True, skip_bad_rows=True, **options).rows.tolist()


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("平均", 12.47),
        ("Moyenne", 12.5),
        ("", 12.467),
        ("Σ", 37.4),
        ("Écart", 0.81),
        ("Größte", 13.4),
        ("A-4", 37.4),
    ],
)
def test_a_statistic_in_any_language(read, name, load):
    text = replicates(("A-1", 12.1), ("A-2", 13.4), ("A-3", 11.9), (name, load), ("B-1", 14))
    assert kept(read, text) == [2, 3, 4, 6]
    assert kept(read, text, keep_rows=[5]) == [2, 3, 4, 5, 6]


def test_a_test_that_happens_to_be_the_mean(read):
    assert kept(read, replicates(("A1", 12), ("A2", 13), ("A3", 12.5), ("B1", 12.5))) == [2, 3, 4, 5]
    assert kept(read, replicates(("A1", 12), ("A2", 13), ("retest", 14.1))) == [2, 3, 4]
    assert kept(read, replicates(("W-1", 12), ("W-2", 13), ("W-3.1", 12.5))) == [2, 3, 4]
    assert kept(read, replicates(("A1", 12), ("A2", 13), ("retest", 12.52))) == [2, 3, 4]


def test_a_rounded_mean_in_another_unit(read):
    text = replicates(("Beam 1", 2.7), ("Beam 2", 3.0), ("Beam 3", 2.8), ("Snitt 1", 2.83))
    assert kept(read, text.replace("Pu", "Pu (kip)")) == [2, 3, 4]


def test_an_unrounded_mean_needs_no_name(read):
    assert kept(read, replicates(("", 12.1), ("", 13.4), ("", 11.9), ("", 37.4 / 3))) == [2, 3, 4]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sizes=st.lists(st.integers(2, 45), min_size=1, max_size=4), seed=st.integers(0, 99))
def test_the_mean_of_each_group_and_of_all(read, sizes, seed):
    rng, lines, tests, rows = np.random.default_rng(seed), [HEADER], [], []
    for size in sizes:
        group = rng.uniform(
            [150, 20, 30, 80, 0.1, 60, 5], [300, 60, 100, 240, 1.4, 300, 40], (size, 7)
        ).round(2)
        for test in group:
            lines.append(f"S{len(lines)}," + ",".join(map(str, test)))
            rows.append(len(lines))
        lines.append("Media," + ",".join(f"{x:.4g}" for x in group.mean(axis=0)))
        tests.append(group)
    lines.append("Tutti," + ",".join(f"{x:.4g}" for x in np.vstack(tests).mean(axis=0)))
    assert kept(read, "\n".join(lines)) == rows
