"""What is not used is asked about where it could change the result, and only there."""

import numpy as np
import pytest

SHEET, JOINT = "bc,fc,bf,Ef,tf,Lf", "150,35,50,230,0.167,200"
SHEAR, BEAM = "bw,d,a/d,fc,rho_f,Ef", "200,250,3,40,0.012,50"
BAR, PULLOUT = "db,fc,Ef,l/db", "12,40,50,5"
TABLES = {"sheet": (SHEET, JOINT, "Pu"), "shear": (SHEAR, BEAM, "V"), "bar": (BAR, PULLOUT, "tau")}


def with_column(problem, title, cells):
    header, row, target = TABLES[problem]
    return "\n".join(
        [f"{header},{target},{title}", *(f"{row},{20 + i % 3},{x}" for i, x in enumerate(cells))]
    )


@pytest.mark.parametrize(
    ("problem", "title", "cells"),
    [
        ("shear", "Bügel", [0.4, 0.7]),
        ("shear", "", [100, 100]),
        ("shear", "Link pitch (mm)", [125, 150]),
        ("shear", "Stirrups", ["8@100", "none"]),
        ("shear", "links", [""] * 1500 + [0.4]),
        ("bar", "Überdeckung", [30, 45]),
        ("sheet", "Brazilian (MPa)", [3.1, 2.8]),
    ],
)
def test_a_column_beside_a_missing_optional_input(read, refusal, problem, title, cells):
    text = with_column(problem, title, cells)
    message = refusal(text, problem, with_target=True)
    assert "nothing reads column " in message
    assert title in message
    tests = read(text, problem, with_target=True, ignore_unused=True)
    assert [column.title for column in tests.reading.unused_columns] == [title]
    assert len(read(text, problem).rows) == len(cells)  # predicting fits and scores nothing


@pytest.mark.parametrize("problem", TABLES)
@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Probekörper", ["A1", "B7"]),
        ("Specimen", [101, 205]),
        ("lfd", [1, 2, 3, 4, 5, 6]),
        ("Batch", [1, 2]),
        ("Cast on", ["2024-05-02", "2024-05-09"]),
        ("Year", [2019, 2024]),
        ("Notes", ["slipped", ""]),
        ("Failure mode", ["pullout", "pullout"]),
        ("Mode of failure", [1, 2]),
        ("test/predicted", [1.1, 0.9]),
        ("Code value (kN)", [17.5, 18]),
        ("Age (d)", [28, 7]),
        ("Empty", ["", "-"]),
    ],
)
def test_harmless_columns_need_no_flag(read, problem, title, cells):
    tests = read(with_column(problem, title, cells), problem, with_target=True)
    assert [column.title for column in tests.reading.unused_columns] == [title]


@pytest.mark.parametrize("units", ["si", "us"])
@pytest.mark.parametrize("problem", TABLES)
def test_earlier_results_need_no_flag(command, read, saved, tmp_path, problem, units):
    source = saved(with_column(problem, "name", "AB"))
    command(f"predict {problem} --details --units {units} -o once.csv", source)
    command(f"predict {problem} once.csv -o twice.csv")
    assert len(read(tmp_path / "twice.csv", problem, with_target=True).rows) == 2


def test_a_column_that_is_calculated_from_the_inputs_is_harmless(read, refusal):
    rng = np.random.default_rng(0)
    rows = zip(rng.integers(150, 400, 30), rng.integers(200, 500, 30), rng.uniform(0.9, 1.1, 30), strict=True)
    rows = [(f"{bw},{d},3,40,0.012,50,{bw * d / 1000},{bw / d:.3f}", noise) for bw, d, noise in rows]
    header = f"{SHEAR},V,aspect\n"
    tests = read(header + "\n".join(row for row, _ in rows), "shear", with_target=True)
    assert tests.reading.unused_columns[0].reason == "calculated from other columns"
    noisy = (f"{row.rpartition(',')[0]},{noise:.3f}" for row, noise in rows)
    assert "'aspect'" in refusal(header + "\n".join(noisy), "shear", with_target=True)


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Plies", [2, 2]),
        ("No. of layers", [1, 3]),
        ("n", [1, 3]),
        ("Lagen", [1, 3]),
        ("layers", ["one", "two"]),
    ],
)
def test_a_count_beside_a_thickness(read, refusal, title, cells):
    text = with_column("sheet", title, cells)
    assert "--column t_ply=E" in refusal(text)
    assert read(text, columns={"plies": "none"}).columns["tf"].tolist() == [0.167, 0.167]


def test_plies_that_leave_no_doubt(read):
    assert read(with_column("sheet", "plies", [1, 1])).columns["tf"].tolist() == [0.167] * 2
    text = with_column("sheet", "Layers", [1, 2]).replace("tf", "Thickness of FRP per layer")
    assert read(text).columns["tf"].tolist() == [0.167, 0.334]
    assert read(f"{SHEET},plies,t_ply\n{JOINT},2,0.0835").columns["tf"] == [0.167]


@pytest.mark.parametrize(
    ("old", "new", "flag"),
    [
        ("fc", "fc (cube)", "fcu=B"),
        ("fc", "Characteristic value (fc)", "fck=B"),
        ("tf", "Sheet ply thickness", "t_ply=E"),
        ("tf", "tf (per ply)", "t_ply=E"),
        ("bc", "Strengths are from 150 mm cubes\nbc", "fcu=B"),
        ("bc", ",Cube,,,,\nbc", "fcu=B"),
    ],
)
def test_another_measure_is_never_taken_for_the_input(refusal, old, new, flag):
    assert f"--column {flag}" in refusal(f"{SHEET.replace(old, new)}\n{JOINT}")


def test_a_cube_strength_cannot_be_named_as_fc(read, refusal):
    text = f"{SHEET.replace('fc', 'Cube strength')}\n{JOINT}"
    assert "is not fc" in refusal(text, columns={"fc": "B"})
    assert read(text).columns["fc"] == [28]
    assert read(text).reading.derived == (("fc", "0.8 fcu"),)


@pytest.mark.parametrize(
    ("before", "after", "unit"),
    [
        ("All dimensions in inches\nProject X\n\n", "", "in"),
        ("Lengths: cm\n\n", "", "cm"),
        ("Abmessungen [in]\n\n", "", "in"),
        ("", "Note: all lengths in cm\n", "cm"),
    ],
)
def test_a_unit_outside_the_header(read, refusal, before, after, unit):
    text = f"{before}{SHEET}\n15,35,5,230,0.12,20\n{after}"
    assert f"--column 'Lf=F ({unit})'" in refusal(text, skip_bad_rows=True)
    assert read(text, skip_bad_rows=True, ignore_unused=True).columns["Lf"] == [20]


def test_words_and_units_that_change_nothing(read):
    assert len(
        read(f"Tests in May by M. Smith in Lab C; strengths in MPa, sizes in mm\n{SHEET}\n{JOINT}").rows
    )


def test_a_merged_unit_that_was_saved_as_text(refusal):
    assert "'bf=F (cm)'" in refusal("fc,Ef,tf,bc,Lf,bf\nMPa,GPa,mm,mm,cm,\n40,240,0.167,200,20,10\n")


@pytest.mark.parametrize(
    "second", ["bc,fc,Lf,Ef,tf,bf", "bc,fc (psi),bf,Ef,tf,Lf", "mm,kgf/cm2,mm,GPa,mm,mm"]
)
def test_a_second_header_that_differs_is_never_skipped(read, refusal, second):
    text = f"{SHEET}\n{JOINT}\n\n{second}\n{JOINT}\n"
    assert "row 4 starts another table" in refusal(text, skip_bad_rows=True, ignore_unused=True)
    assert read(text.replace(second, SHEET), skip_bad_rows=True).rows.tolist() == [2, 5]


def test_a_fault_of_a_whole_column_is_not_skipped(refusal):
    text = f"{SHEAR},rho_v,Ev,fv\n" + f"{BEAM},0,0,0\n" * 5 + f"{BEAM},0.004,50000,700\n" * 2
    assert refusal(text, "shear", skip_bad_rows=True).endswith("--column 'Ev=H (MPa)'")
    assert refusal(with_column("bar", "surface", [1, 2]), "bar").endswith("--column surface=none")


def test_a_longer_table_beside_leaves_no_bad_rows(read):
    specimens = read(f"{SHEET},,fc,Lf\n{JOINT},,30,100\n,,,,,,,40,300\n")
    assert specimens.columns["fc"] == [35]
    assert specimens.reading.unused_rows == (("3", "another table"),)


SHEETS = ["150,35.2,50,230,0.167,150,11.2", "150,41,75,230,0.167,200,17.9", "200,28.4,100,230,0.167,120,19.4"]


@pytest.mark.parametrize(
    ("title", "cells", "remedy"),
    [
        ("Lagen", ["1", "2", "3"], "plies"),
        ("FRP config", ["1 layer", "2 layers", "2 layers"], "plies"),
        ("fc type", ["cube", "cylinder", "cube"], "fcu"),
        ("Measured in", ["cm", "mm", "mm"], "(cm)"),
        ("Scale", ["centimetres", "", ""], "(cm)"),
    ],
)
def test_what_an_unused_column_says_is_asked_about(refusal, title, cells, remedy):
    rows = (f"{row},{cell}\n" for row, cell in zip(SHEETS, cells, strict=True))
    assert remedy in refusal(f"bc,fc,bf,Ef,tf,Lf,Pu,{title}\n{''.join(rows)}")


def test_a_column_of_an_absent_inputs_words_is_asked_about(refusal):
    assert "is this position" in refusal(with_column("bar", "Cast", ["top", "bottom"]), "bar")


def test_an_exact_mean_of_unlike_tests_is_no_test(refusal):
    rows = [*SHEETS, "150,33.1,60,230,0.167,250,14.1", "200,45.3,80,230,0.167,180,20.2"]
    text = "\n".join(["bc,fc,bf,Ef,tf,Lf,Pu", *rows, "170,36.6,73,230,0.167,180,16.56"])
    assert "row 7" in refusal(text, with_target=True)
