"""What a person is shown of many findings, and the commands that show the rest."""

import re
import shlex

import click
import pytest

from support.team import branch
from twinpage.check.result import PairResult
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.pairs import Pair
from twinpage.report.text import format_check_text

CONFIG = """[gate]
changelog = "off"

[[pairs]]
source = "my docs/en/*.md"
target = "my docs/{lang}/*.md"
source-language = "en"
target-languages = %s
"""
WAITS = {"en": "The server waits {} seconds.", "zh": "服务器等待 {} 秒。", "ja": "サーバーは {} 秒待ちます。"}


def start(repo, files, languages=("zh",), settings=""):
    pages = {f"my docs/{path}.md": f"{text}\n" for path, text in files.items()}
    repo.commit("docs: add", pages | {"twinpage.toml": CONFIG % list(languages) + settings})


def waiting(name, **seconds):
    return {f"{tag}/{name}": WAITS[tag].format(number) for tag, number in seconds.items()}


def many(count, drift=0):
    return {
        path: text for n in range(count) for path, text in waiting(n, en=100 + n, zh=100 + n + drift).items()
    }


def headlines(text):
    return re.findall(r"(?m)^(?:error|warning)\[.*", text)


def rest_of(repo, text, cwd="."):
    """Run the command that the report names, as printed."""
    program, *arguments = shlex.split(re.search(r"To see everything: (.*)", text)[1])
    assert program == "twinpage"
    return repo.twinpage(*arguments, cwd=cwd).out


def made_up(*findings):
    """The headlines for these (rule, severity, message, source's mark, target's mark), one a page."""
    results = []
    for n, (rule, severity, message, here, there) in enumerate(findings):
        pair = Pair(f"zh/{n}.md", f"en/{n}.md")
        at, related = Place(pair.target, 1, there, there), Place(pair.source, 1, here, here)
        finding = RuleFinding(
            rule, severity, at, message, "help", related, is_one_sided=bool(here) != bool(there)
        )
        results.append(PairResult(pair, "synced", 1, (finding,)))
    return [line.partition(": ")[2] for line in headlines(click.unstyle(format_check_text(results)))]


def test_what_would_mislead_a_reader_comes_first_whatever_its_path():
    assert made_up(
        ("missing", "error", "no twin", "", ""),
        ("number", "warning", "a doubt", "1", "2"),
        ("structure", "error", "a paragraph more", "", ""),
        ("link", "error", "only one side links", "/a", ""),
        ("code", "error", "another flag", "-w", "-m"),
        ("code", "error", "another version", "tool==1.2", "tool==1.4"),
    ) == ["another version", "another flag", "only one side links", "a paragraph more", "no twin", "a doubt"]


def test_a_rule_with_few_findings_is_not_hidden_by_an_equal_one_with_hundreds():
    code = [("code", "error", f"code {n}", "a", "b") for n in range(200)]
    assert made_up(*code, ("link", "error", "the link", "/a", "/b"))[:2] == ["code 0", "the link"]


def test_one_cause_in_several_languages_is_one_finding_that_names_each(repo):
    start(repo, waiting("a", en=90, zh=40, ja=45), ("zh", "ja"))
    out = repo.twinpage("check").out
    assert headlines(out) == ["error[number]: the Chinese says 40 秒 where the English says 90 seconds"]
    assert "also: my docs/ja/a.md:1: the Japanese says 45" in out
    assert out.endswith("2 errors.\n") and len(repo.findings()) == 2


def test_a_page_that_several_languages_lack_is_one_finding(repo):
    start(repo, waiting("a", en=1, zh=1, ja=1) | waiting("404", en=2), ("zh", "ja"))
    out = repo.twinpage("check").out
    assert len(headlines(out)) == 1 and "also: my docs/ja/404.md:1\n" in out


@pytest.mark.parametrize("step", [0, 1])
def test_a_fault_in_every_row_of_a_table_is_one_finding(repo, step):
    def table(head, version):
        rows = (f"| `key{n}` | {version}.{n * step}.0 |" for n in range(12))
        return "\n".join([head, "|---|---|", *rows])

    start(repo, {"en/a": table("| Key | Since |", 2), "zh/a": table("| 键 | 版本 |", 3)})
    out = repo.twinpage("check").out
    assert len(headlines(out)) == 1 and "also: 8 more, in 1 page" in out
    assert len(headlines(rest_of(repo, out))) == len(repo.findings()) == 12


def test_a_long_report_is_cut_short_and_its_command_shows_the_same_pages_whole(repo):
    start(repo, many(14, drift=50) | waiting("0", ja=7), ("zh", "ja"))
    out = repo.twinpage("check", "zh", "--rule", "number", cwd="my docs").out
    assert len(headlines(out)) == 10 and "… and 4 more errors: 4 number." in out
    whole = rest_of(repo, out, cwd="my docs")
    assert len(headlines(whole)) == 14 and "To see everything" not in whole


def test_debt_is_one_line_unless_its_rule_is_asked_for(repo):
    start(repo, many(5) | waiting("wrong", en=1000, zh=2000), settings="lag = true\n")
    repo.commit(files={f"my docs/en/{n}.md": "The server never waits at all.\n" for n in range(6)})
    out = repo.twinpage("check").out
    assert len(headlines(out)) == 1
    assert "Debt (warnings only): 5 stale blocks in 5 pages; 1 missing page." in out
    assert "Debt (warnings only)" in repo.twinpage("check", "--format", "markdown").out
    assert len(headlines(repo.twinpage("check", "--rule", "stale").out)) == 5
    assert len(headlines(rest_of(repo, out))) == len(repo.findings()) == 7


def test_the_gate_shows_people_only_the_steps_that_apply(repo):
    start(repo, many(1))
    branch(repo).commit("docs: change", {"my docs/zh/0.md": "服务器会等待 100 秒。\n"})
    for form in ("text", "markdown"):
        assert "skipped" not in repo.twinpage("land", "--check", "--format", form).out
    assert "no research note changed" in repo.twinpage("land", "--check", "--all").out
    steps = repo.twinpage("land", "--check", "--format", "json").json["steps"]
    assert {"research", "changelog"} <= {step["name"] for step in steps if step["status"] == "skipped"}


def test_the_gate_fits_a_screen_for_sixty_pages_and_leads_with_the_one_that_blocks(repo):
    start(repo, many(60))
    repo.git("branch", "trunk")
    branch(repo)
    for n in range(60):
        repo.replace(f"my docs/en/{n}.md", "waits", "sleeps")
        if n != 9:  # the last by name
            repo.replace(f"my docs/zh/{n}.md", "等待", "休眠")
    repo.commit("docs: reword")
    run = repo.twinpage("land", "--check", "--base", "trunk")
    assert run.code == 1 and len(run.out.splitlines()) <= 30
    assert "my docs/en/9.md changed, so its Chinese must be refreshed: stale" in run.out
    assert "--base trunk" in run.out and rest_of(repo, run.out).count("was refreshed too") == 59


def test_a_contradiction_comes_before_a_value_that_one_side_lacks_also_from_the_cache(repo):
    silent = {"en/a": "Read [the guide](https://example.com/guide) first.", "zh/a": "请先阅读指南。"}
    contradicting = {
        "en/b": "Read [the notes](https://example.com/notes) last.",
        "zh/b": "最后阅读[说明](https://example.com/other)。",
    }
    start(repo, silent | contradicting)
    for _ in ("uncached", "cached"):
        first, second = headlines(repo.twinpage("check").out)
        assert ("example.com/other" in first, "only the English links to" in second) == (True, True)
