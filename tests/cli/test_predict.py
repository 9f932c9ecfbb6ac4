import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from frpbond.cli.main import COMMANDS, main

SHEET = "predict sheet --bc 200 --fc 40.1 --bf 100 --Ef 240 --tf 0.1178 --Lf 150"
BEAM = "predict shear --bw 200 --d 250 --a_d 3 --fc 40 --rho_f 1.2% --Ef 50"


def test_the_table_shows_the_result_and_the_published_values(command):
    short, lines = command(SHEET), command(SHEET, "--details").splitlines()
    assert "5% fractile" in lines[0]
    assert lines[1].startswith("In domain: yes")
    cells = {line.split()[0]: line.split()[1:] for line in lines if line}
    assert cells["chen-teng"][0] == "18.07"  # the sheet paper's Table 6
    assert cells["neubauer-rostasy"][0] == "21.69"
    assert cells["fib-14"][-2] == "40%"  # of the tests lie below it, so it is no design value
    order = ["Mean", "fib-14", "Characteristic", "Design", "cnr-dt200"]
    assert [name for name in cells if name in order] == order
    assert all(name in short for name in ("chen-teng", "fib-14", "cnr-dt200", "Unconfirmed"))
    assert "tanaka" in cells
    assert "tanaka" not in short


def test_json_has_the_public_keys(command):
    result = json.loads(command(SHEET, "--json"))
    assert result["lower"] < result["predicted"] < result["upper"]
    assert result["in_domain"] is True
    assert result["equations"]["chen-teng"] == pytest.approx(18.07, abs=0.005)
    assert result["effective_lengths"]["chen-teng"] == pytest.approx((240_000 * 0.1178 / 40.1**0.5) ** 0.5)


def test_an_equation_that_does_not_apply_is_left_out_with_its_reason(command):
    result = json.loads(command(SHEET, "--Lf", 30, "--json"))
    assert "dai" not in result["equations"]
    assert "Lf = 30 mm is below" in result["left_out"]["dai"]


def test_a_bare_equation_and_masonry_have_no_fractiles(command):
    assert json.loads(command(SHEET, "--model", "chen-teng", "--json"))["lower"] is None
    text = command("predict masonry --bm 200 --bp 50 --tp 0.165 --lb 150 --fut 2 --Ep 230")
    assert "unvalidated" in text
    assert "spread from" in text


def test_units_go_in_and_come_out(command):
    metric = json.loads(command(SHEET, "--bf", 101.6, "--json"))
    customary = json.loads(command(SHEET, "--bf", "4in", "--units", "us", "--json"))
    assert customary["unit"] == "kip"
    assert customary["predicted"] * 4.44822 == pytest.approx(metric["predicted"], rel=1e-5)


def test_what_describes_absent_stirrups_is_ignored(command):
    for model in ("recommended", "bayes"):
        plain = json.loads(command(BEAM, "--json", "--model", model))
        described = json.loads(command(f"{BEAM} --rho_v 0 --Ev 45 --fv 700 --json --model {model}"))
        assert described == plain


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("--fc -5", ["fc", "-5"]),
        ("--fc abc", ["fc", "abc"]),
        ("--fc nan", ["fc"]),
        ("--Lf 0", ["Lf", "0"]),
        ("--bf 300", ["bf", "300", "wider"]),
        ("--Ef 240000", ["Ef", "240000", "MPa"]),
        ("--Lf 1,200", ["Lf", "1,200"]),
        ("--model nonesuch", ["nonesuch", "chen-teng"]),
        ("--model mars", ["frpbond train"]),
        ("--fcc 40", ["--fcc"]),
    ],
)
def test_bad_input_gets_one_message_and_no_file(command, change, named):
    message = command(f"{SHEET} {change} -o out.csv", status=2)
    assert message.count("\n") == 1
    assert all(word in message for word in named)
    assert not list(Path().iterdir())


def test_a_missing_input_and_a_missing_model_say_what_to_do(command):
    assert "Lf (bonded length, mm)" in command(SHEET.removesuffix(" --Lf 150"), status=2)
    assert "frpbond train durability" in command("predict durability", status=2)


def test_a_file_keeps_its_columns_and_gains_four(command, examples):
    command("predict sheet -o out.csv", examples / "sheet_specimens.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert list(rows[0]) == [
        "name",
        "bc",
        "fc",
        "bf",
        "Ef",
        "tf",
        "Lf",
        "predicted",
        "lower",
        "upper",
        "in_domain",
    ]
    assert [row["in_domain"] for row in rows] == ["true"] * 5 + ["false"]
    flags = [f"--{name}={rows[3][name]}" for name in ("bc", "fc", "bf", "Ef", "tf", "Lf")]
    assert float(rows[3]["predicted"]) == pytest.approx(
        json.loads(command("predict sheet --json", *flags))["predicted"]
    )


def test_a_file_as_a_table_and_as_json(command, examples):
    table = command("predict sheet --details", examples / "sheet_specimens.csv")
    assert table.splitlines()[6].split()[:4] == ["7", "very", "strong", "concrete"]
    result = json.loads(command("predict sheet --json", examples / "sheet_specimens.csv"))
    assert result["unusual"] == [[]] * 5 + [["fc"]]


def test_flags_written_to_a_file_read_back_alike(command):
    command(SHEET, "-o", "one.csv", "--units", "us")
    again = json.loads(command("predict sheet one.csv --json"))
    assert again["predicted"] == pytest.approx([json.loads(command(SHEET, "--json"))["predicted"]])


def test_an_input_is_never_overwritten(command, examples):
    Path("mine.csv").write_bytes(content := (examples / "sheet_specimens.csv").read_bytes())
    assert "also an input" in command("predict sheet mine.csv -o ./mine.csv", status=2)
    assert Path("mine.csv").read_bytes() == content


def test_the_nearest_tests_come_from_the_database(command, databases):
    nearest = json.loads(command(SHEET, "--nearest", "--json"))["nearest"]
    assert len(nearest["Pu"]) == 5
    command(SHEET, "--nearest", "--units", "us", "-o", "us.json")
    assert json.loads(Path("us.json").read_text())["nearest"]["bf"][0] * 25.4 == pytest.approx(
        nearest["bf"][0]
    )
    assert all(60 <= width <= 150 for width in nearest["bf"])


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_in_its_help(name, capsys):
    with pytest.raises(SystemExit) as stop:
        main([name, "--help"])
    assert stop.value.code == 0
    assert f"example:\n  frpbond {name}" in capsys.readouterr().out


SEALED = """
import os, sys
def guard(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event.startswith(("socket.", "os.mkdir", "subprocess.")):
        os._exit(9)
sys.addaudithook(guard)
from frpbond.cli.main import main
for words in sys.argv[1:]:
    assert main(words.split()) == 0
assert not {"matplotlib", "scipy"} & set(sys.modules)
"""


def test_predicting_needs_no_network_no_writing_and_no_plotting(tmp_path, examples):
    def run(*commands):
        words = [sys.executable, "-B", "-c", SEALED, *commands]
        return subprocess.run(
            words, cwd=examples, capture_output=True, env=os.environ | {"FRPBOND_DATA": str(tmp_path)}
        )

    bar = "predict bar --db 12 --fc 40 --Ef 50 --l_db 5 --model pso-elm"
    commands = [
        SHEET,
        f"{SHEET} --model ga-bp",
        bar,
        f"{BEAM} --model bayes",
        "predict sheet sheet_specimens.csv",
    ]
    assert (sealed := run(*commands)).returncode == 0, sealed.stderr
    assert run(f"{SHEET} -o {tmp_path / 'out.csv'}").returncode == 9  # the guard does work


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_closed_pipe_or_a_full_disk_prints_no_traceback():
    words = [sys.executable, "-m", "frpbond", *SHEET.split()]
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed, Path("/dev/full").open("wb") as full:
        piped, filled = (
            subprocess.run(words, stdout=out, stderr=subprocess.PIPE, text=True) for out in (closed, full)
        )
    assert (piped.returncode, piped.stderr) == (141, "")
    assert filled.returncode == 2
    assert filled.stderr == "frpbond: cannot write the output: No space left on device\n"


def test_a_table_says_which_inputs_it_lacks(command):
    Path("beams.csv").write_text("bw,d,a/d,fc,rho_f (%),Ef\n200,250,3,40,1.2,50\n")
    result = json.loads(command("predict shear beams.csv --json --report beams.html"))
    assert "rho_v" in [entry["name"] for entry in result["reading"]["assumed"]]
    assert "Assumed: rho_v" in Path("beams.html").read_text(encoding="utf-8")


def test_an_outputs_suffix_is_honoured_or_refused(command):
    command(SHEET, "-o", "one.json")
    assert json.loads(Path("one.json").read_text())["in_domain"] is True
    for words in (f"{SHEET} -o out.html", f"{SHEET} --report -", "export sheet --to c -o tests.csv"):
        command(words, status=2)
    assert [path.name for path in Path().iterdir()] == ["one.json"]


def test_a_unit_in_a_cells_format_counts_and_is_kept(command):
    from xlsxwriter import Workbook

    with Workbook("cm.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["bc", "fc", "bf", "Ef", "tf", "Lf"])
        sheet.write_row(1, 0, [200, 40.1, 100, 240, 0.1178])
        sheet.write(1, 5, 15, book.add_format({"num_format": '0.0" cm"'}))
    expected = pytest.approx([json.loads(command(SHEET, "--json"))["predicted"]])
    for copy in ("out.xlsx", "out.csv"):
        assert json.loads(command(f"predict sheet cm.xlsx --json -o {copy}"))["predicted"] == expected
        assert json.loads(command(f"predict sheet {copy} --json"))["predicted"] == expected


def test_an_unused_input_and_a_bars_assumed_cover_are_said(command):
    assert json.loads(command(SHEET, "--ft", 2, "--model", "chen-teng", "--json"))["unused"] == ["ft"]
    assert json.loads(command(SHEET, "--ft", 2, "--json"))["unused"] == []
    text = command("predict bar --db 12 --fc 40 --Ef 50 --l_db 5 --surface ribbed")
    assert all(words in text for words in ("Not used by this model: surface", "c_db = 3.5", "bottom"))


def test_masonry_is_in_no_domain(command):
    assert "In domain: NO" in command("predict masonry --bm 200 --bp 50 --tp 0.165 --lb 150 --fut 2 --Ep 230")


def test_the_nearest_beams_have_stirrups_only_if_the_specimen_has(command, databases):
    beam = "predict shear --bw 300 --d 500 --a_d 3 --fc 45 --rho_f 2% --Ef 55 --nearest --json"
    assert json.loads(command(beam))["nearest"]["rho_v"] == [0] * 5
    assert min(json.loads(command(f"{beam} --rho_v 0.01% --Ev 50 --fv 800"))["nearest"]["rho_v"]) > 0


def test_a_corrected_model_gives_its_base_and_correction(command):
    result = json.loads(command(SHEET, "--model", "ga-bp", "--json"))
    assert result["base"] * result["correction"] == pytest.approx(result["predicted"])
    assert "Base: " in command(SHEET, "--model", "ga-bp", "--details")


def test_the_retention_is_in_the_text_the_table_and_the_json(command):
    rows = [  # generated: a year leaves 80%
        f"{lab},{width},200,30,{days},{0.25 * width * (0.8 if days else 1) * (1 + 0.01 * lab)}"
        for lab in range(4)
        for width in (30, 50, 80)
        for days in (0, 365)
    ]
    Path("aged.csv").write_text("\n".join(["series,bf,paste_length,concrete_strength,cycles,Pu", *rows]))
    command("train durability aged.csv -o aged.json")
    words = (
        "predict durability --model aged.json --bf 50 --paste_length 200 --concrete_strength 30 --cycles 365"
    )
    retention = json.loads(command(f"{words} --json"))["retention"]
    assert retention == pytest.approx(0.8, abs=0.02)
    assert f"{retention:.4f}" in command(words)
    assert "retention" in command("predict durability aged.csv --model aged.json").splitlines()[0]
