import re

import pytest
from markdown_it import MarkdownIt

from support.landing import run
from twinpage.changelog.commits import Commit
from twinpage.git.history import FileStat
from twinpage.landing.description import annotate_description, build_description, choose_title, fit_markdown
from twinpage.landing.gate import Gate
from twinpage.landing.steps import GateStep

CODE = [FileStat("src/app.py", None, (1, 0))]
NO_ENTRY = GateStep("changelog", "passed", "none, because it is a test")


def commits(*messages):
    return [Commit(f"{number:040}", *message.split("\n\n", 1)) for number, message in enumerate(messages)]


@pytest.mark.parametrize(
    ("messages", "title"),
    [
        (["test: prepare", "fix: a slip", "feat(cli): add retries", "feat: more"], "feat(cli): add retries"),
        (["feat: add retries", "refactor: drop run\n\nBREAKING CHANGE: gone"], "refactor!: drop run"),
        (["feat: add x", 'Revert "feat: add x"', "fix: a slip"], "fix: a slip"),
        (["Tidy the parser"], "chore: Tidy the parser"),
    ],
)
def test_the_title_is_the_weightiest_commit_in_conventional_form(messages, title):
    assert choose_title(commits(*messages), CODE) == title


def test_closing_keywords_are_kept_once_each_and_other_references_are_not_live():
    made = commits(
        "fix: a slip, see #1\n\nFixes #2, closes octo/docs#3", "fix: more\n\nresolves: #2\nprefix #4"
    )
    text = re.sub("`[^`]*`", "", build_description(Gate(None, made, [NO_ENTRY]), CODE))
    assert re.findall(r".*#\d", text) == ["- Fixes #2", "- Closes octo/docs#3"]


def test_commit_text_and_paths_stay_text(repo):
    repo.commit("chore: begin")
    repo.git("switch", "-qc", "topic")
    message = "feat: <img src=x> for @everyone | `a\n\n# Heading\n\n<!-- [x](http://a.b) ![y](z)\n\n```"
    repo.commit(message, {"src/a|b`<i>@team\n.py": "", "docs/中 文.txt": b"\0"})
    tokens = MarkdownIt("commonmark").enable("table").parse(run(repo, "land", code=3)["description"])
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not [child for child in inline if child.type == "text" and "@" in child.content]
    assert {token.tag for token in tokens} == {"h2", "p", "ul", "li", ""}
    assert sum(token.type == "heading_open" for token in tokens) == 5
    assert "src/a|b`<i>@team\\n.py" in [child.content for child in inline]


@pytest.mark.parametrize("summary", [None, "```\n" + "long\n" * 50_000], ids=["drafted", "supplied"])
def test_a_huge_branch_stays_under_the_limit_and_keeps_every_section(summary):
    body = "\n\n".join(["&" * 5000] * 9)
    made = commits(*(f"feat: {'&' * 900}\n\n{body}\n\nCloses #{number}" for number in range(600)))
    stats = [FileStat(f"src/{'x' * 100}{number}.py", None, (1, 1)) for number in range(4000)]
    steps = [NO_ENTRY, GateStep("docs", "warning", "changed", ("<" * 400,) * 500)]
    text = build_description(Gate(None, made, steps), stats, summary)
    assert len(text) < 65_536
    assert sum(token.type == "heading_open" for token in MarkdownIt().parse(text)) == 5
    assert "4,000 files" in text


def test_an_open_comment_in_a_summary_cannot_hide_what_follows():
    assert fit_markdown("Why.\n\n<!-- to do", 100).endswith("-->")
    assert fit_markdown("<!-- to do", 100).endswith("-->")
    assert fit_markdown("```\n<!--\n```", 100) == "```\n<!--\n```"


@pytest.mark.parametrize(("words", "summary"), [("add retries", "Add retries"), ("macOS too", "macOS too")])
def test_the_summary_starts_with_a_capital_unless_with_a_name(words, summary):
    assert f"## Summary\n\n{summary}\n" in build_description(
        Gate(None, commits(f"feat: {words}"), [NO_ENTRY]), CODE
    )


def test_only_the_marked_section_of_someone_elses_description_is_rewritten():
    gate = Gate(None, [], [NO_ENTRY])
    first = annotate_description("Mine.\r\n\r\n```\r\nleft open", gate, author_tasks=["add an entry"])
    assert first.startswith("Mine.\n\n```\nleft open\n\n```\n\n<!--")
    second = annotate_description(f"{first}\n\nAn afterthought.", gate)
    assert (
        second
        == annotate_description(second, gate)
        == annotate_description(first, gate) + "\n\nAn afterthought."
    )
    assert ("add an entry" in first, "add an entry" in second) == (True, False)
    assert annotate_description("x" * 65_500, gate) == "x" * 65_500
