"""The expected values were recomputed from the papers' printed numbers by other code than frpbond's."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks.papers.__main__ import PAPERS, check_printed, main
from benchmarks.papers.ledger import CONTRADICTED, MATCHED, NOT_REPRODUCIBLE, REMARK, Ledger, spread
from benchmarks.papers.printed import bar
from frpbond.workflows.papers import published

# Paper, words of the item, our values in order, and their verdict.
RECOMPUTED = [
    ("sheet", "biases added", [32.31, 31.78, 31.19, 28.31, 28.15, 27.88], CONTRADICTED),
    ("sheet", "biases subtracted", [38.70, 38.68, 38.61, 36.55, 36.44, 36.27], CONTRADICTED),
    ("sheet", "least RMSE", [5.01], CONTRADICTED),
    ("sheet", "chen-teng: specimen", [18.0673] * 3 + [6.0412] * 3, MATCHED),
    ("sheet", "neubauer-rostasy: specimen", [21.6864] * 3 + [6.84279] * 3, MATCHED),
    ("sheet", "from Table 6", [0.277894, 0.118249, 0, 0], MATCHED),
    ("masonry", "CoV", [1.202, 0.689, 0.421, 0.617, 0.566, 0.431, 1.276], MATCHED),
    ("masonry", "MARS: R² as", [0.98387], MATCHED),
    ("masonry", "Mansouri: R² as", [0.97082], CONTRADICTED),
    ("bar", "follow from their prediction", [44, 44], MATCHED),
    ("bar", "is closer", [26], REMARK),
    ("bar", "Squared correlation", [0.925476, 0.945104], MATCHED),
    ("bar", "1 - SSE/SST", [0.909772, 0.931803], REMARK),
    ("bar", "test: MSE", [1.549043, 1.170820], MATCHED),
    ("bar", "test: MAPE", [15.590392, 13.953959], MATCHED),
    ("bar", "mean ratio", [0.9789, 1.0670, 0.9885, 1.0471], NOT_REPRODUCIBLE),
    ("durability", "elongation", [2.065, 1.458, 1.381, 1.127], CONTRADICTED),
    ("durability", "constant that scales", [133], REMARK),
    ("durability", "follow from their prediction", [120], MATCHED),
    ("durability", "mean error", [21.4090, 18.8644, 13.5499, 10.9726, 14.6517, 16.6288], MATCHED),
    ("durability", "squared correlation", [0.913725, 0.947206], MATCHED),
    ("durability", "R² by equation 5", [0.900785, 0.936203], CONTRADICTED),
    ("durability", "all four runs", [0.000075], MATCHED),
    ("durability", "top five", [56.43], MATCHED),
    ("shear", "pooled over 87", [19.964, 14.981], MATCHED),
    ("shear", "sd of the errors", [18.557, 23.370, 20.050], MATCHED),
]


@pytest.fixture(scope="module")
def ledgers():
    return {paper: check_printed(paper) for paper in PAPERS}


@pytest.mark.parametrize(("paper", "words", "values", "verdict"), RECOMPUTED)
def test_recomputed_values(ledgers, paper, words, values, verdict):
    entries = [entry for entry in ledgers[paper].entries if words in entry.item]
    assert {entry.verdict for entry in entries} == {verdict}
    for entry, value in zip(entries, values, strict=True):
        decimals = len(np.format_float_positional(value).partition(".")[2]) or 6
        assert float(entry.ours) == pytest.approx(value, abs=0.6 * 10**-decimals)


def test_mars_and_m5_recover_the_masonry_papers_formulas(ledgers):
    refits = [entry.verdict for entry in ledgers["masonry"].entries if entry.item.startswith("refit")]
    assert refits == [MATCHED] * 25


def test_the_manual_gives_each_table_its_computed_verdicts(ledgers):
    page = (Path(__file__).parents[2] / "docs/papers.md").read_text(encoding="utf-8")
    for paper, ledger in ledgers.items():
        section = page.split(f"\n## {paper.capitalize()}\n")[1].split("\n## ")[0]
        rows = dict(line.split(" | ")[:2] for line in section.splitlines() if line.startswith("| "))
        for table, counts in ledger.summary().items():
            stated = {word for word in (MATCHED, CONTRADICTED) if word in rows.get(f"| {table}", "")}
            assert stated == counts.keys() & {MATCHED, CONTRADICTED}, (paper, table)


def test_a_changed_cell_changes_the_verdicts(tmp_path, monkeypatch):
    shutil.copytree(published.FOLDER / "bar", tmp_path / "bar")
    table = tmp_path / "bar/table2.csv"
    table.write_text(table.read_text().replace("\n2,11.5,12.60,", "\n2,11.5,16.20,"))
    monkeypatch.setattr(published, "FOLDER", tmp_path)
    bar.check(ledger := Ledger())
    wrong = [entry.item for entry in ledger.entries if entry.verdict == CONTRADICTED]
    assert len(wrong) == 6 and all(item.startswith("ELM") for item in wrong)


def test_verdicts_follow_the_printed_digits():
    ledger = Ledger()
    for printed, ours in [("1.170", 1.1708), ("1.170", 1.172), ("1.17", 1.172), ("1.17", np.nan)]:
        ledger.compare("Table 1", "", printed, ours)
    assert [entry.verdict for entry in ledger.entries] == [MATCHED, CONTRADICTED, MATCHED, CONTRADICTED]
    assert spread([1, 2, 3, 4, 500, np.nan]) == "3.00 (2.00 to 4.00)"


def test_the_benchmark_writes_its_verdicts_beside_the_commands_page(databases, tmp_path):
    assert main(["bar", "--quick", "-o", str(tmp_path)]) == 0
    with (tmp_path / "bar.csv").open(encoding="utf-8") as file:
        assert {row["verdict"] for row in csv.DictReader(file)} == {MATCHED, NOT_REPRODUCIBLE, REMARK}
    assert "substitute data" in (tmp_path / "bar.html").read_text(encoding="utf-8")


def test_absent_databases_get_one_message(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path))
    assert main(["bar", "-o", str(tmp_path)]) == 2
    assert "FRPBOND_DATA" in capsys.readouterr().err
