"""Every download here is of made-up bytes, from a server of the test's own on the loopback address."""

import hashlib
import socket
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from frpbond.cli.main import main
from frpbond.errors import InputError
from frpbond.tables import databases
from frpbond.tables.databases.download import fetch

CONTENT = b"made-up bytes" * 1000
PINNED = replace(
    databases.DATABASES["bar-beam"], size=len(CONTENT), sha256=hashlib.sha256(CONTENT).hexdigest()
)


class Mirror(BaseHTTPRequestHandler):
    """The folder in the address says how to behave."""

    def do_GET(self):
        self.server.requests.append(self.path)
        behaviour, finished = self.path.split("/")[1], self.server.finished
        if behaviour == "silent":
            finished.wait()
            return
        self.send_response(404 if behaviour == "missing" else 200)
        self.end_headers()
        bodies = {"good": CONTENT, "altered": CONTENT.upper(), "short": CONTENT[:-1]}
        with suppress(ConnectionError):
            self.wfile.write(bodies.get(behaviour, b""))
            while behaviour == "endless" and not finished.is_set():
                self.wfile.write(CONTENT)
            while behaviour == "trickle" and not finished.wait(0.02):
                self.wfile.write(b".")

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("FRPBOND_DATA", str(tmp_path / "new" / "folder"))
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests, server.finished = [], threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_a_file_is_fetched_once(server):
    assert [fetch(PINNED, f"{server.address}/good/") for _ in range(2)] == [True, False]
    assert server.requests == ["/good/bar_beam.xlsx"]
    assert [path.read_bytes() for path in databases.data_folder().iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    ("behaviour", "timeout", "message"),
    [
        ("altered", 30, "checksum"),
        ("short", 30, "checksum"),
        ("endless", 30, "checksum"),
        ("missing", 30, "404"),
        ("silent", 0.2, "timed out"),
        ("trickle", 0.2, "timed out"),
    ],
)
def test_a_bad_download_leaves_nothing(server, tmp_path, behaviour, timeout, message):
    with pytest.raises(InputError, match=message):
        fetch(PINNED, f"{server.address}/{behaviour}", timeout)
    assert not list(tmp_path.iterdir())


def test_a_mirror_that_is_down_is_named(server):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(InputError, match=f"cannot fetch {address}/bar_beam.xlsx"):
            fetch(PINNED, address)


def test_a_folder_is_no_mirror(server, tmp_path):
    with pytest.raises(InputError, match="set FRPBOND_DATA"):
        fetch(PINNED, str(tmp_path))


def test_another_file_of_that_name_is_not_overwritten(server):
    PINNED.path.parent.mkdir(parents=True)
    PINNED.path.write_bytes(b"my own tests")
    with pytest.raises(InputError, match="move it away"):
        fetch(PINNED, f"{server.address}/good")
    assert PINNED.path.read_bytes() == b"my own tests"


def test_the_command_fetches_the_named_database_from_the_mirror(server, monkeypatch, capsys):
    monkeypatch.setitem(databases.DATABASES, PINNED.name, PINNED)
    assert main(["data", "fetch", "bar-beam", "--from", f"{server.address}/good"]) == 0
    assert capsys.readouterr().out == f"bar-beam: fetched to {PINNED.path}\n"
    assert main(["data", "fetch", "shear", "--from", f"{server.address}/good"]) == 2
    assert "checksum of the shear database" in capsys.readouterr().err
