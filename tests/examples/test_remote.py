"""The example of a remote file system keeps the contract. `sh -c` takes a command just as `ssh HOST` does."""

import runpy
import sys

import pytest

from steadyhand import Environment
from steadyhand.contract import FileSystemContract
from support.agent_model import EXAMPLES

pytestmark = pytest.mark.long

RemoteFileSystem = runpy.run_path(EXAMPLES / "remote.py")["RemoteFileSystem"]


@pytest.mark.skipif(sys.platform != "linux", reason="the example needs GNU coreutils")
class TestRemote(FileSystemContract):
    @pytest.fixture
    def env(self):
        return Environment(RemoteFileSystem(["sh", "-c"]))

    @pytest.fixture
    def folder(self, tmp_path):
        return str(tmp_path)
