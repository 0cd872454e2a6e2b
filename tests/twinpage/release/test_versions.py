"""Versions in every file, from a pre-release to the final one."""

import json
import sys

import pytest

from support.landing import gate, run

CHANGELOG = "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A cache.\n\n## [1.2.0] - 2020-01-01\n"
PYTHON = {
    "pyproject.toml": '# was 1.2.0\r\n[tool.x]\r\nversion = "1.2.0"\r\n'
    "[project]\r\nname = 'My_App'\r\nversion = '@'\r\n",
    "uv.lock": '[[package]]\nname = "dep"\nversion = "1.2.0"\n\n'
    '[[package]]\nname = "my-app"\nversion = "@"\nsource = { editable = "." }\n',
    "src/app.py": '__version__ = "@"\nNEEDS = "dep>=1.2.0"\n',
    "package.json": '{"private": true, "version": "9.0.0"}',
    "twinpage.toml": '[release]\nfiles = ["src/app.py"]\n',
}
NODE = {
    "package.json": '{\n\t"engines": {"x": "1.2.0"},\n\t"version": "@"\n}',
    "package-lock.json": '{"version": "@", "packages": '
    '{"node_modules/a": {"version": "1.2.0"}, "": {"version": "@"}}}\n',
    "VERSION": "@\n",
    "twinpage.toml": '[release]\nfiles = ["VERSION"]\n',
}
RUST = {
    "Cargo.toml": '[workspace.package]\nversion = "@"\n\n[workspace.dependencies]\ndep = "1.2.0"\n',
    "core/Cargo.toml": '[package]\nname = "core"\nversion.workspace = true\n',
    "tool/Cargo.toml": '[package]\nname = "tool"\nversion = "1.2.0"\n',
    "Cargo.lock": '[[package]]\nname = "core"\nversion = "1.2.0"\nsource = "registry+x"\n\n'
    '[[package]]\nname = "core"\nversion = "@"\n\n[[package]]\nname = "tool"\nversion = "1.2.0"\n',
}


def at(files, version):
    return {path: text.replace("@", version) for path, text in files.items()}


def release(repo, *args):
    return run(repo, "release", *args, "--confirm", gate(repo, "release", *args), code=0)


@pytest.mark.parametrize(
    ("files", "prefix", "candidate"),
    [(PYTHON, "", "1.3.0rc{}"), (NODE, "v", "1.3.0-rc.{}"), (RUST, "core/", "1.3.0-rc.{}")],
    ids=["Python", "Node", "Rust"],
)
def test_every_version_is_in_step_through_pre_releases_to_the_final_one(repo, files, prefix, candidate):
    repo.commit("chore: begin", {"CHANGELOG.md": CHANGELOG, **at(files, "1.2.0")})
    repo.git("tag", f"{prefix}1.2.0")

    def is_at(version):
        found = {path: repo.read(path) for path in files}
        return (found, repo.git("describe"), repo.git("status", "-s")) == (
            at(files, version),
            prefix + version,
            "",
        )

    release(repo, "--pre", "rc")
    assert is_at(candidate.format(1))
    repo.twinpage("changelog", "add", "Fixed", "A crash.")
    repo.commit("fix: a crash")
    assert "not later" in run(repo, "release", "--pre", "beta", code=1)["version"]
    assert "A cache." not in release(repo, "--pre", "rc")["description"]
    assert is_at(candidate.format(2))
    assert release(repo)["description"] == "### Added\n\n- A cache.\n\n### Fixed\n\n- A crash."
    assert is_at("1.3.0")


@pytest.mark.parametrize(
    ("stated", "args", "outcome"),
    [
        ("2.0.0rc1", (), "passed: 2.0.0,"),
        ("2.0.0rc1", ("--pre", "rc"), "passed: 2.0.0rc1,"),
        ("2.1", (), "passed: 2.1.0,"),
        ("2.1", ("1.3.0",), "blocked: 1.3.0 is lower than the 2.1"),
        ("1.2.0", ("--pre", "canary"), "blocked: pyproject.toml cannot have the label"),
        ("next", (), "blocked: pyproject.toml has the version 'next'"),
        ('1.2.0"', (), "blocked: cannot read the version"),
    ],
)
def test_a_version_never_goes_backwards_and_one_that_cannot_be_read_stops(repo, stated, args, outcome):
    repo.commit(
        "chore: begin", {"CHANGELOG.md": CHANGELOG, "pyproject.toml": f'[project]\nversion = "{stated}"\n'}
    )
    assert run(repo, "release", *args, "--dry-run", code=int("blocked" in outcome))["version"].startswith(
        outcome
    )


def test_prepare_is_shown_then_run_and_its_changes_are_committed_or_taken_back(repo):
    script = "import sys; open('lock', 'w').write(sys.argv[1]); open('new', 'w'); open('../ok')"
    settings = f"[release]\nprepare = {json.dumps([sys.executable, '-c', script, '{version}'])}\n"
    repo.commit("chore: begin", {"CHANGELOG.md": CHANGELOG, "lock": "old", "twinpage.toml": settings})
    before, waiting = repo.files(), run(repo, "release", code=3)
    assert "sys.argv[1]" in waiting["prepare"]
    assert "exited with 1" in run(repo, "release", "--confirm", waiting["token"], code=1)["prepare"]
    assert repo.files() == before
    repo.write("../ok", "")
    run(repo, "release", "--confirm", waiting["token"], code=0)
    assert (repo.git("show", "v1.3.0:lock"), repo.git("status", "-s")) == ("1.3.0", "")


@pytest.mark.parametrize("mode", ["translated", "generated"])
def test_a_bilingual_changelog_is_cut_in_both_languages_and_passes_check(repo, mode):
    chinese = "# 更新日志\n\n## [未发布]\n\n### 新增\n\n- 缓存。\n\n## [1.2.0] - 2020-01-01\n"
    pairs = f'[[pairs]]\nsource = "CHANGELOG.zh.md"\ntarget = "CHANGELOG.md"\nmode = "{mode}"\n'
    files = {
        "CHANGELOG.md": CHANGELOG,
        "CHANGELOG.zh.md": chinese,
        "twinpage.toml": f'{pairs}[rules]\nbanner = "off"\n',
    }
    repo.commit("chore: begin", files)
    repo.twinpage("accept", ".")
    repo.commit("chore: record")
    for args in (("--pre", "rc"), ()):
        release(repo, *args)
        assert repo.findings() == []
    assert repo.read("CHANGELOG.zh.md").count("### 新增\n\n- 缓存。") == 2
    assert "## [未发布]\n\n## [1.3.0] - " in repo.read("CHANGELOG.zh.md")
