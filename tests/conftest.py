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
    """CI installs every program, so there only the corpora, which it cannot fetch, may be missing."""
    report = yield
    excused = item.get_closest_marker("corpora") and "TWINPAGE_CORPORA" not in os.environ
    if report.skipped and item.config.getoption("--no-skips") and not excused:
        report.outcome = "failed"
        report.longrepr = f"this test may not be skipped here. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def scratch_state(tmp_path_factory):
    """A default Toolbox has a trash, which must not be that of the user who runs the tests."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed; .ci/run installs it")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def gitea_program():
    return program("gitea")


@pytest.fixture(scope="session")
def act_program():
    return program("act")


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("TWINPAGE_CORPORA")
    return Path(folder).resolve() if folder else pytest.skip("TWINPAGE_CORPORA is not set")


@pytest.fixture
def nano(corpora, tmp_path):
    """A fresh clone of the sample history."""
    subprocess.run(["git", "clone", "-q", corpora / "nano-docs.bundle", tmp_path / "nano"], check=True)
    return Repo(tmp_path / "nano")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def extended(tmp_path):
    return Extended(tmp_path / "extended")
