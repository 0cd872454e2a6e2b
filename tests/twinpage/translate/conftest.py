import pytest

from support.translating import Translators


@pytest.fixture
def team(tmp_path):
    return Translators.create(tmp_path / "repo")
