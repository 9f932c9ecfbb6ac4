import pytest

from frpbond.cli.main import main
from frpbond.models.catalogue import find_model


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["sheet"], "recommended"),
        (["sheet/ga-bp"], "ga-bp"),
        (["sheet", "--model", "ga-bp"], "ga-bp"),
        (["sheet/chen-teng", "-o", "-"], "chen-teng"),
    ],
)
def test_shipped_models_go_to_standard_output(words, name, capsys):
    assert main(["export", *words, "--to", "c"]) == 0
    assert find_model("sheet", name).checksum in capsys.readouterr().out


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    find_model("masonry").save("model.json")
    return tmp_path / "model.json"


def test_a_model_file_goes_to_a_file(saved, capsys):
    assert main(["export", "model.json", "--to", "python", "-o", "model.py"]) == 0
    assert find_model("masonry").checksum in saved.with_suffix(".py").read_text()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("model.json --to c -o model.json", "also an input"),
        ("masonry --model model.json --to c -o model.json", "also an input"),
        ("model.json --to excel", ".xlsx"),
        ("model.json --to excel -o model.csv", ".xlsx"),
        ("model.json --model mars --to c", "leave out --model"),
        ("absent.json --to c", "no model file"),
        ("sheet/nobody --to c", "chen-teng"),
        ("durability --to c", "frpbond train"),
        ("sheet --to fortran", "invalid choice"),
    ],
)
def test_mistakes_get_one_message_and_change_nothing(line, message, saved, capsys):
    before = saved.read_bytes()
    assert main(["export", *line.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]
