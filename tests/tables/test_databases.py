import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.problems import get_problem
from frpbond.tables.databases import DATABASES, data_folder, literature, load_database


@pytest.mark.parametrize(
    ("name", "tests", "series", "flags"),
    [
        ("sheet", 1539, 95, {"possible-repeat": 143, "unrounded-load": 73, "long-bond": 27}),
        ("aged", 291, 11, {"above-rupture": 43}),
        ("bar-pullout", 688, 31, {}),
        ("bar-beam", 162, 13, {"Ef-assumed": 162, "conditioned": 17}),
        ("bar", 850, 43, {"Ef-assumed": 162, "conditioned": 17, "in-both-databases": 9}),
        ("shear", 423, 65, {"possible-typo": 1, "possibly-flattened": 20, "possibly-calculated": 25}),
        ("flexure", 277, 59, {"rupture": 21, "moment-differs": 14, "layup-inferred": 147, "ffu-assumed": 1}),
    ],
)
def test_counts_of_tests_series_and_flags(databases, name, tests, series, flags):
    loaded = load_database(name)
    assert {len(values) for values in loaded.columns.values()} == {tests}
    assert list(dict.fromkeys(loaded.series)) == list(range(1, series + 1))
    assert {flag: raised.sum() for flag, raised in loaded.flags.items()} == flags


@pytest.mark.parametrize(
    ("name", "equation"), [("sheet", "chen-teng"), ("shear", "nehdi"), ("bar", "aci-440")]
)
def test_columns_and_units_agree_with_a_published_equation(databases, name, equation):
    problem, columns = get_problem(name), literature(name).columns
    ratios = (
        columns[problem.target.name]
        / problem.evaluate(problem.equation(equation).at_version(1), columns).value
    )
    assert 2 / 3 < np.nanmedian(ratios) < 3 / 2
    assert not problem.faulty_rows(columns).any()


def test_shear_series_never_split_a_section_or_a_bar(databases):
    tests = literature("shear")
    for name in ("d", "Ef"):
        pairs = list(zip(tests.columns["bw"], tests.columns[name], strict=True))
        assert len(set(zip(pairs, tests.series, strict=True))) == len(set(pairs))
    with_stirrups = tests.series[tests.columns["rho_v"] > 0]
    assert (len(with_stirrups), len(set(with_stirrups))) == (131, 18)


def test_a_study_in_both_bar_databases_is_one_series(databases):
    tests = literature("bar")
    (shared,) = set(tests.series[tests.flags["in-both-databases"]])
    assert set(tests.series[:688]) & set(tests.series[688:]) == {shared}


def test_an_absent_or_altered_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    with pytest.raises(InputError, match="frpbond data fetch"):
        load_database("shear")
    (tmp_path / "shear.xlsx").write_bytes(bytes(DATABASES["shear"].size))
    with pytest.raises(InputError, match="checksum"):
        load_database("shear")


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="choose from sheet"):
        load_database("sheets")
    with pytest.raises(InputError, match="no literature database for masonry"):
        literature("masonry")


def test_the_cache_is_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("FRPBOND_DATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert data_folder() == tmp_path / "frpbond"


def test_an_origin_is_pinned_to_its_commit_and_quoted():
    sheet = DATABASES["sheet"]
    assert f"/{sheet.commit}/Data%20%20for%20FRP" in sheet.origin


@pytest.mark.parametrize(
    ("name", "problem", "options", "count"),
    [
        ("sheet", "sheet", {}, 1539),
        ("aged", "durability", {"columns": {"cycles": "D (h)"}, "extra": ["EtEC", "TRH"]}, 291),
        ("shear", "shear", {"columns": {"Ef": "Efl (MPa)", "Ev": "Efw (MPa)"}}, 427),
        ("bar-pullout", "bar", {"sheet": "FRP_UHPC_Beam", "columns": {"series": "Paper", "fibre": "H"}}, 106),
        (
            "bar-beam",
            "bar",
            {
                "columns": {"db": "D", "cover": "E"},
                "where": {"Type of bar!": [0, 5, 10]},
                "given": {"Ef": 50},
                "ignore_unused": True,
            },
            162,
        ),
    ],
)
def test_a_workbook_as_it_stands_gives_the_cleaned_tests(databases, read, name, problem, options, count):
    tests, cleaned = read(DATABASES[name].path, problem, with_target=True, **options), load_database(name)
    assert len(tests.rows) == count
    for quantity in {"l_db", "c_db", "rho_v", "Ev", "tf", tests.problem.target.name} & set(cleaned.columns):
        assert set(tests.columns[quantity].round(9)) <= set(cleaned.columns[quantity].round(9))
