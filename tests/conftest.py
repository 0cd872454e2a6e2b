"""Fixtures for the whole suite: a scratch repository, and the things that a machine may lack."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.extending import Extended
from support.repo import Repo

TOOLS = Path(__file__).parent.parent / ".tools"

# Neither the user's git configuration nor their credentials may reach a test.
for name in [name for name in os.environ if name.startswith(("GIT_", "GH_", "GITHUB_", "GITEA_"))]:
    del os.environ[name]
os.environ.update(
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
    GIT_AUTHOR_NAME="Test",
    GIT_AUTHOR_EMAIL="test@example.com",
    GIT_COMMITTER_NAME="Test",
    GIT_COMMITTER_EMAIL="test@example.com",
    PATH=f"{os.environ['PATH']}{os.pathsep}{TOOLS / 'conda' / 'bin'}",
)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail where a needed program is missing")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With --no-skips, fail a test that skips. Only the corpora, which CI cannot fetch, may be missing."""
    report = yield
    excused = item.get_closest_marker("corpora") and "TWINPAGE_CORPORA" not in os.environ
    if report.skipped and item.config.getoption("--no-skips") and not excused:
        report.outcome = "failed"
        report.longrepr = f"this test may not be skipped here. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def scratch_state(tmp_path_factory):
    """Keep a default Toolbox's trash away from that of the user who runs the tests."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


def find_program(*names):
    """Return the path of the first of these programs that is installed, or skip the test."""
    for name in names:
        if path := shutil.which(name):
            return path
    pytest.skip(f"{names[0]} is not installed; .ci/run installs it")


@pytest.fixture(scope="session")
def chromium():
    return find_program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def gitea_program():
    return find_program("gitea")


@pytest.fixture(scope="session")
def act_program():
    return find_program("act")


@pytest.fixture(scope="session")
def corpora():
    """The folder that TWINPAGE_CORPORA names."""
    folder = os.environ.get("TWINPAGE_CORPORA")
    return Path(folder).resolve() if folder else pytest.skip("TWINPAGE_CORPORA is not set")


@pytest.fixture
def nano(corpora, tmp_path):
    """A fresh clone of the sample history."""
    subprocess.run(["git", "clone", "-q", corpora / "nano-docs.bundle", tmp_path / "nano"], check=True)
    return Repo(tmp_path / "nano")


@pytest.fixture
def repo(tmp_path):
    """An empty git repository on the branch main."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def extended(tmp_path):
    """A copy of twinpage to which a test can add a file."""
    return Extended(tmp_path / "extended")
