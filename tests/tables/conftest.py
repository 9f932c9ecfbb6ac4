from contextvars import copy_context

import pytest

from frpbond.errors import AT_COMMAND, InputError
from frpbond.problems import get_problem
from frpbond.tables.specimens import ReadOptions, read_specimens


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes exactly as given, and returns the path."""

    def save(content, name="tests.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    """Reads text, bytes or a path as specimens."""

    def read(source, problem="sheet", with_target=False, given=None, **options):
        path = saved(source) if isinstance(source, str | bytes) else source
        return read_specimens(path, get_problem(problem), with_target, ReadOptions(**options), given)

    return read


@pytest.fixture
def refusal(read):
    """The message with which `read` refuses, as the command words it."""

    def refusal(*args, **options):
        context = copy_context()
        context.run(AT_COMMAND.set, True)
        with pytest.raises(InputError) as caught:
            context.run(read, *args, **options)
        return str(caught.value)

    return refusal
