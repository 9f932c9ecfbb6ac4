import errno
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from frpbond.errors import InputError
from frpbond.files import refuse_overwrite, replacing


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "tests.csv").write_text(text)
        return path

    return save


def write(path, text="new"):
    with replacing(path) as temporary:
        temporary.write_text(text)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_failure_leaves_the_earlier_file_and_nothing_else(saved, failure):
    path = saved("earlier")
    with pytest.raises(type(failure)) as caught, replacing(path) as temporary:
        temporary.write_text("half")
        raise failure
    assert path.read_text() == "earlier"
    assert list(path.parent.iterdir()) == [path]
    assert getattr(caught.value, "filename", str(path)) == str(path)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_a_write_still_ends_the_process_and_leaves_nothing_behind(saved, number):
    code = (
        "import signal, sys\nfrom frpbond.files import replacing\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "with replacing(sys.argv[1]) as outer, replacing(sys.argv[1] + '2'):\n"
        f"    outer.write_text('half')\n    signal.raise_signal({int(number)})"
    )
    path = saved("earlier")
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -number
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "earlier")


def test_a_programs_own_handler_stays_and_any_thread_may_write(tmp_path):
    earlier = signal.signal(signal.SIGTERM, print)
    try:
        with replacing(tmp_path / "a"):
            assert signal.getsignal(signal.SIGTERM) is print
    finally:
        signal.signal(signal.SIGTERM, earlier)
    write(tmp_path / "a")
    assert signal.getsignal(signal.SIGTERM) == earlier
    with ThreadPoolExecutor(1) as thread:
        thread.submit(write, tmp_path / "b").result()
    assert (tmp_path / "b").read_text() == "new"


def test_link_and_permissions_survive(saved, tmp_path):
    path, link = saved("earlier"), tmp_path / "link.csv"
    path.chmod(0o640)
    link.symlink_to(path)
    write(link)
    assert link.is_symlink()
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o640)


def test_new_file_has_the_usual_permissions(saved, tmp_path):
    write(tmp_path / "new.csv")
    assert (tmp_path / "new.csv").stat().st_mode == saved("plain").stat().st_mode


def test_read_only_file_is_kept(saved, monkeypatch):
    path = saved("earlier")
    monkeypatch.setattr(os, "access", lambda *_: False)  # the superuser may write anything
    with pytest.raises(PermissionError):
        write(path)
    assert path.read_text() == "earlier"


def test_folder_and_missing_folder(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        write(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        write(tmp_path / "absent" / "out.csv")


def test_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert os.read(reader, 10) == b"new"
    assert pipe.is_fifo()
    os.close(reader)
    write(os.devnull)
    assert Path(os.devnull).is_char_device()


def test_standard_output_that_appends_to_a_file(saved):
    code = "from frpbond.files import replacing\nwith replacing('/dev/stdout') as t: t.write_text('new')"
    with (log := saved("earlier ")).open("a") as output:
        subprocess.run([sys.executable, "-c", code], stdout=output, check=True)
    assert log.read_text() == "earlier new"


def test_output_that_is_an_input_under_any_name(saved, tmp_path):
    path = saved("tests")
    (tmp_path / "soft").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    for name in (path, tmp_path / "soft", tmp_path / "hard", f"{tmp_path}/./tests.csv"):
        with pytest.raises(InputError, match="also an input"):
            refuse_overwrite([name], [None, path])
    with pytest.raises(InputError, match="two outputs"):
        refuse_overwrite([tmp_path / "new", tmp_path / "new"], [])
    refuse_overwrite([tmp_path / "new", "-", None, os.devnull, os.devnull], [path, "-"])
