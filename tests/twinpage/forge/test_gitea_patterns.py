"""Required checks are matched as Gitea matches them, and the real server is asked to confirm each case."""

import pytest

from support.landing import feature, gate, run, start
from twinpage.forge.choice import choose_forge
from twinpage.forge.hosts._gitea_patterns import is_readable, matches
from twinpage.git.repository import Git
from twinpage.landing.ci import poll
from twinpage.landing.requirements import add_missing_checks

CHECKS = ["lint", "ci / test (3.12)", "a,b}", "x[1]*", "构建-7"]
MATCHING = [
    *("lint", "{lint,test}", "{docs,{li,mi}nt}", "lint{,-all}", "{ci*,none}", "l?nt", "构建-?"),
    *("ci*", "ci**(3.12)", "ci / test (3.1[0-2])", "[!a-k]int", "[a-ck-m]int", "构建[+-]7"),
    *("a,b}", r"{a\,b\},none}", "{a[,]b[}],none}", r"x\[1]\*", r"x\[1[\]][*]"),
]
NEAR_MISSES = {
    "lin": "lin",
    "Lint": "Lint",
    "{lin,test}": "test",
    "lint,test": "lint,test",
    "lint|a": "lint|a",
    "l.nt": "l.nt",
    "lint?": "lints",
    "[!lL]int": "mint",
    "[a-k]int": "hint",
    "x[1]*": "x1",
    r"lin\*": "lin*",
    "ci / test 3.12": "ci / test 3.12",
}
"""Patterns that match none of those checks, each with a name that it does match."""
INVALID = ["lint[", "lint\\", "[z-a]", "[]", "[!]"]
READ_DIFFERENTLY = ["{lint,test", r"\w*", "[^a]int", "[[:alpha:]]int"]


def test_braces_classes_escapes_and_wildcards_are_read():
    for pattern in MATCHING:
        assert any(matches(pattern, name) for name in CHECKS), pattern
    for pattern, fitting in NEAR_MISSES.items():
        assert [name for name in [*CHECKS, fitting] if matches(pattern, name)] == [fitting], pattern


def test_a_pattern_with_no_sure_meaning_is_left_to_the_server():
    assert list(filter(is_readable, INVALID + READ_DIFFERENTLY)) == []


@pytest.mark.gitea
def test_the_real_server_agrees_on_every_pattern(gitea, repo):
    hosted = gitea.host(start(repo, 'forge = "gitea"\n'))
    gate(feature(repo), "land")
    head = repo.git("rev-parse", "HEAD")
    hosted.protect(approvals=1)

    def require(patterns):
        rule = {"enable_status_check": True, "status_check_contexts": patterns}
        hosted.call("PATCH", "/branch_protections/main", **rule)

    def report(names, state):
        for name in names:
            hosted.set_status(head, state, name)

    def checks_satisfy_gitea():
        """Gitea looks at the checks first. The missing approval keeps the pull request open."""
        for _ in poll(120):
            reply = gitea.api.post(f"/repos/maintainer/{hosted.name}/pulls/1/merge", json={"Do": "merge"})
            if "try again" not in reply.text:
                break
        assert "approvals" in reply.text or "status checks" in reply.text
        return "approvals" in reply.text

    def missing():
        forge = choose_forge(Git(repo.root), "gitea")[0]
        return [
            check
            for check in add_missing_checks(forge.checks(head), forge.rules("main"))
            if "required" in check.name
        ]

    report(CHECKS, "success")
    require(MATCHING + INVALID + READ_DIFFERENTLY)
    assert (checks_satisfy_gitea(), missing()) == (True, [])

    require(list(NEAR_MISSES))
    assert (checks_satisfy_gitea(), len(missing())) == (False, len(NEAR_MISSES))
    # If any of these patterns matched one of the first checks, its failure would count.
    report(CHECKS, "failure")
    report(NEAR_MISSES.values(), "success")
    assert (checks_satisfy_gitea(), missing()) == (True, [])


@pytest.mark.gitea
def test_a_branch_lands_once_one_check_fits_the_braces(gitea, repo):
    hosted = gitea.host(start(repo, 'forge = "gitea"\n'))
    hosted.protect(checks=["{lint,test}"])
    token = gate(feature(repo), "land")
    assert "not reported yet" in run(repo, "land", "--confirm", token, code=1)["ci"]
    assert not hosted.pull(1)["merged"]
    hosted.set_status(repo.git("rev-parse", "HEAD"), "success", "test")
    run(repo, "land", "--confirm", token, code=0)
    assert hosted.pull(1)["merged"]
