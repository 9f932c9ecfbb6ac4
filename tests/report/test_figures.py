import re

import numpy as np
import pandas
import pytest
from matplotlib.text import Text

import frpbond
from frpbond import InputError

SHEET = {"bc": 200, "fc": 40.1, "bf": 100, "Ef": 240, "tf": 0.1178}
HOSTILE = r"$\bad{$ <b>"
LONG = "depth of the weathered layer"


@pytest.fixture(scope="module")
def tests(examples):
    return pandas.read_csv(examples / "sheet_tests.csv").assign(resin=[HOSTILE, "_epoxy"] * 20)


RESULTS = {
    "ranking": lambda tests: frpbond.compare("sheet", tests, refit="none"),
    "parity": lambda tests: frpbond.compare(
        "sheet", tests, methods="dai", models={HOSTILE: "lu"}, by="resin"
    ),
    "explanation": lambda tests: frpbond.explain("sheet/ga-bp", tests[:12]),
    "long names": lambda tests: frpbond.explain(
        frpbond.train("sheet", tests.assign(**{LONG: tests.index % 3}), extra=LONG),
        tests.assign(**{LONG: 1})[:9],
    ),
    "one specimen": lambda tests: frpbond.predict("sheet", **SHEET, Lf=150),
    "specimens": lambda tests: frpbond.predict("sheet", tests),
    "design": lambda tests: frpbond.design("sheet", load=8, gamma=1.25, **SHEET),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_figure_is_one_column_wide_with_legible_text_inside_it(name, tests, tmp_path):
    page = RESULTS[name](tests).plot(tmp_path / "figure.pdf")
    content = (tmp_path / "figure.pdf").read_bytes()
    assert float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", content)[1]) == pytest.approx(85 / 25.4 * 72)
    assert b"/Type3" not in content
    assert min(text.get_fontsize() for text in page.findobj(Text) if text.get_text()) >= 7
    page.draw_without_rendering()
    drawn, (width, height) = page.get_tightbbox(), page.get_size_inches()
    assert -0.02 < drawn.x0 < drawn.x1 < width + 0.02
    assert -0.02 < drawn.y0 < drawn.y1 < height + 0.02


def test_a_sweep_is_drawn_against_the_input_that_varies():
    prediction = frpbond.predict("sheet", **SHEET, Lf=np.linspace(300, 50, 20))
    (axes,) = prediction.plot(width=120).axes
    assert axes.get_xlabel() == "Lf (mm)"
    assert axes.lines[0].get_xydata() == pytest.approx(
        np.c_[prediction.columns["Lf"], prediction.predicted][::-1]
    )


def test_the_summary_plot_has_a_dot_for_each_value_and_the_largest_on_top(tests):
    shapley = frpbond.explain("sheet", tests).shapley
    page = shapley.plot()
    top, axes = np.argmax(np.abs(shapley.values).mean(axis=0)), page.axes[0]
    assert axes.get_yticklabels()[0].get_text() == shapley.inputs[top].name
    assert axes.collections[0].get_offsets()[:, 0].tolist() == shapley.values[:, top].tolist()
    assert page._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("choice", [{"figure": "pie"}, {"width": 3.3}, {"path": "figure.doc"}])
def test_a_bad_choice_is_refused(choice):
    with pytest.raises(InputError, match=str(*choice.values())):
        frpbond.explain("sheet").plot(**choice)
