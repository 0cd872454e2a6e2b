"""A Toolbox on a scratch folder, with steadyhand's own state and logs kept in scratch folders too."""

import os
import tempfile
from contextlib import ExitStack

import pytest

from steadyhand import Environment, Toolbox
from steadyhand.fs import LocalFileSystem, MemoryFileSystem, OverlayFileSystem
from support.tools import Place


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
def no_waits(monkeypatch):
    """For a test of many small changes, which would spend its time waiting for the disk."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def open_box(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Toolbox(tmp_path, **options))


@pytest.fixture
def box(open_box):
    return open_box()


@pytest.fixture(params=["local", "memory", "overlay"])
def place(request, tmp_path):
    """A default Toolbox on each file system. What is planted in the overlay lies in its lower layer."""
    lower = MemoryFileSystem() if request.param == "memory" else LocalFileSystem()
    lower.makedirs(str(tmp_path))
    fs = OverlayFileSystem(lower) if request.param == "overlay" else lower
    with Toolbox(root=tmp_path, env=Environment(fs)) as box:
        yield Place(box, fs, lower, str(tmp_path))


@pytest.fixture
def file(tmp_path):
    """The file that the tests call "f"."""
    return tmp_path / "f"
