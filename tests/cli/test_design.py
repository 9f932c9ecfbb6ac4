import json
from pathlib import Path

import pytest

PLATE = "design sheet --bc 200 --fc 35 --bf 50 --Ef 165 --tf 1.2"
BEAM = "design shear --model aci-440-11 --bw 12in --d 20in --a_d 3 --fc 5000psi --rho_f 2% --Ef 55 --Ev 50 --fv 800"


def test_an_anchorage_shows_both_lengths(command):
    found = json.loads(command(f"{PLATE} --load 9 --gamma 1.25 --json"))
    assert found["value"] >= found["figures"]["Le"]["value"] > 2 * found["without_minimum"]
    assert found["resistance"] == pytest.approx(found["lower"] / 1.25)
    assert found["utilisation"] == pytest.approx(9 / found["resistance"])
    assert found["units"] == {"value": "mm", "force": "kN", "stress": "MPa"}
    text = command(f"{PLATE} --load 9 --gamma 1.25")
    assert all(f"Lf = {found[key]:g} mm" in text for key in ("value", "without_minimum"))


def test_us_units_need_the_loads_unit_and_reach_the_messages(command):
    assert "4.5kip" in command(f"{PLATE} --load 4.5 --units us", status=2)
    assert "60ksi" in command("design bar --db 16 --fc 40 --Ef 50 --c_db 3 --ffu 60 --units us", status=2)
    for change in (
        "--load 40kip",
        "--load 1kip --fc 2000psi",
        "--load 1kip --fc 20ksi",
        "--load 2kip --ffu 5ksi",
    ):
        message = command(f"{PLATE} --units us {change}", status=2).splitlines()[-1]
        assert not any(unit in message for unit in (" kN", " mm", " MPa")), message


def test_a_spacing_in_inches_is_rounded_down(command):
    words = f"{BEAM} --load 40kip --Av 0.22in2 --units us"
    exact, printed = json.loads(command(f"{words} --json"))["value"], command(words).split()
    assert printed[:2] == ["Greatest", "s"]
    assert 0.999 * exact < float(printed[3]) <= exact


def test_flags_fill_the_sheet_and_need_one(command):
    command(f"{BEAM} --load 150 --report b1.html --project Depot --title B1 --checked-by CD")
    assert all(text in Path("b1.html").read_text(encoding="utf-8") for text in ("Depot", "<h1>B1", "CD"))
    assert "add --report" in command(f"{BEAM} --load 150 --project Depot", status=2)
