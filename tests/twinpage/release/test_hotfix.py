"""Releasing from a maintenance branch."""

import re
import shlex

import pytest

from support.landing import elsewhere, gate, killed_after, refs, run
from twinpage.release import run as release
from twinpage.release.publish import Publication

pytestmark = pytest.mark.long

SITE = "https://example.com/compare"
CHANGELOG = (
    "# Changelog\n\n## [Unreleased]\n\n## [1.0.0] - 2020-01-01\n\n### Added\n\n- A cache.\n\n"
    f"[Unreleased]: {SITE}/v1.0.0...HEAD\n"
)
HOTFIX = "release", "--base", "1.x"


def add(repo, group, text):
    repo.twinpage("changelog", "add", group, text)
    repo.commit("fix: change something")


def branch_off(repo, settings="", tag="v1.0.0"):
    """Give 1.x a fix to release, and main a breaking change. Stay on main."""
    files = {"CHANGELOG.md": CHANGELOG, "package.json": '{"version": "1.0.0"}'}
    repo.commit("chore: begin", files | {"twinpage.toml": f"{settings}[release]\ntimeout = 0.2\n"})
    repo.git("tag", tag)
    repo.git("switch", "-qc", "1.x")
    add(repo, "Fixed", "Empty files load.")
    repo.git("switch", "-q", "main")
    add(repo, "Removed", "The cache.")
    return repo


def publish(repo, *args):
    return run(repo, *args, "--confirm", gate(repo, *args), code=0)


def suggested(step):
    """The arguments of the twinpage command that a step's help names."""
    return shlex.split(re.search("`twinpage (.*?)`", step)[1])


@pytest.fixture
def forge(github, repo):
    hosted = github.host(branch_off(repo, 'forge = "github"\n'))
    repo.git("push", "-q", "origin", "1.x", "v1.0.0")
    return hosted


def test_a_hotfix_follows_the_tags_of_its_branch_and_leaves_main_alone(repo):
    publish(branch_off(repo), "release")
    main = repo.git("rev-parse", "main")
    assert "git switch 1.x" in run(repo, *HOTFIX, code=1)["preflight"]
    repo.git("switch", "-q", "1.x")
    waiting = repo.twinpage(*suggested(run(repo, "release", code=1)["preflight"]))
    assert repo.twinpage(*shlex.split(waiting.out.splitlines()[-1])[1:]).code == 0
    assert (repo.git("describe"), repo.git("rev-parse", "main")) == ("v1.0.1", main)
    assert repo.read("package.json") == '{"version": "1.0.1"}'
    links = f"[Unreleased]: {SITE}/v1.0.1...1.x\n[1.0.1]: {SITE}/v1.0.0...v1.0.1\n"
    assert repo.read("CHANGELOG.md").endswith(links)


def test_a_hotfix_keeps_its_own_form_of_tag_and_compares_with_its_own_last_one(repo):
    branch_off(repo, tag="1.0.0").git("tag", "v2.0.0")
    repo.git("switch", "-q", "1.x")
    repo.replace("CHANGELOG.md", "v1.0.0...", "v2.0.0...")
    repo.commit("fix: pick a change from main")
    assert f"+[1.0.1]: {SITE}/1.0.0...1.0.1\n" in run(repo, *HOTFIX, "--dry-run", code=0)["diff"]


def test_a_version_that_main_has_taken_is_refused_with_a_command_that_works(repo):
    branch_off(repo).git("tag", "v1.1.0")
    repo.git("switch", "-q", "1.x")
    add(repo, "Changed", "A default.")
    before = refs(repo), repo.files()
    refusal = run(repo, *HOTFIX, code=1)["version"]
    assert "v1.1.0 exists" in refusal and (refs(repo), repo.files()) == before
    assert publish(repo, *suggested(refusal))["title"] == "v1.0.1"


@pytest.mark.parametrize("base", ["2.x", "v1.0.0", "HEAD", "--all", ""])
def test_a_base_that_is_no_branch_is_an_error(repo, base):
    before = refs(branch_off(repo))
    for more in ((), ("--dry-run",)):
        done = repo.twinpage("release", f"--base={base}", *more)
        assert (done.code, "a branch" in done.err, refs(repo)) == (2, True, before)


def test_a_token_holds_only_for_its_base(repo):
    branch_off(repo).git("switch", "-qc", "2.x")
    token = gate(repo, "release", "--base", "2.x")
    repo.git("switch", "-q", "main")
    assert "void" in run(repo, "release", "--confirm", token, code=1)["confirmation"]
    assert repo.git("tag") == "v1.0.0"


def test_unfinished_releases_of_two_branches_each_continue(repo):
    major = gate(branch_off(repo), "release")
    killed_after(repo, release, "commit_edits", "release", "--confirm", major)
    repo.git("switch", "-q", "1.x")
    patch = gate(repo, *HOTFIX)
    killed_after(repo, Publication, "_tag", *HOTFIX, "--confirm", patch)
    assert suggested(run(repo, *HOTFIX, "1.0.5", code=1)["preflight"]) == list(HOTFIX)
    run(repo, *HOTFIX, "--confirm", patch, code=0)
    repo.git("switch", "-q", "main")
    run(repo, "release", "--confirm", major, code=0)
    assert (repo.git("describe", "main"), repo.git("describe", "1.x")) == ("v2.0.0", "v1.0.1")
    assert "already released" in run(repo, *HOTFIX, "--confirm", patch, code=0)["release"]


@pytest.mark.parametrize("named_in", ["the command", "the configuration"])
def test_a_hotfix_is_not_the_latest_release_even_in_a_clone_without_the_later_tag(forge, repo, named_in):
    publish(repo, "release")
    repo.git("switch", "-q", "1.x")
    command = ("release", "--base", "origin/1.x")
    if named_in == "the configuration":
        command = ("release",)
        repo.commit("chore: maintain", {"twinpage.toml": 'base = "1.x"\n' + repo.read("twinpage.toml")})
        repo.git("push", "-q", "origin", "1.x")
    assert "not as the latest release, since there is v2.0.0" in run(repo, *command, code=3)["plan"]
    repo.git("tag", "-d", "v2.0.0")
    repo.git("config", "remote.origin.tagOpt", "--no-tags")
    publish(repo, *command)
    assert [each["tag_name"] for each in forge.releases] == ["v2.0.0", "v1.0.1"]
    assert forge.latest_release["tag_name"] == "v2.0.0"
    assert (forge.bare.git("describe", "main"), forge.bare.git("describe", "1.x")) == ("v2.0.0", "v1.0.1")


def test_a_hotfix_is_the_latest_release_while_main_has_only_a_pre_release(forge, repo):
    publish(repo, "release", "--pre", "rc")
    repo.git("push", "-q", "origin", "main:refs/tags/2024.01.02", "main:refs/tags/plugin/9.0.0")
    repo.git("switch", "-q", "1.x")
    repo.git("config", "remote.origin.tagOpt", "--no-tags")
    publish(repo, *HOTFIX)
    assert forge.latest_release["tag_name"] == "v1.0.1"


def test_a_protected_maintenance_branch_gets_its_hotfix_through_a_pull_request(forge, repo):
    publish(repo, "release")
    demands = ("dismiss_stale_reviews_on_push", "require_code_owner_review", "require_last_push_approval")
    rule = dict.fromkeys((*demands, "required_review_thread_resolution"), False)
    forge.rules = [{"type": "pull_request", "parameters": rule | {"required_approving_review_count": 0}}]
    repo.git("switch", "-q", "1.x")
    assert "was merged" in publish(repo, *HOTFIX)["land"]
    assert (forge.pull(1)["base"]["ref"], forge.bare.git("describe", "1.x")) == ("1.x", "v1.0.1")
    assert (forge.bare.git("describe", "main"), forge.latest_release["tag_name"]) == ("v2.0.0", "v2.0.0")


def test_a_branch_that_was_never_pushed_says_so(forge, repo):
    repo.git("switch", "-qc", "1.0.x", "1.x")
    refusal = run(repo, "release", "--base", "1.0.x", code=1)["preflight"]
    repo.git(*shlex.split(re.search("`git (.*?)`", refusal)[1]))
    assert run(repo, "release", "--base", "1.0.x", code=3)["title"] == "v1.0.1"


def test_a_maintenance_branch_that_moves_takes_the_hotfix_back_and_names_the_base(forge, repo):
    repo.git("switch", "-q", "1.x")
    token = gate(repo, *HOTFIX)
    killed_after(repo, Publication, "_tag", *HOTFIX, "--confirm", token)
    elsewhere(forge.bare, "1.x")
    assert suggested(run(repo, *HOTFIX, "--confirm", token, code=1)["push"]) == list(HOTFIX)
    assert repo.git("tag") == "v1.0.0"
