"""A conflict in a record alone never blocks."""

import pytest

import twinpage
from support import landing
from support.team import EN, RECORD, ZH, begin, branch, check, edit, gate, step

COPY_EDIT, POLISH = (ZH, "随时可以删除", "可以随时删除"), (EN, "kept on disk", "stored on disk")


def accept(repo, *changes, **options):
    edit(repo, *changes)
    twinpage.accept(repo.root, "docs", **options)
    repo.commit("docs: accept")


def diverge(repo, on_base, on_branch, **options):
    accept(branch(repo), *on_branch, **options)
    repo.git("switch", "-q", "main")
    accept(repo, *on_base)
    repo.git("switch", "-q", "topic")
    assert RECORD in repo.git("merge-tree", "--write-tree", "--name-only", "main", "topic", check=False)
    return repo


@pytest.mark.parametrize("method", ["merge", "squash"])
@pytest.mark.parametrize(("on_base", "on_branch"), [(COPY_EDIT, POLISH), (POLISH, COPY_EDIT)])
def test_land_resolves_it_and_keeps_what_each_side_accepted(repo, on_base, on_branch, method):
    diverge(begin(repo), [on_base], [on_branch])
    report = gate(repo)
    assert report.ready and not report.findings and step(report, "merge")[0] == "warning"
    words = "land", "--merge", method, "--no-changelog", "docs"
    landing.run(repo, *words, "--confirm", landing.gate(repo, *words), code=0)
    repo.git("switch", "-q", "main")
    assert check(repo) == [] and "<<<" not in repo.read(RECORD)
    assert twinpage.accept(repo.root, "docs").pairs[0].state == "unchanged"


def test_a_rebase_would_meet_the_conflict_again_so_land_names_the_other_ways(repo):
    before = landing.refs(diverge(begin(repo), [COPY_EDIT], [POLISH]))
    report = landing.run(repo, "land", "--merge", "rebase", "--no-changelog", "docs", code=1)
    assert "--merge squash" in report["update"] and landing.refs(repo) == before


def test_two_branches_that_each_wrote_the_first_record_merge(repo):
    diverge(begin(repo, recorded=False), [COPY_EDIT], [POLISH])
    report = gate(repo)
    assert report.ready and not report.findings


def test_the_resolution_accepts_nothing_that_neither_side_did(repo):
    diverge(begin(repo), [COPY_EDIT], [POLISH])
    edit(repo, (ZH, "损坏的", "过期的"))
    assert [(finding.rule, finding.line) for finding in gate(repo).findings] == [("stale", 14)]


def test_a_conflict_in_a_page_still_blocks_and_names_only_the_page(repo):
    diverge(begin(repo), [COPY_EDIT], [(ZH, "随时可以删除", "不可以删除")])
    status, detail = step(gate(repo), "merge")
    assert status == "blocked" and ZH in detail and RECORD not in detail
