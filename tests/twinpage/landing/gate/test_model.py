"""Random branches, merged in every way: `check`, the gate and the base afterwards must tell one story."""

from collections import Counter

import pytest

import twinpage
from support.random_team import SOURCE, TARGET, RandomTeam, seeds
from support.repo import Repo
from support.team import found, gate
from twinpage.sync.history import History

pytestmark = pytest.mark.long


def errors(repo):
    """The blocks that `check` fails for, by their numbers."""
    findings = [finding for finding in twinpage.check(repo.root).findings if finding.severity == "error"]
    return Counter((f.rule, repo.read(f.path).split("\n")[f.line - 1].split("`")[1]) for f in findings)


def merge(repo, how):
    """Merge `topic` into the checked-out branch. Returns False where a rebase meets a conflict."""
    onto = repo.git("branch", "--show-current")
    if how == "rebase":
        repo.git("switch", "-q", "--detach", "topic")
        repo.git("rebase", "-q", "--keep-empty", onto, check=False)
        is_stuck = (repo.root / ".git/rebase-merge").exists()
        repo.git(*(("rebase", "--abort") if is_stuck else ("branch", "-f", onto)))
        repo.git("switch", "-q", onto)
        return not is_stuck
    repo.git("merge", "--squash" if how == "squash" else "--no-ff", "topic")
    if how == "squash" and repo.git("status", "--porcelain"):
        repo.git("commit", "-q", "--no-edit")
    return True


def let_the_base_move_on(team):
    repo = team.repo
    repo.git("switch", "-q", "main")
    number = team.some_block()
    for side in team.random.choice([[TARGET], [SOURCE, TARGET]]):
        team.reword(side, number)
    repo.commit("docs: move on")
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "main", check=False)
    if repo.git("status", "--porcelain"):
        repo.git("merge", "--abort")
        repo.git("branch", "-f", "main", "main~")


def assert_no_merge_adds_an_error(team):
    repo = team.repo
    repo.git("switch", "-q", "main")
    base, before = repo.git("rev-parse", "HEAD"), errors(repo)
    methods = team.random.sample(["merge", "squash", "rebase"], 3)
    for how in methods:
        repo.git("reset", "-q", "--hard", base)
        if merge(repo, how):
            assert not errors(repo) - before, how


def assert_history_agrees_with_the_page(repo):
    """The two files always have the same blocks, so none may stand alone."""
    [pair] = twinpage.status(repo.root).pairs
    assert all(each.source_lines == each.target_lines for each in pair.verdicts)


@pytest.mark.parametrize("seed", seeds(4))
def test_one_verdict_holds_for_check_the_gate_and_every_way_to_merge(repo, tmp_path, monkeypatch, seed):
    team = RandomTeam(repo, seed)
    for _ in range(5):
        team.start_branch()
        for _ in range(team.random.randint(1, 5)):
            team.commit_something()
        if team.random.random() < 0.3:
            let_the_base_move_on(team)
        report = gate(repo)
        assert found(report) == found(twinpage.check(repo.root, base="main"))
        assert team.owed <= {team.number_at(f.line) for f in report.findings if f.severity == "error"}
        assert_history_agrees_with_the_page(repo)
        if report.ready:
            assert_no_merge_adds_an_error(team)
        else:
            repo.git("switch", "-q", "main")
            if team.random.random() < 0.3:  # it lands all the same
                merge(repo, "rebase")
        repo.git("branch", "-qD", "topic")
    assert_history_agrees_with_the_page(repo)

    copy = team.copy_with_other_dates_and_authors(Repo.create(tmp_path / "copy"))
    assert twinpage.status(copy.root) == twinpage.status(repo.root)

    def states():
        return [verdict.state for verdict in twinpage.status(repo.root).pairs[0].verdicts]

    from_chosen_versions = states()
    monkeypatch.setattr(
        History, "_select_snapshots", lambda self, pair, record, snapshots, last: {*range(len(snapshots))}
    )
    assert states() == from_chosen_versions


@pytest.mark.parametrize("seed", seeds(3))
def test_a_branch_that_answers_each_of_its_edits_passes_without_a_finding(repo, seed):
    team = RandomTeam(repo, seed)
    team.start_branch()
    honest = [team.edit_both, team.punctuate, team.rename_in_both, team.add, team.drop, team.move]
    for action in team.random.choices([*honest, team.rename_files, team.copy_edit, team.edit_source], k=12):
        repo.commit(action() or "docs: edit")
        if team.owed:
            team.follow()
            repo.commit()
    report = gate(repo)
    assert report.ready and not report.findings
