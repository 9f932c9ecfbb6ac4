import base64
import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pytest

HOSTILE = "=1+1 <img src=x onerror=alert(1)> $\\x$ 梁"


@pytest.fixture(autouse=True)
def threads(monkeypatch):
    monkeypatch.setattr("frpbond.report.papers.executor_for", lambda *_: ThreadPoolExecutor(1))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, tag):
        return sum(name == tag for name, _ in self.tags)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("paper", "files", "published"),
    [
        ("sheet", ["sheet_tests.csv"], "15.96"),
        ("masonry", ["masonry_tests.csv"], "19.08"),
        ("durability", ["durability_single.csv", "durability_coupled.csv"], "16.01"),
    ],
)
def test_a_paper_writes_one_page_and_its_tables(command, examples, paper, files, published):
    printed = command(f"paper {paper} --quick -o out", *(examples / name for name in files))
    page, scores = Page(f"out/{paper}.html"), rows(f"out/{paper}-scores.csv")
    assert published in printed and published in page.text and "doi:10.3390" in page.text
    assert all(f"Read {len(rows(examples / name))} rows of {name}" in page.text for name in files)
    assert page.count("table") == len(list(Path("out").glob("*.csv"))) - 1  # the predictions are only a file
    links = [
        value for _, attributes in page.tags for key, value in attributes.items() if key in ("src", "href")
    ]
    assert len(links) == page.count("figure") > 5
    assert all(base64.b64decode(link.removeprefix("data:image/png;base64,"))[1:4] == b"PNG" for link in links)
    error = next(float(cell) for title, cell in scores[0].items() if title.startswith("MAPE %, unseen"))
    assert f"{error:#.3g}" in printed and f"{error:#.3g}" in page.text


def test_a_users_text_stays_text(command, databases):
    command("data export shear -o all.csv")
    beams = rows("all.csv")[:60]
    with Path("<b>beams.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*beams[0], "kind"])
        writer.writeheader()
        writer.writerows(
            beam | {"kind": HOSTILE if number % 2 else "plain"} for number, beam in enumerate(beams)
        )
    found = json.loads(command("paper shear <b>beams.csv --quick --by kind --json"))
    page = Page(found["page"])
    assert HOSTILE in page.text and "<b>beams.csv" in page.text and page.count("img") == page.count("figure")
    assert [row["Type"] for row in rows("paper-shear/shear-types.csv")] == [f"'{HOSTILE}", "plain"]
    assert found["reading"][0]["rows"] == 60 and found["scores"][0]["Tests"] == 60


def test_refusals_come_before_the_work(command, examples, monkeypatch):
    monkeypatch.setattr("frpbond.workflows.papers.runner.run_tasks", None)
    shutil.copy(examples / "sheet_tests.csv", "tests.csv")
    assert "is no folder" in command("paper sheet tests.csv -o tests.csv", status=2)
    assert "target tests" in command("paper durability tests.csv", status=2)
    assert "--width" in command("paper sheet tests.csv --figures pdf --width 5", status=2)
    assert "--by" in command("paper sheet tests.csv --by series", status=2)
    assert "--where" in command("paper sheet --where series=1", status=2)


def test_a_table_is_never_written_over_the_tests(command, examples):
    shutil.copy(examples / "sheet_tests.csv", "sheet-scores.csv")
    assert "also an input" in command("paper sheet sheet-scores.csv --quick -o .", status=2)
    assert Path("sheet-scores.csv").read_bytes() == (examples / "sheet_tests.csv").read_bytes()
