"""The masonry paper's figures."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from frpbond.report import plots
from frpbond.report.papers.panels import Panel, Plate, both_ways, equation_parities, histogram, lines
from frpbond.workflows.papers.result import EQUATION, LEARNER, PaperResult
from frpbond.workflows.papers.whole.scoring import best_equations

SPLITS_DRAWN = 5


def figures(result: PaperResult) -> Iterator[Plate]:
    learners = result.findings.trials[LEARNER]
    nets: list[Any] = learners["ANN"].estimators[:SPLITS_DRAWN]
    first, neurons = nets[0].search_, np.array(nets[0].neurons)
    test, predicted = learners["ANN"].pairs("all")[0]
    epoch = f"Epoch of 4-{nets[0].hidden_}-1"
    losses = {"training": first["loss_by_epoch"], "validation": first["validation_loss_by_epoch"]}
    panels = [
        *(
            lines({"": [net.search_[key] for net in nets]}, "Hidden neurons", label, x=neurons)
            for key, label in [("correlation", "R"), ("largest_error", "Largest error (kN/mm)")]
        ),
        histogram(test - predicted, "Test − predicted (kN/mm)"),
        lines(losses, epoch, "Scaled MSE", log=True),
        lines({"": first["damping_by_epoch"]}, epoch, "Damping", log=True),
    ]
    caption = (
        "ANN: the search over neurons, with a line for each of the first splits (Figures 3 and 4), and the errors "
        "and training of the network that the first split chose (Figures 5 to 7)."
    )
    yield Plate("neuron-search", "searches", caption, panels, 3, 2.5, 3.6)
    yield _k_fold(learners["ANN-KFCV"].estimators[:SPLITS_DRAWN])
    yield both_ways(result, "models", "models", learners, "The four models (Figures 10 and 11)")
    best = best_equations(result.findings.trials[EQUATION])
    yield equation_parities(result, best, "The best equations against the tests (Figure 11).")


def _k_fold(nets: list[Any]) -> Plate:
    first = nets[0]
    neurons, epochs = np.array(first.neurons), np.arange(1, first.epochs + 1)
    panels: list[Panel] = [
        lines({"": [net.auccf_ for net in nets]}, "Hidden neurons", "AUCCF %", x=neurons),
        lines({"": first.ccf_[first.auccf_.argmax()]}, f"Epoch of 4-{first.hidden_}-1", "CCF %", x=epochs),
        partial(
            plots.heat_map,
            values=first.ccf_[:, :10],
            rows=neurons.tolist(),
            columns=epochs[:10].tolist(),
            row_label="Hidden neurons",
            column_label="Epoch",
            label="CCF %",
            higher_is_better=True,
        ),
    ]
    caption = (
        "ANN-KFCV: the area under the CCF, with a line for each of the first splits (Figure 8), and on the first "
        "split the CCF of the chosen network (Figure 9) and of all."
    )
    return Plate("k-fold-search", "searches", caption, panels, 3, 2.7, 3.6)
