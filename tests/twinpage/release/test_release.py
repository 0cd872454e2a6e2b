"""Releasing with no remote."""

import json
import re
import sys
from datetime import date

import pytest

from support.landing import (
    CHANGELOG,
    NOTE_EN,
    NOTE_ZH,
    feature,
    gate,
    hook,
    killed_after,
    on_a_terminal,
    refs,
    run,
    start,
    subjects,
)
from support.pages import change_source
from support.translating import unreviewed
from twinpage.landing import commit
from twinpage.release import run as release
from twinpage.release.publish import Publication


def verifying(script, timeout=60):
    return f"[release]\ntimeout = {timeout}\nverify = {json.dumps([sys.executable, '-c', script, '{tag}'])}\n"


def test_a_branch_is_landed_and_released_with_plain_git(repo):
    feature(start(repo))
    run(repo, "land", "--confirm", gate(repo, "land"), code=0)
    repo.git("switch", "-q", "main")
    repo.git("tag", "nightly")
    before = repo.files(), refs(repo)
    preview, waiting = run(repo, "release", "--dry-run", code=0), run(repo, "release", code=3)
    assert preview["diff"] == waiting["diff"]
    assert (repo.files(), refs(repo)) == before

    run(repo, "release", "--confirm", waiting["token"], code=0)
    today = date.today()
    assert f"## [Unreleased]\n\n## [0.2.0] - {today}\n" in repo.read(CHANGELOG)
    assert all(f"## 0.2.0 - {today:%Y.%m.%d}\n" in repo.read(note) for note in (NOTE_ZH, NOTE_EN))
    assert 'version = "0.2.0"' in repo.read("pyproject.toml")
    assert (repo.git("describe"), repo.git("status", "--porcelain"), repo.findings()) == ("v0.2.0", "", [])
    notes = repo.git("tag", "-l", "--format=%(contents)", "v0.2.0")
    assert all(part in notes for part in ("### Added", "retries", NOTE_ZH, NOTE_EN))
    assert "no entries" in run(repo, "release", code=1)["changelog"]


@pytest.mark.parametrize(
    ("latest", "group", "proposed"),
    [
        ("0.2.0", "Fixed", "0.2.1"),
        ("0.2.0", "Removed", "0.3.0"),
        ("1.4.2", "Changed", "1.5.0"),
        ("1.4.2", "Removed", "2.0.0"),
    ],
)
def test_the_entries_decide_the_version(repo, latest, group, proposed):
    text = f"# Changelog\n\n## [Unreleased]\n\n### {group}\n\n- This.\n\n## [{latest}] - 2020-01-01\n"
    repo.commit("chore: begin", {"CHANGELOG.md": text})
    assert run(repo, "release", "--dry-run", code=0)["title"] == f"v{proposed}"


def test_a_named_version_goes_to_its_own_series_and_must_be_new(repo):
    start(repo).git("tag", "v3.0.0", repo.git("commit-tree", "HEAD^{tree}", "-m", "unrelated"))
    assert "not later" in run(repo, "release", "0.1.0", code=1)["version"]
    assert "exists" in run(repo, "release", "3.0.0", code=1)["version"]
    assert repo.twinpage("release", "soon").code == 2
    waiting = run(repo, "release", "v1.0.0", code=3)
    assert "0.2.0 - YYYY.MM.DD" in waiting["dev-notes"]
    assert "void" in run(repo, "release", "--confirm", waiting["token"], code=1)["confirmation"]
    run(repo, "release", "1.0.0", "--confirm", waiting["token"], code=0)
    assert "A cache." in repo.read("docs/changelogs/1.0.x.md")
    assert "A cache." not in repo.read(CHANGELOG)


def test_another_branch_a_dirty_tree_and_a_stale_page_block(repo):
    start(repo).git("switch", "-qc", "topic")
    assert "git switch main" in run(repo, "release", code=1)["preflight"]
    repo.git("switch", "-q", "main")
    change_source(repo)
    assert "not clean" in run(repo, "release", code=1)["preflight"]
    repo.commit()
    assert run(repo, "release", code=1)["sync"].startswith("blocked")


def test_a_new_commit_or_a_new_day_voids_the_token(repo, monkeypatch):
    token = gate(start(repo), "release")
    repo.commit("chore: meanwhile")
    assert "void" in run(repo, "release", "--confirm", token, code=1)["confirmation"]
    token = gate(repo, "release")
    monkeypatch.setattr(release, "date", type("Later", (), {"today": lambda: date(2999, 1, 1)}))
    assert "the date" in run(repo, "release", "--confirm", token, code=1)["confirmation"]
    assert (repo.git("tag"), repo.git("status", "--porcelain")) == ("", "")


def test_a_kill_after_each_step_is_followed_by_a_rerun_with_the_same_token(repo):
    token = gate(start(repo, verifying("")), "release")
    steps = (
        (commit, "apply"),
        (release, "commit_edits"),
        (Publication, "_tag"),
        (Publication, "publish"),
        (Publication, "verify"),
    )
    for owner, name in steps:
        killed_after(repo, owner, name, "release", "--confirm", token)
        assert gate(repo, "release") == token
    run(repo, "release", "--confirm", token, code=0)
    assert "already released" in run(repo, "release", "--confirm", token, code=0)["release"]
    assert (subjects(repo), repo.git("tag")) == (["chore(release): v0.2.0", "chore: begin"], "v0.2.0")


def test_a_hook_can_refuse_the_commit_but_not_change_what_is_tagged(repo):
    token, before = gate(start(repo), "release"), repo.files()
    hook(repo.root / ".git", "pre-commit", "exit 1")
    run(repo, "release", "--confirm", token, code=1)
    assert (repo.files(), repo.git("status", "--porcelain")) == (before, "")
    hook(repo.root / ".git", "pre-commit", "echo '# more' >> pyproject.toml; git add pyproject.toml")
    assert "a hook changed" in run(repo, "release", "--confirm", token, code=1)["commit"]
    assert repo.git("tag") == ""


def test_verify_is_shown_first_runs_only_once_confirmed_and_gets_no_token(repo, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "0123456789")
    script = (
        "import os, sys; print(sys.argv[1], os.environ.get('GH_TOKEN')); open('../ran', 'w'); open('../ok')"
    )
    waiting = run(start(repo, verifying(script)), "release", code=3)
    assert "sys.argv[1]" in waiting["verify"]
    assert not (repo.root.parent / "ran").exists()
    assert "v0.2.0 None" in run(repo, "release", "--confirm", waiting["token"], code=1)["verify"]
    repo.write("../ok", "")
    assert "succeeded" in run(repo, "release", "--confirm", waiting["token"], code=0)["verify"]


def test_a_verify_that_hangs_is_ended_and_does_not_hold_up_the_next_release(repo):
    start(repo, verifying("import time; time.sleep(600)", timeout=0.2))
    assert "timed out" in run(repo, "release", "--confirm", gate(repo, "release"), code=1)["verify"]
    repo.twinpage("changelog", "add", "Fixed", "The hang.")
    repo.commit("fix: end the hang")
    assert run(repo, "release", code=3)["title"] == "v0.2.1"


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_dating_a_note_keeps_its_encoding_and_line_endings(repo, autocrlf):
    start(repo)
    saved = repo.read(NOTE_ZH).replace("\n", "\r\n")
    repo.write("twinpage.toml", repo.read("twinpage.toml") + f'\n[encodings]\n"{NOTE_ZH}" = "gb18030"\n')
    repo.commit("docs: save on another system", {NOTE_ZH: saved.encode("gb18030")})
    repo.git("config", "core.autocrlf", autocrlf)
    run(repo, "release", "--confirm", gate(repo, "release"), code=0)
    dated = saved.replace("YYYY.MM.DD", f"{date.today():%Y.%m.%d}")
    assert (repo.root / NOTE_ZH).read_bytes() == dated.encode("gb18030")


def test_dating_a_note_is_no_review_of_its_heading(repo):
    record = f".twinpage/{NOTE_EN}.sync"
    start(repo).write(record, re.sub(r"( = \w+)", r"\1 unreviewed", repo.read(record)))
    repo.commit("docs: translate")
    run(repo, "release", "--confirm", gate(repo, "release"), code=0)
    assert f"## 0.2.0 - {date.today():%Y.%m.%d}" in unreviewed(repo, NOTE_EN)


def test_a_terminal_is_asked(repo):
    code, screen = on_a_terminal(start(repo), "release", "go")
    assert (code, "A cache." in screen, repo.git("tag")) == (0, True, "v0.2.0")


@pytest.mark.corpora
def test_the_sample_is_released_with_a_warning_of_its_three_stranded_entries(nano):
    waiting = run(nano, "release", code=3)
    assert waiting["stranded"].count("docs/changelogs/0.1.x.md:") == 3
    run(nano, "release", "--confirm", waiting["token"], code=0)
    assert (nano.git("describe"), nano.twinpage("check").code) == ("v0.8.0", 0)


def test_findings_that_do_not_block_stay_out_of_the_way_of_those_that_do(repo):
    start(repo).replace(NOTE_EN, "30 seconds", "31 seconds")
    repo.twinpage("accept", NOTE_EN)
    repo.commit("docs: add a page", {"docs/guide/zh-CN/new.md": "# 新页\n"})
    shown = repo.twinpage("release").out
    assert ("error[missing]" in shown, "error[number]" in shown) == (True, False)
    assert {"missing", "number"} <= {each["rule"] for each in run(repo, "release", code=1)["findings"]}
