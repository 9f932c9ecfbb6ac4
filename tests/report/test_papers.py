import numpy as np
import pandas as pd
import pytest

import frpbond
from frpbond.errors import InputError
from frpbond.report.papers.page import page


@pytest.fixture(scope="module")
def result():
    """Generated bars in concrete so strong, and with no cover given, that no equation applies."""
    rng = np.random.default_rng(0)
    tests = pd.DataFrame(rng.uniform((8, 100, 3), (20, 150, 12), (40, 3)), columns=["db", "fc", "l_db"])
    return frpbond.paper("bar", tests.assign(tau=60 / np.sqrt(tests.l_db)), size="quick", Ef=50)


def test_python_gives_frames_and_figures_for_print(result, tmp_path):
    frame = result.to_frame().set_index("Method")
    assert frame.loc["ELM", "MAPE %, test rows, published"] == 15.59 and result.reading.rows == 40
    assert result.tables["importance"].to_frame().set_index("Input")["ELM"].idxmin() == "l_db"
    figure = result.plot(tmp_path / "scores.pdf")
    assert figure.get_figwidth() == pytest.approx(85 / 25.4) and "table in memory" in figure.get_suptitle()
    bars = [bar.get_width() for bar in figure.axes[0].containers[1]]
    assert bars == pytest.approx(frame["MAPE %, unseen specimens"].tolist())
    with pytest.raises(InputError, match="choose from scores, defaults"):
        result.plot(figure="parity")


def test_the_page_says_so_where_no_equation_applies(result):
    assert "These apply to none of the tests: aci-440" in page(result, [])


def test_figures_need_a_folder():
    with pytest.raises(InputError, match="give output"):
        frpbond.paper("durability", figures="pdf")
