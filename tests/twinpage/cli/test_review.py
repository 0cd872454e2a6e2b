"""`twinpage review`, driven through a pseudo-terminal."""

import os
import pty
import select
import sys
from contextlib import suppress

import pytest

from support.translating import EN, RECORD, ZH, round_trip, start, unreviewed

SOURCE = "# 指南\n\n缓存默认开启。\n\n超时为 30 秒。\n\n日志可以删除。\n"
TARGET = "# Guide\n\nThe cache is on by default.\n\nThe time-out is 60 seconds.\n\nLogs may be deleted.\n"


class Terminal:
    def __init__(self, repo, *args, editor="false"):
        self.pid, self.fd = pty.fork()
        if not self.pid:
            os.chdir(repo.root)
            command = [sys.executable, "-m", "twinpage", "review", *args]
            os.execve(sys.executable, command, os.environ | {"NO_COLOR": "1", "VISUAL": editor})

    def read(self):
        """All that is shown up to the next question, or to the end."""
        shown = b""
        with suppress(OSError):
            while not shown.endswith(b"quit? "):
                assert select.select([self.fd], [], [], 60)[0], shown
                shown += os.read(self.fd, 4096)
        return shown.decode()

    def press(self, key):
        os.write(self.fd, key.encode())
        return self.read()

    def end(self):
        os.close(self.fd)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


@pytest.fixture
def project(repo):
    """Two stale blocks, with a wrong number between them."""
    start(repo, SOURCE, TARGET, "translated")
    repo.write(ZH, SOURCE.replace("默认开启", "默认是开启的").replace("可以删除", "不可以删除"))
    return repo


def left(repo):
    return sorted((finding["rule"], finding["line"]) for finding in repo.findings())


def test_each_key_settles_one_finding_and_is_saved_before_the_next_question(project):
    terminal = Terminal(project)
    shown = terminal.read()
    for line in (
        "- 缓存默认开启。",
        "+ 缓存默认是开启的。",
        "The cache is on by default.",
        "(3 left) [a] accept, [e]",
    ):
        assert line in shown
    assert "不可以删除" in terminal.press("a")
    assert left(project) == [("number", 5), ("stale", 7)]
    shown = terminal.press("s")
    assert "says 60 seconds where" in shown and "[w] waive" in shown and "[a]" not in shown
    assert "1 accepted, 1 waived, 1 skipped, 0 findings left" in terminal.press("w")
    assert (terminal.end(), left(project)) == (0, [("stale", 7)])


def test_the_editor_opens_at_the_line_and_a_mended_finding_is_not_asked_again(project, tmp_path):
    editor = tmp_path / "my editor"
    editor.write_text('#!/bin/sh\nsed -i "${1#+}s/60/30/" "$2"\n')
    editor.chmod(0o755)
    terminal = Terminal(project, "--rule", "number", editor=f"'{editor}'")
    terminal.read()
    assert "(1 left)" in terminal.press("o")
    assert "0 findings left" in terminal.press("e")
    assert (terminal.end(), "30 seconds" in project.read(EN)) == (0, True)


def test_a_block_that_changed_after_it_was_shown_is_shown_again_and_not_accepted(project):
    terminal = Terminal(project, editor="/no/such/editor")
    terminal.read()
    assert "cannot start the editor" in terminal.press("e")
    project.replace(ZH, "默认是开启的", "默认关闭")
    assert "+ 缓存默认关闭。" in terminal.press("a")
    assert "3 findings left" in terminal.press("q")
    assert (terminal.end(), len(left(project))) == (0, 3)


def test_without_a_terminal_it_says_what_to_use_instead(project):
    run = project.twinpage("review", input="a\n")
    assert (run.code, "twinpage accept FILE:LINE" in run.err, len(left(project))) == (2, True, 3)


def test_with_a_base_only_what_the_branch_brought_in_is_asked_about(project):
    project.commit()
    project.git("switch", "-qc", "topic")
    project.replace(ZH, "指南", "使用指南")
    terminal = Terminal(project, "--base", "main")
    assert "(1 left)" in terminal.read()
    assert "1 accepted, 0 findings left" in terminal.press("a") and terminal.end() == 0


@pytest.fixture
def answered(repo):
    """A generated page of three blocks that nobody has reviewed."""
    round_trip(start(repo, "# 指南\n\n超时为 30 秒。\n\n缓存可以删除。\n", None))
    repo.commit()
    return repo


def test_unreviewed_blocks_are_shown_beside_their_source_and_each_answer_can_be_undone(answered):
    record, terminal = answered.read(RECORD), Terminal(answered, "--unreviewed")
    shown = terminal.read()
    assert "| 指南" in shown and "| Guide" in shown and "(3 left)" in shown and "[u]" not in shown
    assert "| The time-out is 30 seconds." in terminal.press("a")
    assert unreviewed(answered) == ["The time-out is 30 seconds.", "The cache may be deleted."]
    assert "(1 left)" in terminal.press("s")
    assert "| 超时为 30 秒。" in terminal.press("u")
    assert "| Guide" in terminal.press("u") and answered.read(RECORD) == record
    terminal.press("s")
    terminal.press("a")
    assert "2 accepted, 1 skipped, 0 translations left" in terminal.press("a")
    assert (terminal.end(), unreviewed(answered)) == (0, ["# Guide"])


def test_a_mended_translation_is_shown_again_and_undo_keeps_the_edit(answered):
    terminal = Terminal(answered, "--unreviewed", editor="""sh -c 'sed -i s/Guide/Manual/ "$2"' editor""")
    terminal.read()
    assert "| Manual" in terminal.press("e")
    terminal.press("a")
    assert left(answered) == []
    assert "| Manual" in terminal.press("u") and left(answered) == [("hand-edited", 1)]
    assert "3 translations left" in terminal.press("q") and terminal.end() == 0


def test_nothing_is_accepted_or_undone_over_what_has_changed_meanwhile(answered):
    terminal = Terminal(answered, "--unreviewed")
    terminal.read()
    answered.replace(EN, "Guide", "Manual")
    shown = terminal.press("a")
    assert "changed after they were shown" in shown and "| Manual" in shown
    terminal.press("a")
    answered.twinpage("accept", f"{EN}:7")
    assert "(2 left)" in terminal.press("u")
    assert unreviewed(answered) == ["The time-out is 30 seconds."]
    assert "2 accepted, 0 translations left" in terminal.press("a") and terminal.end() == 0


def test_stale_blocks_are_left_out_and_a_base_picks_the_branch_s_translations(answered):
    answered.git("switch", "-qc", "topic")
    answered.replace(ZH, "30", "45")
    round_trip(answered)
    terminal = Terminal(answered, "--unreviewed", "--base", "main")
    shown = terminal.read()
    assert "45 seconds" in shown and "(1 left)" in shown
    assert "1 translation left" in terminal.press("q") and terminal.end() == 0
    answered.replace(ZH, "指南", "用法")
    terminal = Terminal(answered, "--unreviewed")
    assert "(2 left)" in terminal.read()
    assert "in sync: 1 unreviewed block" in terminal.press("q") and terminal.end() == 0


def test_unreviewed_needs_a_terminal_and_takes_no_rule(answered):
    before = answered.files()
    run = answered.twinpage("review", "--unreviewed", input="a\n")
    assert (run.code, "twinpage status --format json" in run.err, answered.files()) == (2, True, before)
    assert "do not go with" in answered.twinpage("review", "--unreviewed", "--rule", "number").err
