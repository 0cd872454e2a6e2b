"""The standing pull request. Unless marked, a test runs on a real Gitea and on the stand-in for GitHub."""

import itertools
import re

import pytest
from markdown_it import MarkdownIt

import twinpage
from support.gitea import wait_for
from support.landing import gate, killed_after, run
from support.syncing import BRANCH, KNOWN, unreviewed_lines
from support.translating import EN, SOURCE, ZH, configuration, start
from twinpage.forge.hosts.github import GitHub
from twinpage.git.remote import Remote
from twinpage.messages.errors import TwinpageError

pytestmark = pytest.mark.long

JA = "docs/ja/guide.md"
JAPANESE = {
    "指南": "ガイド",
    "安装": "インストール",
    "下载": "ダウンロード",
    "运行": "実行する",
    "超时为 30 秒。": "タイムアウトは 30 秒です。",
    "超时为 45 秒。": "タイムアウトは 45 秒です。",
    "缓存可以删除。": "キャッシュは削除できます。",
    "重试 3 次。": "再試行は 3 回です。",
}
on_github = pytest.mark.parametrize("project", ["github"], indirect=True)


class Hosted:
    def __init__(self, forge, name, repo):
        self.repo, self._numbers = repo, itertools.count()
        japanese = configuration().replace("docs/en", "docs/ja") + 'target-language = "ja"\n'
        pairs = (configuration() + japanese).replace("mode =", "lag = true\nmode =")
        start(repo).commit(files={"twinpage.toml": f'forge = "{name}"\n{pairs}'})
        twinpage.translate(repo.root, translator=self._translator({}))
        twinpage.accept(repo.root, ["."])
        repo.commit()
        self.forge = forge.host(repo)

    def clone(self, **options):
        return self.forge.clone(self.repo.root.with_name(f"clone{next(self._numbers)}"), **options)

    def push(self, source):
        self.repo.git("pull", "-q", "--ff-only")
        self.repo.commit(files={ZH: source})
        self.repo.git("push", "-q")

    def sync(self, answers=None, **options):
        return twinpage.sync(self.clone().root, self._translator(answers or {}), **options)

    def land(self, number):
        self.repo.git("pull", "-q", "--ff-only")
        run(self.repo, "land", "--pr", number, "--confirm", gate(self.repo, "land", "--pr", number), code=0)
        self.repo.git("pull", "-q", "--ff-only")

    def _translator(self, answers):
        def translator(segments):
            self.asked += [(segment.target_language, segment.source) for segment in segments]
            known = JAPANESE if segments[0].target_language == "ja" else KNOWN | answers
            return [known[segment.source] for segment in segments]

        self.asked = []
        return translator


@pytest.fixture(params=["github", pytest.param("gitea", marks=pytest.mark.gitea)])
def project(request, repo):
    return Hosted(request.getfixturevalue(request.param), request.param, repo)


def test_from_a_forks_change_to_the_source_to_a_reviewed_translation_on_the_base(project, tmp_path):
    forge, changed = project.forge, SOURCE.replace("30", "45")
    fork = forge.fork(tmp_path / "fork")
    fork.git("switch", "-qc", "timeout")
    fork.commit("docs: raise the time-out", {ZH: changed})
    fork.git("push", "-q", "origin", "timeout")
    theirs = forge.propose("timeout", "docs: raise the time-out", "")
    assert project.clone().twinpage("comment", "--pr", theirs).code == 0
    assert "will follow" in forge.comments(theirs)[0]["body"]
    project.land(theirs)

    report, ours = project.sync(), theirs + 1
    assert (report.action, report.pages) == ("opened", (EN, JA))
    assert report.pull_request == forge.pull(ours)["html_url"]
    assert "<del>超时为 30 秒。</del><br>超时为 45 秒。" in forge.pull(ours)["body"]

    reviewer = project.clone(as_reviewer=True)
    reviewer.git("switch", "-q", BRANCH)
    reviewer.replace(EN, "The time-out is 45 seconds.", "It times out after 45 seconds.")
    reviewer.commit("docs: reword")
    reviewer.git("push", "-q", "origin", BRANCH)
    project.push(f"{changed}\n重试 3 次。\n")

    report = project.sync()
    assert (report.action, project.asked) == ("updated", [("en", "重试 3 次。"), ("ja", "重试 3 次。")])
    assert "It times out after 45 seconds." in forge.pull(ours)["body"].partition("## Reviewed")[2]
    wait_for(lambda: forge.pull(ours)["head"]["sha"] == report.commit)
    project.land(ours)

    assert twinpage.check(project.repo.root).findings == ()
    assert "It times out after 45 seconds." in project.repo.read(EN)
    assert unreviewed_lines(project.repo, EN) == ["It retries 3 times."]
    assert unreviewed_lines(project.repo, JA) == ["タイムアウトは 45 秒です。", "再試行は 3 回です。"]
    assert (project.sync().action, project.asked, forge.pull_count()) == ("nothing", [], 2)


def test_it_closes_its_pull_request_when_the_base_needs_nothing(project):
    project.push(SOURCE.replace("30", "45"))
    project.sync()
    project.push(SOURCE)
    assert project.sync().action == "closed"
    wait_for(lambda: project.forge.pull(1)["state"] == "closed")


@on_github
def test_a_kill_after_the_push_is_finished_and_then_nothing_more_is_written(project):
    project.push(SOURCE.replace("- 运行\n", ""))
    killed_after(project.clone(), Remote, "replace", "sync")
    assert [project.sync().action, project.sync().action] == ["opened", "unchanged"]
    assert (project.forge.count("pulls/create"), project.forge.count("pulls/update")) == (1, 0)
    assert "<del>Run</del>" in project.forge.pull(1)["body"]


@on_github
def test_a_missing_token_is_found_before_any_answer_is_paid_for(project, monkeypatch):
    project.push(SOURCE.replace("30", "45"))
    monkeypatch.delenv(project.forge.token_variable)
    with pytest.raises(twinpage.TwinpageError, match="no token"):
        project.sync()
    assert project.asked == []


@on_github
def test_doubtful_blocks_come_first_and_page_text_stays_text(project):
    source = "请联系 @octocat 并查看 #7，或运行 `a | @b`。<b>注意</b>"
    answer = "Contact @octocat and see #7, or run `a | @b`. <b>Note</b>"
    project.push(
        SOURCE.replace("超时为 30 秒。", source).replace("可以删除", "不可以删除") + "\n重试 3 次。\n"
    )
    project.sync({source: answer, "缓存不可以删除。": "The cache may be deleted."}, languages="en", limit=3)
    body = project.forge.pull(1)["body"]
    assert (
        body.index("## Doubtful")
        < body.index("缓存不可以删除")
        < body.index("## New")
        < body.index("@octocat")
    )
    html = MarkdownIt("commonmark").enable("table").render(body)
    assert "<code>a | @b</code>" in html
    assert not re.search("@|#7|<b>", re.sub("<code>.*?</code>", "", html))


@on_github
def test_a_long_description_fits_and_names_what_was_held_back(project):
    answers = {f"第 {n} 项的超时为 30 秒。": f"The time-out of item {n} is 30 seconds." for n in range(900)}
    project.repo.write("docs/zh-CN/long.md", "\n\n".join(answers) + "\n")
    project.push(SOURCE.replace("30", "45"))
    assert not project.sync(answers | {"超时为 45 秒。": "It is 46 seconds."}, languages="en").ok
    body = project.forge.pull(1)["body"]
    assert 50_000 < len(body) <= 65_536
    assert re.search(r"… and \d+ more", body)
    assert f"`{ZH}` line 3" in body.partition("## Not in this pull request")[2]


@on_github
def test_a_failure_to_close_the_pull_request_counts_only_if_it_stays_open(project, monkeypatch):
    close_pull = GitHub.close_pull

    def fail(forge, number):
        raise TwinpageError("the forge answered 500", "try again")

    def close_and_fail(forge, number):
        """Gitea closes a pull request whose branch is deleted, and may do so during this request."""
        close_pull(forge, number)
        fail(forge, number)

    project.push(SOURCE.replace("30", "45"))
    project.sync()
    project.push(SOURCE)
    monkeypatch.setattr(GitHub, "close_pull", fail)
    with pytest.raises(TwinpageError, match="answered 500"):
        project.sync()
    monkeypatch.setattr(GitHub, "close_pull", close_and_fail)
    assert (project.sync().action, project.forge.pull(1)["state"]) == ("closed", "closed")
