import pytest

SHEET = {"bc": 200, "fc": 40, "bf": 100, "Ef": 240, "tf": 0.2, "Lf": 150}
SHEAR = {"bw": 200, "d": 300, "a_d": 3, "fc": 40, "rho_f": 0.01, "Ef": 50}
BAR = {"db": 12, "fc": 40, "Ef": 50, "l_db": 5}
BASES = {"sheet": SHEET, "shear": SHEAR, "bar": BAR}


def table(problem="sheet", without=None, **more):
    cells = {name: value for name, value in BASES[problem].items() if name != without} | more
    return "\t".join(cells) + "\n" + "\t".join(map(str, cells.values())) + "\n"


@pytest.mark.parametrize(
    ("problem", "name", "title", "cell", "value"),
    [
        ("sheet", "fc", "f'c", 40, 40),
        ("sheet", "fc", "f’c (N/mm²)", 40, 40),
        ("sheet", "fc", "fc（MPa）", 40, 40),
        ("sheet", "fc", r"$f_{c}^{\prime}$ (MPa)", 40, 40),
        ("sheet", "fc", "fc (mean) [psi]", 5800, 39.9896),
        ("sheet", "fc", "fc_ksi", 5.8, 39.9896),
        ("sheet", "fc", "fc, N/mm2", 40, 40),
        ("sheet", "Ef", "E_f [GPa]", 240, 240),
        ("sheet", "Ef", "Ef (MPa)", 240_000, 240),
        ("sheet", "Ef", "Ef/MPa", 240_000, 240),
        ("sheet", "Ef", "Ef in MPa", 240_000, 240),
        ("sheet", "Lf", "Bond length", 150, 150),
        ("sheet", "Lf", "Bond length, Lf (cm)", 15, 150),
        ("sheet", "Lf", "Length of the joint (Lf, in)", 6, 152.4),
        ("sheet", "Lf", "Lf in", 6, 152.4),
        ("sheet", "Lf", "Lf (-)", 150, 150),
        ("shear", "a_d", "a/d", 3, 3),
        ("shear", "a_d", "a/d [-]", 3, 3),
        ("shear", "rho_f", "rho_f (%)", 1.2, 0.012),
        ("shear", "rho_f", "ρf %", 1.2, 0.012),
        ("shear", "rho_f", "rho_f (%)", "1.2%", 0.012),
        ("shear", "rho_f", "rho_f", "1.2 %", 0.012),
    ],
)
def test_names_and_units(read, problem, name, title, cell, value):
    specimens = read(table(problem, without=name, **{title: cell}), problem)
    assert specimens.columns[name] == pytest.approx([value], 1e-5)


@pytest.mark.parametrize(("title", "cell"), [("Pu", 20), ("Pu (N)", 20_000), ("Load [kip]", 4.49618)])
def test_target_in_any_unit(read, title, cell):
    assert read(table(**{title: cell}), with_target=True).columns["Pu"] == pytest.approx([20], 1e-5)


def test_columns_that_only_look_related_are_left_alone(read):
    others = {"bf/bc": 0.5, "Ef*tf": 48, "ln (fc)": 3.7, "Pu": "?", "Load": "?", "Length ft": 2}
    assert read(table(**others)).columns["bf"] == [100]
    assert read(table("shear", ffu=700, **{"Age (d)": 28}), "shear").columns["d"] == [300]
    others = {"Test": "T1", "Test date": "May", "Failure type": "pullout", "Fibre volume": 0.6}
    assert read(table("bar", **others), "bar").columns["db"] == [12]


@pytest.mark.parametrize("title", ["fc (kgf/cm2)", "fc (mm)", "fc (cores)", "fc (10³ psi)", "fc ‰"])
def test_stated_unit_is_never_ignored(refusal, title):
    text = table(without="fc", **{title: 40})
    for options in ({}, {"columns": {"fc": title}}):
        message = refusal(text, **options)
        assert "row 1, column F" in message
        assert "is not a unit of stress" in message


def test_repeated_and_ambiguous_titles(read, refusal):
    assert "choose with --column fc=B" in refusal(table(x=30).replace("x", "fc"))
    text = table(**{"f'c": 30})
    assert "column B 'fc' and column G \"f'c\": choose with --column fc=" in refusal(text)
    assert read(text, columns={"fc": "f'c"}).columns["fc"] == [30]


def test_column_option(read, refusal):
    text = table(without="Ef", **{"Steifigkeit (MPa)": 240_000, "X": 165_000})
    assert read(text, columns={"Ef": "Steifigkeit (MPa)"}).columns["Ef"] == [240]
    assert read(text, columns={"ef": "steifigkeit"}).columns["Ef"] == [240]
    assert read(text, columns={"Ef": "X (MPa)"}).columns["Ef"] == [165]
    assert "no such column" in refusal(text, columns={"Ef": "Y"})
    assert "no input 'Eff'" in refusal(text, columns={"Eff": "X"})
    assert "twice" in refusal(text, columns={"Ef": "X", "bc": "X"})


def test_column_option_can_swap_two_names(read):
    columns = read(table(bc=100, bf=200), columns={"bc": "bf", "bf": "bc"}).columns
    assert (columns["bc"], columns["bf"]) == (200, 100)


def test_missing_columns_are_listed_with_a_suggestion(refusal):
    message = refusal(table(without="Lf", **{"Bond lenght": 150}), with_target=True)
    assert "Lf (bonded length, mm); Pu (" in message
    assert "--column 'Lf=Bond lenght'" in message


@pytest.mark.parametrize(
    ("problem", "name", "title", "cell"),
    [
        ("sheet", "ft", "ft_split", 3),
        ("sheet", "ft", "ft28", 3),
        ("bar", "position", "postiion", "top"),
        ("bar", "fibre", "Kind of fiber used", "CFRP"),
        ("bar", "c_db", "Side cover", 1.5),
        ("bar", "c_db", "c/db min", 3),
    ],
)
def test_near_miss_of_an_optional_input(read, refusal, problem, name, title, cell):
    text = table(problem, **{title: cell})
    assert f"is this {name}," in refusal(text, problem)
    assert read(text, problem, columns={name: title}).columns[name] >= 0
    assert str(read(text, problem, columns={name: "none"}).columns[name]) == "[nan]"


def test_stirrups_without_their_ratio(refusal):
    assert "none for rho_v" in refusal(table("shear", pw=0.004, Ev=50, fv=700), "shear")


def test_values_given_for_all_rows(read, refusal):
    text = table(without="fc") + "150\t50\t165\t1.2\t300\n"
    assert read(text, given={"fc": "5800psi"}).columns["fc"] == pytest.approx([39.9896] * 2, 1e-5)
    assert "implausible" in refusal(text, given={"fc": 5800})
    assert "one value" in refusal(text, given={"fc": [30, 40]})
    assert "row 3, column B 'bf'" in refusal(table(without="bc") + "40\t130\t50\t1\t90\n", given={"bc": 120})
    assert "--column fc=none" in refusal(table(), given={"fc": 30})
    assert read(table(), given={"fc": 30}, columns={"fc": "none"}).columns["fc"] == [30]


@pytest.mark.parametrize(
    ("problem", "name", "title", "cell", "value"),
    [
        ("sheet", "fc", "Strength of the concrete", 40, 40),
        ("sheet", "Lf", "Length of FRP bond (cm)", 15, 150),
        ("sheet", "tf", "Total ply thickness", 0.2, 0.2),
        ("shear", "d", "Depth (effective)", 300, 300),
        ("shear", "a_d", "Ratio of shear span to depth", 3, 3),
        ("bar", "l_db", "ld (mm)", 60, 5),
        ("bar", "l_db", "l_d", 5, 5),
    ],
)
def test_words_in_any_order(read, problem, name, title, cell, value):
    assert read(table(problem, without=name, **{title: cell}), problem).columns[name] == pytest.approx(
        [value]
    )


@pytest.mark.parametrize(
    ("problem", "name", "title"),
    [
        ("sheet", "Ef", "Elastic modulus of concrete"),
        ("sheet", "tf", "Adhesive thickness"),
        ("sheet", "fc", "Strength of FRP"),
        ("shear", "a_d", "d/a"),
        ("shear", "a_d", "depth to shear span ratio"),
    ],
)
def test_a_foreign_word_or_an_inverted_ratio_is_no_match(refusal, problem, name, title):
    assert f"no column for {name}" in refusal(table(problem, without=name, **{title: 3}), problem)


def test_columns_by_letter(read, refusal):
    text = table("shear", without="rho_f", b=1.2).replace("bw", "Breite")
    assert read(text, "shear", columns={"bw": "A", "rho_f": "F (%)"}).columns["rho_f"] == [0.012]
    assert "may be a letter or a title" in refusal(text, "shear", columns={"bw": "A", "a_d": "D"})
    assert read(table(A=160), columns={"bc": "A"}).columns["bc"] == [160]
    assert read(table(A=160), columns={"bc": "A:A"}).columns["bc"] == [200]


def test_a_table_without_a_header_loses_no_row(read):
    text = "200,40,100,240,0.2,150\n" * 2
    assert read(text, columns=dict(zip(SHEET, "ABCDEF", strict=True))).rows.tolist() == [1, 2]
