"""Landing with no remote. What only a server can show is in test_on_gitea.py and test_on_github.py."""

import json
import shlex
import subprocess
import sys

import pytest

from support.landing import (
    ANSWERS,
    CHANGELOG,
    NOTE_EN,
    NOTE_ZH,
    elsewhere,
    engine,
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
from support.pages import RECORD, TARGET, change_source
from twinpage.forge.local import Local
from twinpage.git.repository import Git
from twinpage.landing import commit, preparing
from twinpage.messages.errors import TwinpageError
from twinpage.store import journal
from twinpage.store.changes import FileChange

LANDED = ["Merge branch 'topic'", "docs: sync the changelog", "feat: add retries", "chore: begin"]


@pytest.fixture
def topic(repo):
    return feature(start(repo))


def test_a_branch_goes_from_the_gate_to_a_merge_by_the_command_as_printed(topic):
    summary = topic.root.parent / "my summary.md"
    summary.write_text("Retries, **at last**.")
    waiting = topic.twinpage("land", "--body-file", summary)
    assert waiting.code == 3
    assert "Retries, **at last**." in waiting.out
    assert subjects(topic, "main") == ["chore: begin"]
    assert topic.git("show", "--name-only", "--format=") == CHANGELOG

    assert topic.twinpage(*shlex.split(waiting.out.splitlines()[-1])[1:]).code == 0
    assert subjects(topic, "main") == LANDED
    assert "Closes #7" in topic.git("log", "-1", "--format=%b", "main")
    assert topic.git("tag") == ""


@pytest.mark.parametrize(
    ("method", "history"),
    [
        ("squash", ["feat: add retries", "chore: meanwhile", "chore: begin"]),
        ("rebase", ["docs: sync the changelog", "feat: add retries", "chore: meanwhile", "chore: begin"]),
    ],
)
def test_squash_and_rebase_land_once_however_often_they_are_run(repo, method, history):
    feature(start(repo, f'merge = "{method}"\n'))
    elsewhere(repo, "main")
    token = gate(repo, "land")
    for arguments in (["--confirm", token], ["--confirm", token], []):
        run(repo, "land", *arguments, code=0)
    assert subjects(repo, "main") == history
    assert repo.git("diff", "main", "topic") == ""
    assert len(repo.git("worktree", "list").splitlines()) == 1


def test_whatever_changes_after_the_gate_voids_the_token_and_nothing_is_done(topic):
    def refusal(*arguments):
        before = refs(topic)
        report = run(topic, "land", *arguments, code=1)
        assert refs(topic) == before
        return report["confirmation"]

    assert "no open pull request" in refusal("--confirm", "guess")
    token = gate(topic, "land")
    assert "other commits" in refusal("--confirm", "")
    assert "the description" in refusal("--confirm", token, "--title", "feat: something else")
    topic.commit("feat: slip this in")
    assert "the head has moved" in refusal("--confirm", token)
    token = gate(topic, "land")
    elsewhere(topic, "main")
    assert "the base has moved" in refusal("--confirm", token)
    run(topic, "land", "--confirm", gate(topic, "land"), code=0)


def test_a_summary_edited_after_the_gate_voids_the_token(topic):
    summary = topic.root.parent / "summary.md"
    summary.write_text("One thing.")
    token = gate(topic, "land", "--body-file", summary)
    summary.write_text("Another thing.")
    assert "void" in run(topic, "land", "--body-file", summary, "--confirm", token, code=1)["confirmation"]


def test_a_kill_after_each_step_is_followed_by_a_rerun_that_repeats_nothing(topic):
    for owner, name in ((commit, "apply"), (preparing, "commit_edits"), (Local, "create_pull")):
        killed_after(topic, owner, name, "land")
    token = gate(topic, "land")
    assert gate(topic, "land") == token
    for name in ("_save", "merge"):
        killed_after(topic, Local, name, "land", "--confirm", token)
    assert "already merged" in run(topic, "land", "--confirm", token, code=0)["land"]
    assert subjects(topic, "main") == LANDED
    assert topic.read(CHANGELOG).lower().count("retries") == 1


def test_a_stale_research_note_stops_everything_until_the_packet_is_filled(topic):
    change_source(topic)
    head = topic.commit("docs: correct the note")
    report = run(topic, "land", code=1)
    assert report["research"].startswith("blocked")
    assert "pull-request" not in report
    assert (topic.git("rev-parse", "HEAD"), topic.git("status", "--porcelain")) == (head, "")

    next_command = shlex.split(report["translate"].split("then run: ")[1].splitlines()[0])
    packet = json.loads(topic.read(next_command[-1]))
    for segment in packet["segments"]:
        segment["translation"] = ANSWERS[segment["source"]]
    topic.write(next_command[-1], json.dumps(packet))
    assert topic.twinpage(*next_command[1:]).code == 0
    topic.commit("docs: translate")
    assert "in sync" in run(topic, "land", code=3)["research"]


def test_an_engine_mends_the_english_once_even_when_the_commit_fails_at_first(topic):
    change_source(topic)
    topic.replace(NOTE_ZH, "30", "45")
    topic.commit("docs: correct the notes")
    options, calls = engine(topic)
    refusing = hook(topic.root / ".git", "pre-commit", "echo not today; exit 1")
    assert "not today" in run(topic, "land", *options, code=1)["commit"]
    paid = calls.read_text()
    refusing.unlink()
    gate(topic, "land", *options)
    assert calls.read_text() == paid
    committed = set(topic.git("show", "--name-only", "--format=").split())
    assert committed == {CHANGELOG, TARGET, RECORD, NOTE_EN, f".twinpage/{NOTE_EN}.sync"}
    assert "45 seconds" in topic.read(NOTE_EN)


def test_the_translations_are_shown_before_the_confirmation_also_on_a_rerun(topic):
    topic.replace(NOTE_ZH, "30", "45")
    topic.commit("docs: correct the note")
    shown = topic.twinpage("land", *engine(topic)[0]).out.partition("Waiting for the maintainer")[0]
    assert f"{NOTE_ZH}:5\n    | 超时为 45 秒。\n  ::: {NOTE_EN}:7\n    | The time-out is 45 seconds." in shown
    assert run(topic, "land", code=3)["translations"] == [
        {
            "kind": "paragraph",
            "source": {"path": NOTE_ZH, "line": 5, "text": "超时为 45 秒。"},
            "target": {"path": NOTE_EN, "line": 7, "text": "The time-out is 45 seconds."},
        }
    ]
    assert "| `超时为 45 秒。` | `The time-out is 45" in topic.twinpage("land", "--format", "markdown").out
    topic.twinpage("accept", NOTE_EN)
    topic.commit("docs: review the translation")
    assert run(topic, "land", code=3)["translations"] is None


def test_an_engine_that_fails_on_a_research_note_opens_no_pull_request(topic):
    change_source(topic)
    topic.commit("docs: correct the note")
    before = topic.files()
    report = run(topic, "land", *engine(topic, answers={})[0], code=1)
    assert report["translate"].startswith("blocked")
    assert "pull-request" not in report
    assert topic.files() == before


def test_a_pages_first_translation_gets_its_entry_in_the_same_run(repo):
    start(repo).git("rm", "-q", NOTE_EN, f".twinpage/{NOTE_EN}.sync")
    repo.commit("docs: leave the note untranslated")
    repo.git("switch", "-qc", "topic")
    repo.commit("docs: shorten the note", {NOTE_ZH: "超时为 45 秒。\n"})
    report = run(repo, "land", *engine(repo)[0], code=3)
    assert (CHANGELOG in report["commit"], NOTE_EN in report["commit"]) == (True, True)


def test_a_summary_may_come_from_standard_input(topic):
    done = topic.twinpage("land", "--body-file", "-", input="从标准输入读到的摘要。")
    assert (done.code, "从标准输入读到的摘要。" in done.out) == (3, True)


def test_a_file_edited_after_a_failed_commit_is_left_to_its_editor(topic):
    killed_after(topic, commit, "apply", "land")
    topic.replace(CHANGELOG, "A cache.", "A better cache.")
    assert "not clean" in run(topic, "land", code=1)["preflight"]
    assert "A better cache." in topic.read(CHANGELOG)
    assert subjects(topic)[0] == "feat: add retries"


def test_the_readme_mirror_is_proposed_and_never_written(topic):
    topic.replace("README.zh-CN.md", "随时可以删除", "重启之后仍然有效")
    topic.commit("docs: correct the README")
    before = topic.read("README.md")
    assert "twinpage translate README.zh-CN.md" in run(topic, "land", code=3)["mirror"]
    assert (
        "+The cache is kept on disk and stays valid" in run(topic, "land", *engine(topic)[0], code=3)["diff"]
    )
    assert topic.read("README.md") == before


def colours_on_main(repo):
    repo.git("switch", "-q", "main")
    repo.twinpage("changelog", "add", "Added", "Colours.")
    repo.commit("feat: add colours")
    repo.git("switch", "-q", "topic")


@pytest.mark.parametrize("method", ["merge", "rebase"])
def test_the_base_is_merged_in_before_an_entry_that_would_conflict_with_its_own(topic, method):
    colours_on_main(topic)
    assert "would merge main in" in run(topic, "land", "--dry-run", code=0)["update"]
    run(topic, "land", "--merge", method, "--confirm", gate(topic, "land", "--merge", method), code=0)
    assert "- A cache.\n- Colours.\n- Add retries" in topic.git("show", f"main:{CHANGELOG}")


def test_parallel_entries_only_warn_in_a_check_and_stop_only_a_rebase(topic):
    topic.twinpage("changelog", "add", "Added", "Retries.")
    topic.commit()
    colours_on_main(topic)
    before = refs(topic)
    assert topic.twinpage("land", "--check").code == 0
    assert "--merge squash" in run(topic, "land", "--merge", "rebase", code=1)["update"]
    assert refs(topic) == before


def test_a_local_pull_request_is_landed_by_number_from_another_branch(topic):
    gate(topic, "land", "--no-changelog", "it can wait")
    topic.git("switch", "-q", "main")
    assert "no local pull request 2" in topic.twinpage("land", "--pr", 2).err
    run(topic, "land", "--pr", 1, "--confirm", gate(topic, "land", "--pr", 1), code=0)
    assert subjects(topic) == LANDED


def test_a_reason_for_no_entry_is_shown_and_nothing_is_committed(topic):
    report = run(topic, "land", "--no-changelog", "it is behind a flag", code=3)
    assert "none, because it is behind a flag" in report["description"]
    assert subjects(topic)[0] == "feat: add retries"


def test_a_dry_run_shows_the_plan_and_the_diff_and_changes_nothing(topic):
    before = topic.files(), refs(topic)
    report = run(topic, "land", "--dry-run", code=0)
    assert f"+++ b/{CHANGELOG}" in report["diff"]
    assert "would ask" in report["land"]
    assert (topic.files(), refs(topic)) == before


def test_a_base_that_is_checked_out_elsewhere_gets_the_files_too(topic, tmp_path):
    topic.git("worktree", "add", "-q", str(tmp_path / "base"), "main")
    run(topic, "land", "--confirm", gate(topic, "land"), code=0)
    assert (tmp_path / "base/src/app.py").read_text() == "retries = 3\n"


def test_the_base_a_detached_head_and_a_dirty_tree_block(topic):
    topic.write("scratch.txt", "mine")
    assert "scratch.txt" in run(topic, "land", code=1)["preflight"]
    topic.git("switch", "-q", "--detach")
    assert "detached" in run(topic, "land", code=1)["preflight"]
    topic.git("switch", "-q", "main")
    assert "is the base" in run(topic, "land", code=1)["preflight"]


def test_two_runs_at_once_are_refused(topic):
    with commit.lock_repository(Git(topic.root)):
        done = topic.twinpage("land")
    assert (done.code, "is running" in done.err) == (2, True)


def test_there_is_no_yes_and_a_go_in_a_pipe_is_not_consent(topic):
    assert topic.twinpage("land", "--yes").code == 2
    assert topic.twinpage("land", input="go\n").code == 3
    assert subjects(topic, "main") == ["chore: begin"]


def test_a_terminal_is_asked_and_what_moves_while_it_waits_is_noticed(topic):
    assert on_a_terminal(topic, "land", "yes")[0] == 3
    code, screen = on_a_terminal(topic, "land", "go", meanwhile=lambda: elsewhere(topic, "main"))
    assert (code, "the base has moved" in screen) == (1, True)
    assert on_a_terminal(topic, "land", "确认")[0] == 0
    assert subjects(topic, "main")[0] == "Merge branch 'topic'"


def test_check_loads_neither_the_forges_nor_the_translator(topic):
    program = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from twinpage.cli import land_pr; land_pr()",
        "--check",
    ]
    loaded = subprocess.run(program, cwd=topic.root, capture_output=True, text=True).stderr
    assert "twinpage.landing.gate" in loaded
    assert [
        name
        for name in ("git", "httpx", "rich", "twinpage.translate.run", "twinpage.forge.choice")
        if f" {name}\n" in loaded
    ] == []


def test_a_kill_between_two_translated_pages_is_mended_by_the_next_run(topic):
    change_source(topic)
    topic.replace(NOTE_ZH, "30", "45")
    topic.commit("docs: correct the notes")
    options, calls = engine(topic)
    killed_after(topic, journal, "apply", "land", *options)
    paid = calls.read_text()
    gate(topic, "land", *options)
    assert (calls.read_text(), topic.git("status", "--porcelain")) == (paid, "")
    assert {TARGET, RECORD, NOTE_EN, CHANGELOG} <= set(topic.git("diff", "--name-only", "main").split())


def test_a_commit_hooks_own_patterns_still_match(topic):
    hook(topic.root / ".git", "pre-commit", "git diff --cached --name-only -- '*.md'; exit 1")
    assert CHANGELOG in run(topic, "land", code=1)["commit"]


def test_with_the_changelog_step_off_no_entry_is_invented_or_mentioned(repo):
    report = run(feature(start(repo, 'gate.changelog = "off"\n')), "land", code=3)
    assert ("commit" in report, "Changelog" in report["description"]) == (False, False)


def test_nothing_is_written_through_a_link_into_gits_own_files(topic):
    (topic.root / "notes.md").symlink_to(".git/description")
    with pytest.raises(TwinpageError, match="git's own folder"):
        commit.journal_edits(topic.project(), journal.ChangeSet([FileChange("notes.md", None, b"text")]))
