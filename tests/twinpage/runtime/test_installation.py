import json
import shlex
import sys

import pytest

from twinpage.runtime.installation import install_command

INSTALLERS = {
    "pip": [sys.executable, "-m", "pip", "install"],
    "uv": ["uv", "pip", "install", "--python", sys.executable],
}


@pytest.mark.parametrize("installer", INSTALLERS)
@pytest.mark.parametrize(
    ("direct", "ending"),
    [
        ({"url": "file:///a%20b", "dir_info": {"editable": True}}, ["-e", "/a b[llm]"]),
        ({"url": "file:///dist/t.whl", "archive_info": {}}, ["twinpage[llm] @ file:///dist/t.whl"]),
        (
            {"url": "https://example.com/t", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            ["twinpage[llm] @ git+https://example.com/t@abc"],
        ),
    ],
)
def test_an_extra_is_installed_from_where_twinpage_came(tmp_path, monkeypatch, installer, direct, ending):
    installed = tmp_path / "twinpage-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: twinpage\nVersion: 1\n")
    (installed / "INSTALLER").write_text(f"{installer}\n")
    (installed / "direct_url.json").write_text(json.dumps(direct))
    monkeypatch.syspath_prepend(tmp_path)
    assert shlex.split(install_command("llm")) == [*INSTALLERS[installer], *ending]
