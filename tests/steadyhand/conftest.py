"""A Toolbox on a scratch folder, with steadyhand's own state and logs kept in scratch folders too."""

import tempfile
from contextlib import ExitStack

import pytest

from steadyhand import Toolbox


@pytest.fixture(autouse=True)
def state(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    monkeypatch.delenv("STEADYHAND_TRASH", raising=False)
    return folder


@pytest.fixture
def logs(tmp_path_factory, monkeypatch):
    """The folder for temporary files."""
    folder = tmp_path_factory.mktemp("logs")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def open_box(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Toolbox(tmp_path, **options))


@pytest.fixture
def box(open_box):
    return open_box()


@pytest.fixture
def file(tmp_path):
    """The file that the tests call "f"."""
    return tmp_path / "f"
