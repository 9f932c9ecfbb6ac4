import numpy as np
import pytest

from frpbond.errors import InputError
from frpbond.evaluate import metrics
from frpbond.evaluate.splits import random_folds
from frpbond.learn import LMNet
from frpbond.learn.network import Network
from frpbond.workflows.papers import masonry
from frpbond.workflows.papers.trial import Repeats, outcomes

RANGES = {"bm": (200, 400), "bp": (20, 50), "tp": (0.15, 1), "lb": (150, 400), "fut": (1, 3), "Ep": (80, 230)}
RNG = np.random.default_rng(0)
COLUMNS = {name: RNG.uniform(*ends, 100) for name, ends in RANGES.items()}
COLUMNS["Pmax"] = outcomes("masonry", COLUMNS, ["chen-teng"])["chen-teng"].value
X, F = masonry.regroup(COLUMNS)


def test_all_four_models_learn_a_known_law():
    trials = masonry.compare_models(COLUMNS, np.arange(100) % 5, neurons=(2, 4), repeats=Repeats(1, 1, 2))
    assert list(trials) == ["ANN", "ANN-KFCV", "MARS", "M5MT"]
    for trial in trials.values():
        assert trial.is_test.sum() == 15
        assert trial.scores(metrics.r2, "unseen") > 0.75


def test_the_neuron_search_scales_by_equation_2_and_keeps_the_network_that_it_chose():
    wave = np.sin(9 * X[:, 3] / 2)
    net = masonry.NeuronSearch((1, 6), random_state=0).fit(X[:, 3:], wave)
    assert net.hidden_ == 6 and net.layers_[0][0].shape == (1, 6)
    assert net.search_["largest_error"][1] == pytest.approx(np.abs(net.predict(X[:, 3:]) - wave).max())
    assert net.y_scaler_.apply(wave) == pytest.approx(0.8 * (wave - wave.min()) / np.ptp(wave) + 0.1)


def test_the_ccf_equals_a_refit_for_each_number_of_epochs():
    search = masonry.KFoldSearch((3,), folds=3, epochs=4, tolerance=0.02, random_state=1).fit(X, F)
    rows, target, network = search.x_scaler_.apply(X), search.y_scaler_.apply(F), Network(4, 3)
    seed = search._candidates("tanh")[1]

    def output(training, test, epochs):
        trainer = LMNet(epochs=epochs, damping=0.001, validation_fraction=0)
        theta = trainer.train(network, masonry._start(network, seed), rows[training], target[training], RNG)
        return network.output(theta, rows[test])

    for epochs, ccf in enumerate(search.ccf_[0], 1):
        errors = [output(*fold, epochs) - target[fold[1]] for fold in random_folds(100, 3, seed)]
        assert ccf == pytest.approx(np.sum(np.abs(np.concatenate(errors)) <= 0.02))
    assert np.ptp(search.ccf_) > 10
    everything = np.arange(100)
    assert search.predict(X) == pytest.approx(
        search.y_scaler_.undo(output(everything, everything, search.epoch_))
    )


@pytest.mark.parametrize("search", [masonry.NeuronSearch(()), masonry.KFoldSearch(epochs=0)])
def test_empty_searches_are_refused(search):
    with pytest.raises(InputError):
        search.fit(X, F)
