import pytest

from frpbond.errors import InputError
from frpbond.tables.specimens import ReadOptions, read_custom, read_specimens

TABLE = """Mix trials

No.;mix;w/c;Age (d);T;series;cast;Strength (MPa)
1;A;0,45;28;−5;x;2024-01-02;41,5
2;B;0,5;7;20;y;2024-01-03;30
3;C;0,55;28;20;x;2024-01-04;33
"""


def test_numeric_columns_are_the_inputs_and_the_account_says_so(saved):
    problem, tests = read_custom(saved(TABLE), "strength")
    assert [quantity.name for quantity in problem.inputs] == ["w/c", "Age (d)", "T"]
    assert {name: values.tolist() for name, values in tests.columns.items()} == {
        "w/c": [0.45, 0.5, 0.55],
        "Age (d)": [28, 7, 28],
        "T": [-5, 20, 20],
        "Strength (MPa)": [41.5, 30, 33],
    }
    assert tests.series.tolist() == [0, 1, 0]
    assert [(column.title, column.reason) for column in tests.reading.unused_columns] == [
        ("No.", "labels the rows"),
        ("mix", "text that seldom repeats"),
        ("cast", "dates"),
    ]


def test_columns_can_be_renamed_taken_in_and_left_out(saved):
    options = ReadOptions(columns={"order": "No.", "T": "none", "y": "Strength"})
    problem, tests = read_custom(saved(TABLE), "y", options)
    assert list(tests.columns) == ["order", "w/c", "Age (d)", "y"]
    assert problem.target.name == "y"


def test_earlier_results_and_unnamed_columns_are_no_inputs(saved):
    problem, _ = read_custom(
        saved(",x,y,predicted,lower,in_domain\n0,1,2,2.1,1,true\n1,2,4,3.9,2,true\n"), "y"
    )
    assert [quantity.name for quantity in problem.inputs] == ["x"]


def test_names_that_differ_only_in_case_or_punctuation(saved):
    _, tests = read_custom(saved("d,D,a+b,a-b,y\n1,2,3,4,5\n"), "y")
    assert {name: values[0] for name, values in tests.columns.items()} == {
        "d": 1,
        "D": 2,
        "a+b": 3,
        "a-b": 4,
        "y": 5,
    }


def test_units_row_and_percentages(saved):
    _, tests = read_custom(saved("w,v,y\n%,-,kN\n12%,5%,3\n13,0.06,4\n"), "y")
    assert {name: values.tolist() for name, values in tests.columns.items()} == {
        "w (%)": [12, 13],
        "v": [0.05, 0.06],
        "y (kN)": [3, 4],
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,b\n1,2\n", "target=y"),
        ("name,y\nA,2\n", "no input"),
        ("x,x,y\n1,2,3\n", "two columns"),
        ("x,y,y\n1,2,3\n", "y is repeated"),
        ("x,y\n", "no rows"),
        ("x,y\n1,2\n2o,3\n3,4\n", "row 3, column A 'x'"),
        ("x,y\n1,2\n2,\n3,4\n", "row 3, column B 'y'"),
    ],
)
def test_refusals(saved, text, words):
    with pytest.raises(InputError, match=words):
        read_custom(saved(text), "y")


def test_new_specimens_match_by_whole_title(saved):
    problem, _ = read_custom(saved(TABLE), "strength")
    specimens = read_specimens(saved("t,AGE (d),w/c\n10,14,0.4\n"), problem)
    assert [values[0] for values in specimens.columns.values()] == [0.4, 14, 10]
    with pytest.raises(InputError, match=r"no column for Age \(d\)"):
        read_specimens(saved("T,Age (h),w/c\n10,14,0.4\n"), problem)


def test_average_as_a_category_and_as_a_summary(saved):
    text = "grade,x,y\n{},1,2\n{},2,3\naverage,3,4\n"
    assert len(read_custom(saved(text.format("good", "good")), "y")[1].rows) == 3
    with pytest.raises(InputError, match="sum up"):
        read_custom(saved(text.format("S1", "S2")), "y")
