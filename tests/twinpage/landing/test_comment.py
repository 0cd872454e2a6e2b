"""`twinpage comment`, on the stand-in for GitHub and on a real Gitea."""

import re

import httpx
import pytest
from markdown_it import MarkdownIt

from support.gitea import wait_for
from support.github import WORKFLOWS_TOKEN
from twinpage.forge.choice import choose_forge
from twinpage.forge.model import PullSource
from twinpage.git.repository import Git
from twinpage.report.comment import MARKER

SOURCE, TARGET = "docs/en/a b.md", "docs/zh-CN/a b.md"
PAIRS = """
[[pairs]]
source = "docs/en/*.md"
target = "docs/zh-CN/*.md"
source-language = "en"
target-language = "zh-CN"
"""
FILES = {
    SOURCE: "# Cache\n\nEntries are kept on disk.\n\nThe cache is\nnever emptied.\n",
    TARGET: "# 缓存\n\n条目保存在磁盘上。\n\n缓存永远不会被清空。\n",
}
OLD, NEW = "never emptied", "emptied at each restart"


class Proposal:
    """A project on a forge, and a contributor's pull request from their fork."""

    def __init__(self, forge, repo, settings):
        repo.commit("docs: start", FILES | {"twinpage.toml": settings})
        assert repo.twinpage("accept", ".").code == 0
        repo.commit("chore: record")
        self.repo, self.hosted, self.number = repo, forge.host(repo), None
        self.fork = self.hosted.fork(repo.root.with_name("theirs"))
        self.fork.git("switch", "-qc", "fix/cache")

    def push(self, files, message="docs: change"):
        self.head = self.fork.commit(message, files)
        self.fork.git("push", "-q", "origin", "fix/cache")
        self.number = self.number or self.hosted.propose("fix/cache", "docs: change", "")
        wait_for(lambda: self.hosted.pull(self.number)["head"]["sha"] == self.head)
        return self

    def change_source(self, new=NEW):
        return self.push({SOURCE: FILES[SOURCE].replace(OLD, new)})

    def move_base(self, files):
        self.repo.commit("docs: meanwhile", files)
        self.repo.git("push", "-q")

    def comment(self, *args):
        """Run the command, and return the text of every comment that the pull request then has."""
        self.done = self.repo.twinpage("comment", *(args or ("--pr", self.number)))
        assert self.done.code == 0, self.done.err
        return [comment["body"] for comment in self.hosted.comments(self.number)]


@pytest.fixture(params=["github", pytest.param("gitea", marks=pytest.mark.gitea)])
def anywhere(request, repo):
    return Proposal(request.getfixturevalue(request.param), repo, f'forge = "{request.param}"\n{PAIRS}')


@pytest.fixture
def on_github(github, repo):
    return lambda more="": Proposal(github, repo, f'forge = "github"\n{PAIRS}{more}')


def test_one_comment_shows_what_is_stale_and_then_that_it_is_mended(anywhere):
    before = anywhere.repo.files()
    [text] = anywhere.change_source().comment()
    assert f"The cache is\n{NEW}." in text and "缓存永远不会被清空。" in text
    assert re.search(r"\(http://[\d.:]+/contributor/\w+/_?edit/fix/cache/docs/zh-CN/a%20b.md#L5\)", text)
    assert anywhere.comment() == [text] and "up to date" in anywhere.done.out

    anywhere.push({TARGET: FILES[TARGET].replace("永远不会", "在每次重启时")})
    [text] = anywhere.comment("--head", anywhere.head)
    assert "all is mended" in text
    assert anywhere.repo.files() == before


def test_someone_elses_copy_of_the_comment_is_never_edited(anywhere):
    anywhere.change_source()
    copies = [f"{MARKER}\n\nNumber {number}" for number in range(7)]  # more than a page of this Gitea's
    for copy in copies:
        anywhere.hosted.say(anywhere.number, copy)
    assert anywhere.comment()[:-1] == copies
    *theirs, ours = anywhere.change_source("emptied daily").comment()
    assert theirs == copies and "emptied daily" in ours


def test_a_workflows_token_finds_its_comment_though_it_may_not_ask_whose_it_is(on_github, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", WORKFLOWS_TOKEN)
    proposal = on_github().change_source()
    proposal.hosted.say(proposal.number, MARKER)
    proposal.comment()
    theirs, ours = proposal.change_source("emptied daily").comment()
    assert theirs == MARKER and "emptied daily" in ours


def test_it_is_silent_with_nothing_to_say_on_a_dry_run_and_once_closed(on_github):
    proposal = on_github().push({"src/app.py": "1\n"})
    assert proposal.comment() == [] and "nothing to say" in proposal.done.out
    earlier = proposal.head
    assert proposal.change_source().comment("--pr", 1, "--dry-run") == [] and NEW in proposal.done.out
    assert proposal.comment("--head", earlier) == [] and "No open pull request" in proposal.done.out
    proposal.hosted.pulls[0]["state"] = "closed"
    assert proposal.comment() == [] and "closed" in proposal.done.out


def test_the_pull_request_of_sync_gets_no_comment(on_github):
    proposal = on_github()
    proposal.repo.commit("docs: change", {SOURCE: FILES[SOURCE].replace(OLD, NEW)})
    proposal.repo.git("push", "-q", "origin", "HEAD:refs/heads/twinpage/sync")
    forge, _ = choose_forge(Git(proposal.repo.root), "github")
    proposal.number = forge.create_pull(PullSource("twinpage/sync"), "main", "docs: translate", "").number
    assert proposal.comment() == []


def test_under_lag_it_says_that_translations_will_follow(on_github):
    [text] = on_github("lag = true\n").change_source().push({"docs/en/new.md": "# New\n"}).comment()
    assert "Translations will follow" in text and "mend" not in text
    assert f"`{TARGET}`: 1 block" in text and "`docs/zh-CN/new.md`: the whole page" in text


def test_the_advice_for_a_translation_that_still_holds_works_as_written(on_github):
    proposal = on_github().change_source("not ever emptied")
    message = re.search("with the message `(.+)`", proposal.comment()[0])[1]
    [text] = proposal.push({SOURCE: proposal.fork.read(SOURCE) + "\n"}, message).comment()
    assert "all is mended" in text


def test_a_generated_page_gets_no_link_to_edit_it(on_github):
    [text] = on_github('mode = "generated"\n').change_source().comment()
    assert "a maintainer will regenerate it" in text and "zh-CN/a%20b.md" not in text


def test_the_pull_requests_settings_are_not_obeyed_and_nothing_of_it_runs(on_github):
    proposal = on_github().change_source()
    ran = proposal.repo.root.with_name("ran")
    engine = f'[translate]\nengine = "command"\ncommand = "touch {ran}"\n'
    softer = f'{PAIRS}lag = true\n[rules]\nstale = "off"\n[gate]\ndocs = "off"\n{engine}'
    proposal.repo.git("config", "merge.theirs.driver", f"touch {ran}")
    proposal.move_base({SOURCE: FILES[SOURCE].replace("# Cache", "Cache\n=====")})
    [text] = proposal.push({"twinpage.toml": softer, ".gitattributes": "* merge=theirs\n"}).comment()
    assert "1 thing to mend" in text and not ran.exists()
    [text] = proposal.push({"twinpage.toml": "[@all"}).comment()
    assert "could not be checked" in text and "twinpage.toml is not valid TOML" in text


def test_a_link_names_the_line_on_the_branch_though_the_base_has_moved_on(on_github):
    proposal = on_github().change_source()
    proposal.move_base({path: text.replace("\n", "\n\n```\nls\n```\n", 1) for path, text in FILES.items()})
    [text] = proposal.comment()
    assert "zh-CN/a%20b.md#L5)" in text and "en/a%20b.md#L6)" in text


def test_a_pull_request_that_conflicts_is_judged_by_itself(on_github):
    proposal = on_github().change_source()
    proposal.move_base({SOURCE: FILES[SOURCE].replace(OLD, "kept for ever")})
    assert NEW in proposal.comment()[0]


def test_page_text_stays_text_and_a_huge_change_fits(on_github):
    lively = "Ask @octo about #1 <img src=x> [here](http://a.example) ```` and `x`. " * 12
    pages = {SOURCE: FILES[SOURCE] + "".join(f"\n{n}: {lively}\n" for n in range(90)), "docs/en/@all.md": "x"}
    [text] = on_github().push(pages).comment()
    assert 40_000 < len(text) <= 65_536 and re.search(r"… and \d+ more", text)
    html = MarkdownIt("commonmark").render(text.removeprefix(MARKER))
    assert "@octo" in html and "`docs/en/@all.md`" in text
    assert not re.search(r"@|<img|a\.example|#1\b", re.sub(r"(?s)<code.*?</code>|%40", "", html))


@pytest.mark.gitea
def test_on_gitea_the_link_opens_the_editor_and_no_one_is_mentioned(gitea, repo, monkeypatch):
    proposal = Proposal(gitea, repo, f'forge = "gitea"\n{PAIRS}').change_source("emptied by @contributor")
    [text] = proposal.comment()
    rendered = gitea.api.post("/markdown", json={"Text": text, "Mode": "comment"}).text
    assert "@contributor" in rendered and 'href="/contributor"' not in rendered
    # Gitea sends a visitor to the sign-in page from an editor's address, and answers 404 to others.
    address = re.findall(r"\((http.+)\)", text)[-1]
    assert httpx.get(address, trust_env=False).headers["location"].startswith("/user/login")
    assert httpx.get(address.replace("_edit", "edit"), trust_env=False).status_code == 404

    monkeypatch.setenv("GITEA_TOKEN", proposal.hosted.contributors_token)
    refused = repo.twinpage("comment", "--pr", proposal.number)
    assert refused.code == 2 and "read:user" in refused.err


@pytest.mark.parametrize(
    ("args", "said"),
    [([], "either --pr"), (["--head", "main"], "whole id"), (["--pr", "1"], "no forge here")],
)
def test_wrong_usage_is_explained(repo, args, said):
    repo.commit()
    done = repo.twinpage("comment", *args)
    assert done.code == 2 and said in done.err
