"""Every back end that ships passes the contract that others can import."""

import pytest

from steadyhand import Environment
from steadyhand.contract import FileSystemContract, ShellContract
from steadyhand.fs import LocalFileSystem, MemoryFileSystem, OverlayFileSystem, atomic
from steadyhand.shell import LocalShell
from support.tools import run_python


@pytest.fixture
def folder(env, tmp_path):
    env.fs.makedirs(str(tmp_path))
    return str(tmp_path)


class TestFileSystems(FileSystemContract):
    @pytest.fixture(params=["local", "local with named drafts", "memory", "overlay"])
    def env(self, request, monkeypatch):
        if request.param == "local with named drafts":  # As on macOS.
            monkeypatch.setattr(atomic, "_NAMELESS", 0)
        others = {"memory": MemoryFileSystem(), "overlay": OverlayFileSystem(LocalFileSystem())}
        return Environment(others.get(request.param, LocalFileSystem()))


class TestShells(ShellContract):
    @pytest.fixture(params=[None, "/bin/sh"])
    def env(self, request, logs):
        return Environment(LocalFileSystem(), LocalShell(request.param))


def test_the_package_needs_only_the_standard_library(tmp_path):
    program = """
before = set(sys.modules)
import steadyhand.cli, steadyhand.contract
box.write("f", "a"), box.edit("f", "b", "c"), box.shell("true")
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
loaded.discard("_missing_stdlib_info")  # Part of Python 3.15, which leaves it out of its own list.
print(loaded - sys.stdlib_module_names, "pytest" in sys.modules)
"""
    assert run_python(program, tmp_path) == (0, "{'steadyhand'} False")


def test_the_file_tools_work_with_what_windows_offers(tmp_path):
    """Only a simulation: no fcntl, no nameless files, and a stand-in for msvcrt."""
    program = """
import hashlib, types
for name in [name for name in sys.modules if name.startswith("steadyhand")]:
    del sys.modules[name]
locks = []
sys.modules["msvcrt"] = types.SimpleNamespace(LK_NBLCK=2, locking=lambda *given: locks.append(given))
sys.modules["fcntl"], sys.platform = None, "win32"
for name in "O_TMPFILE O_NONBLOCK O_NOFOLLOW fchmod fchown geteuid killpg register_at_fork".split():
    vars(os).pop(name, None)
from steadyhand import Toolbox
box = Toolbox()
box.write("d/f", "a"), box.edit("d/f", "a", "b")
print(box.read("d/f").text, len(locks), *[tool["name"] for tool in box.schemas()], os.listdir("d"))
"""
    assert run_python(program, tmp_path) == (0, "1\tb 2 read write edit ['f']")
