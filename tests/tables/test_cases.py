"""The files in cases/, each through the command that once misread or refused it."""

import json
import shutil
from pathlib import Path

import pytest

import frpbond

PLAIN_BEAM = "--bw 200 --d 250 --a_d 3 --fc 40 --rho_f 0.012 --Ef 50"
JOINT = "--bc 150 --fc 35 --bf 50 --Ef 230 --tf 0.167 --Lf 200"


@pytest.fixture
def run(command, tmp_path):
    shutil.copytree(Path(__file__).parent / "cases", tmp_path, dirs_exist_ok=True)
    return command


@pytest.fixture
def predicted(run):
    return lambda words, *more: json.loads(run(f"predict {words}", *more, "--json"))["predicted"]


@pytest.fixture
def scored(run):
    """The row of `recommended` in a comparison."""

    def scored(words, *more):
        methods = json.loads(run(f"compare {words}", *more, "--json", "--methods", "recommended"))["methods"]
        return next(row for row in methods if row["method"] == "recommended")

    return scored


@pytest.fixture
def custom(run):
    def custom(words, *more):
        run(f"train custom --folds 3 -o model.json {words}", *more)
        return frpbond.load("model.json")

    return custom


def inputs(model):
    return [quantity.name for quantity in model.problem.inputs]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("predict sheet plies.csv", ["'Number of plies'", "--column t_ply=F", "--column plies=none"]),
        ("predict sheet cube_and_ply.csv", ["'Cube strength (fc)'", "--column fcu=B", "per ply", "--plies"]),
        ("compare shear stirrup_titles.csv", ["'Transverse reinforcement ratio (%)'", "--column rho_v=G"]),
        ("calibrate shear stirrup_area.csv -o m.json", ["rho_v is 0.004", "--Ev VALUE", "--fv VALUE"]),
        ("compare bar cover_title.csv", ["'Cmin/db'", "--column c_db=E", "--ignore-unused"]),
        ("predict sheet title_unit.csv", ["Moduli in Msi", "--column 'Ef=D (Msi)'"]),
        ("predict sheet two_blocks.csv --skip-bad-rows", ["row 7 starts another table", "'cm'"]),
        ("predict sheet footnote.xlsx", ["1 bad row", "row 3, column G 'Lf'", "superscript"]),
        ("predict bar unsaved_formula.xlsx", ["1 bad row", "row 3, column E", "open the workbook"]),
        ("calibrate sheet total_row.csv -o m.json", ["1 bad row", "row 4", "the sum of 2 rows"]),
        ("calibrate sheet summary_rows.csv -o m.json", ["3 bad rows", "row 6", "the mean of 2 rows"]),
        ("calibrate sheet hidden_row.xlsx -o m.json", ["row 5", "--hidden-rows skip"]),
        ("train custom target_leak.csv --target tau -o m.json", ["'code' and 'tau / code'", "code=none"]),
        ("compare bar no_modulus.csv", ["no column for Ef", "--Ef VALUE"]),
    ],
)
def test_it_stops_and_names_the_remedy(run, words, named):
    message = run(words, status=2)
    assert [part for part in named if part not in message] == []


@pytest.mark.parametrize(
    ("words", "more", "loads"),
    [
        ("sheet plies.csv --column t_ply=F", [], [11.69, 18.10]),
        ("sheet plies.csv --column plies=none", [], [11.69, 11.69]),
        ("sheet title_unit.csv --column", ["Ef=D (Msi)"], [12.79]),
        ("sheet units_above_gap.csv", [], [12.84]),
        ("sheet merged_unit.xlsx", [], [24.07]),
    ],
)
def test_predictions(predicted, words, more, loads):
    assert predicted(words, *more) == pytest.approx(loads, abs=0.006)


def test_cube_and_ply(predicted):
    (settled,) = predicted("sheet cube_and_ply.csv --column fcu=B --column t_ply=E --plies 2")
    assert settled == pytest.approx(predicted("sheet --bc 200 --fc 40 --bf 100 --Ef 240 --tf 0.334 --Lf 150"))


def test_stirrups_and_cover_under_other_titles(scored):
    assert scored("shear stirrup_titles.csv --column rho_v=G")["mean_ratio"] == pytest.approx(1.11, abs=0.006)
    assert scored("bar cover_title.csv --column c_db=E")["mean_ratio"] == pytest.approx(0.98, abs=0.006)


def test_stirrups_from_their_area_do_not_strengthen_a_plain_beam(run, predicted):
    run("calibrate shear stirrup_area.csv --Ev 50 --fv 700 -o lab.json")
    assert predicted(f"shear {PLAIN_BEAM} --model lab.json") == pytest.approx(42.7, rel=0.05)


@pytest.mark.parametrize("name", ["total_row.csv", "summary_rows.csv"])
def test_summaries_are_no_tests(run, predicted, name):
    run(f"calibrate sheet {name} --skip-bad-rows -o lab.json")
    assert predicted(f"sheet {JOINT} --model lab.json") == pytest.approx(12.60, abs=0.05)


def test_hidden_row(scored):
    assert [scored(f"sheet hidden_row.xlsx --hidden-rows {way}")["tests"] for way in ("skip", "keep")] == [
        3,
        4,
    ]


def test_second_sheet_is_named(run):
    with pytest.warns(UserWarning, match="but not sheet '2024', which has no column for Lf"):
        reading = frpbond.predict("sheet", "second_sheet.xlsx").reading
    assert reading.unused_sheets == (("2024", "no column for Lf"),)


def test_the_same_tests_in_another_order_change_nothing(run, predicted):
    run("calibrate sheet three_tests.csv -o once.json")
    run("calibrate sheet three_tests_reversed.csv --model once.json -o twice.json")
    assert predicted(f"sheet {JOINT} --model twice.json") == predicted(f"sheet {JOINT} --model once.json")


def test_a_positive_target_has_a_positive_fractile(custom):
    assert custom("positive_target.csv --target load").predict(depth=3).lower > 0


def test_a_row_counter_is_no_input(custom):
    assert inputs(custom("serial_number.csv --target bond")) == ["fc", "length"]


def test_a_leak_is_settled_by_its_flag(custom):
    assert inputs(custom("target_leak.csv --target tau --column", "tau / code=none")) == ["fc", "d", "code"]


def test_categories(custom):
    model = custom("category.csv --target bond")
    smooth, ribbed = model.predict(fc=40, surface=["smooth", "ribbed"]).predicted
    assert (smooth, ribbed) == pytest.approx((4.4, 14.3), rel=0.1)
    model = custom("category_zero.csv --target V")
    assert model.card.rows == 30
    assert model.predict(**{"fc": 44, "link type": 0}).predicted == pytest.approx(60, rel=0.05)


def test_dashes_are_absent_values(custom):
    model = custom("dashes.csv --target load")
    assert model.card.rows == 30
    assert model.predict(side=250, fc=30).predicted == pytest.approx(1594, rel=0.1)


def test_titles_that_differ_in_case(custom):
    assert inputs(custom("h_and_H.csv --target load --column h=none")) == ["H", "fc"]


def test_letters_read_like_titles(scored):
    letters = " ".join(
        f"--column {pair}" for pair in ["bc=B", "bf=C", "Lf=D", "Ef=E", "tf=F", "fc=G", "Pu=H"]
    )
    by_letter, by_title = scored(f"sheet units_only.csv {letters}"), scored("sheet plain_titles.csv")
    assert by_letter["tests"] == 3
    assert by_letter == by_title


def test_ordinary_files(run, read, scored):
    assert read(Path("side_table.csv"), "shear").columns["d"].tolist() == [240, 310, 330]
    assert scored("shear side_table.csv")["tests"] == 3
    assert scored("shear side_table.csv --column d=B --column bw=C") == scored("shear side_table.csv")
    assert read(Path("embedment_length.csv"), "bar").columns["l_db"].tolist() == [5, 10, 5]
    assert scored("bar no_modulus.csv --Ef 52") == scored("bar embedment_length.csv")


def test_a_column_in_the_wrong_unit_is_one_line(run, scored):
    (line,) = run("compare shear mpa_column.csv --skip-bad-rows", status=2).splitlines()
    assert line.endswith("If it is in MPa, add --column 'Ef=F (MPa)'")
    assert scored("shear mpa_column.csv --column", "Ef=F (MPa)")["tests"] == 10
