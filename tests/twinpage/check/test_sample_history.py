"""The checker on a real history, with no configuration."""

import pytest

pytestmark = pytest.mark.corpora


def errors_at(nano, words):
    nano.git("checkout", "-q", nano.git("log", "--format=%H", "-1", "--fixed-strings", f"--grep={words}"))
    return {(f["rule"], f["path"]) for f in nano.findings() if f["severity"] == "error"}


def test_today_all_sixteen_pairs_are_in_sync(nano):
    run = nano.twinpage("check", "--format", "json")
    assert run.code == 0
    assert [pair["state"] for pair in run.json["pairs"]] == ["synced"] * 16


def test_a_note_that_ran_ahead_of_its_english_is_stale(nano):
    assert ("stale", "docs/dev_notes/zh-CN/0.6.x.md") in errors_at(nano, "write tool research and planned")


def test_a_note_with_no_english_is_missing(nano):
    assert ("missing", "docs/dev_notes/zh-CN/0.8.x.md") in errors_at(nano, "refine headless CLI")
