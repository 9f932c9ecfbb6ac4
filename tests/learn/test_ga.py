import csv
import inspect

import numpy as np
import pytest

from frpbond.learn import ga
from frpbond.workflows.papers.published import FOLDER


def bits(*strings):
    return np.array([[bit == "1" for bit in string if bit != " "] for string in strings])


def test_the_defaults_are_the_sheet_papers_table_3():
    with (FOLDER / "sheet/table3.csv").open() as file:
        printed = next(csv.DictReader(file))
    defaults = inspect.signature(ga.genetic_algorithm).parameters
    for name, value in printed.items():
        assert defaults[name.removeprefix("generation_")].default == float(value)


def test_decoding_by_hand():
    points = ga.decode(bits("000 111", "100 001"), np.array([0.0, -1.0]), np.array([14.0, 6.0]))
    assert points == pytest.approx(np.array([[0, 6], [8, 0]]))


def test_fitness_by_hand_with_ties_and_an_infinite_value():
    assert ga.rank_fitness(np.array([7, np.inf, -1e9, 7, 8])).tolist() == [1.25, 0, 2, 1.25, 0.5]


def test_a_tournament_picks_the_fitter_of_two_spins_of_the_wheel():
    parents = ga.select(np.array([1.0, 0.0, 3.0, 2.0]), 40_000, np.random.default_rng(0))
    # The winner is no fitter than a given one with the chance (their share of the wheel)².
    assert np.bincount(parents) / 40_000 == pytest.approx([1 / 36, 0, 27 / 36, 8 / 36], abs=0.006)


def test_crossover_swaps_the_tails_of_a_share_of_the_pairs():
    chromosomes = bits(*["00000", "11111"] * 4000, "01010")
    ga.cross(chromosomes, 0.7, np.random.default_rng(0))
    mothers, fathers = chromosomes[:-1:2], chromosomes[1::2]
    assert np.array_equal(mothers, ~fathers)
    assert np.array_equal(mothers, np.sort(mothers, axis=1))  # one cut: zeros, then ones
    assert np.bincount(mothers.sum(axis=1)) / 4000 == pytest.approx([0.3] + [0.7 / 4] * 4, abs=0.02)
    assert np.array_equal(chromosomes[-1:], bits("01010"))


def test_mutation_flips_each_bit_with_its_chance():
    before = bits(*["0011"] * 20_000)
    after = before.copy()
    ga.mutate(after, 0.1, np.random.default_rng(0))
    assert np.mean(after != before, axis=0) == pytest.approx([0.1] * 4, abs=0.007)


def test_the_best_point_of_the_grid_is_found():
    best = ga.genetic_algorithm(
        lambda x: np.abs(x - [3.2, 11.9, 7, 0]).sum(axis=1),
        (0, [15] * 4),
        bits=4,
        batched=True,
        random_state=0,
    )
    assert best.point == pytest.approx([3, 12, 7, 0])


@pytest.mark.parametrize(("gap", "births"), [(0.95, 95), (0.5, 50), (1, 99)])
def test_the_gap_sets_the_number_of_children_and_the_best_survives(gap, births):
    result = ga.genetic_algorithm(np.sum, (0, [1] * 5), generations=8, mutation=0.5, gap=gap, random_state=0)
    assert result.evaluations == 100 + 8 * births
    assert np.all(np.diff(result.history["loss"]) <= 0)


def test_unchanged_children_are_not_evaluated_again():
    result = ga.genetic_algorithm(np.sum, (0, [1] * 5), crossover=0, mutation=0, random_state=0)
    assert result.evaluations == 100
    assert result.history["diversity"][-1] == 0


def test_the_search_stops_ten_generations_after_its_last_gain_unless_told_not_to():
    stalled = ga.genetic_algorithm(np.sum, (0, [1] * 3), random_state=0)
    loss = stalled.history["loss"]
    assert stalled.stop_reason == "stalled"
    assert loss[-1] == loss[-11] < loss[-12]
    full = ga.genetic_algorithm(np.sum, (0, [1] * 3), tolerance=0, random_state=0)
    assert (full.stop_reason, len(full.history["loss"])) == ("generations", 100)


def test_the_smallest_search_runs():
    result = ga.genetic_algorithm(np.sum, (2, 5), population=2, bits=1, mutation=0.5, random_state=0)
    assert result.value == 2


@pytest.mark.parametrize("setting", [{"population": 1}, {"bits": 64}, {"mutation": 2}, {"gap": -1}])
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ga.genetic_algorithm(np.sum, (0, 1), **setting)
