"""The sheet paper's figures."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from frpbond.arrays import Array
from frpbond.problems.units import heading
from frpbond.report import plots
from frpbond.report.papers.panels import Panel, Plate, both_ways, equation_parities, titled
from frpbond.workflows.papers import sheet
from frpbond.workflows.papers.published import Printed
from frpbond.workflows.papers.result import EQUATION, LEARNER, PaperResult
from frpbond.workflows.papers.whole.sheet import LABELS, LENGTHS, NAMES


def figures(result: PaperResult) -> Iterator[Plate]:
    trials, tests = result.findings.trials, result.tests[-1]
    equations = {name: trial for name, trial in trials[EQUATION].items() if name in sheet.EQUATIONS}
    yield equation_parities(result, equations, "The paper's eight equations against the tests (Figure 2).")
    scores: list[Panel] = [
        partial(
            plots.bars,
            names=list(equations),
            values=[trial.scores(sheet.SCORES[key], "unseen")[0] for trial in equations.values()],
            label=label,
        )
        for key, label in LABELS.items()
    ]
    yield Plate("equation-scores", "equations", "Their five scores (Figure 3).", scores, 3, 2.1, 3.6)

    groups = {name: trials[LEARNER][name] for name in NAMES.values()}
    yield both_ways(result, "networks", "networks", groups, "The four groups of inputs (Figures 6 and 7)")
    test, predicted = groups[NAMES[1]].pairs("all")[0]
    ratios: list[Panel] = [
        partial(
            plots.ratio_against_input,
            values=tests.columns[name],
            test=test,
            predicted=predicted,
            label=heading(name, tests.problem.quantity(name).unit),
        )
        for name in sheet.INPUTS
    ]
    caption = "Group 1's ratio to the test against each input, for all rows of the first split (Figure 10)."
    yield Plate("ratios", "networks", caption, ratios, 3, 2.4, 3.6)

    curves = [
        titled(f"The paper's specimens {3 * group - 2} to {3 * group}", partial(_lengths, group, loads))
        for group, loads in enumerate(result.findings.details["length curves"], 1)
    ]
    caption = "Load against bond length (Figure 11). The band holds the middle 80% of the networks."
    yield Plate("lengths", "specimens", caption, curves, width=4.2)


def _lengths(group: int, loads: Mapping[str, Array], axes: Axes) -> None:
    table = Printed("sheet/table6")
    (network, runs), *equations = loads.items()
    plots.response_curve(axes, LENGTHS, runs, "Lf (mm)", "Pu (kN)")
    axes.lines[-1].set_label(network)
    for colour, (name, values) in enumerate(equations, 1):
        axes.plot(LENGTHS, values, color=f"C{colour}", label=name)
    rows = np.flatnonzero(table["series"] == group)
    axes.plot(table["Lf"][rows], table["Pu"][rows], "ko", markersize=4, label="the paper's tests")
    axes.legend(fontsize="small")
