"""A finding's kind decides its severity, a setting overrides that, and a convention is said once."""

import re

import pytest

from twinpage.check.rules import all_rules

CONFIG = """[[pairs]]
source = "docs/en/*.md"
target = "docs/zh/*.md"
mode = "{mode}"
source-language = "en"
target-language = "zh"

[rules]
{rules}
"""
STRONG = "Wait 30 seconds.\n", "请等待 60 秒。\n"
WEAK = "## Run the job again\n", "## Run the job again, if it fails.\n"
STYLE = "Press Enter.\n", "请按 <u>回车</u> 键。\n"
POOR = "> Queue sink connector\n", "> Queue sink connector\n"


def start(repo, texts, rules="", mode="translated", pages=1):
    repo.write("twinpage.toml", CONFIG.format(mode=mode, rules=rules))
    for number in range(pages):
        repo.write(f"docs/en/{number}.md", f"# Jobs\n\n{texts[0]}")
        repo.write(f"docs/zh/{number}.md", f"# 任务\n\n{texts[1]}")
    repo.commit()
    return repo


def said(repo, rule):
    return [(each["kind"], each["severity"]) for each in repo.findings() if each["rule"] == rule]


@pytest.mark.parametrize(
    ("texts", "rule", "by_people", "generated"),
    [
        (STRONG, "number", [("changed", "error")], [("changed", "error")]),
        (WEAK, "untranslated", [("phrase", "warning")], [("phrase", "error")]),
        (STYLE, "markup", [("tags", "warning")], [("tags", "error")]),
        (POOR, "untranslated", [], [("label", "warning")]),
    ],
)
def test_only_strong_evidence_is_an_error_unless_generated(repo, texts, rule, by_people, generated):
    assert said(start(repo, texts), rule) == by_people
    assert said(start(repo, texts, mode="generated"), rule) == generated


@pytest.mark.parametrize(
    ("texts", "rules", "severities"),
    [
        (WEAK, 'untranslated = "error"', ["error"]),
        (WEAK, '"untranslated.phrase" = "error"', ["error"]),
        (WEAK, 'untranslated = "error"\n"untranslated.phrase" = "off"', []),
        (WEAK, 'untranslated = "off"\n"untranslated.phrase" = "warning"', ["warning"]),
        (WEAK, 'untranslated = "off"\n"untranslated.prose" = "error"', []),
        (POOR, 'untranslated = "error"', []),
        (POOR, '"untranslated.label" = "error"', ["error"]),
    ],
)
def test_a_kinds_setting_comes_before_its_rules_and_both_before_the_default(repo, texts, rules, severities):
    assert [severity for _, severity in said(start(repo, texts, rules), "untranslated")] == severities


def test_an_unknown_kind_is_refused_with_the_nearest_one(repo):
    run = start(repo, WEAK, '"untranslated.phrases" = "off"').twinpage("check")
    assert run.code == 2 and "untranslated.phrase`" in run.err


def test_a_convention_is_said_once_with_the_setting_that_ends_it_and_json_keeps_all(repo):
    output = start(repo, STYLE, pages=4).twinpage("check").out
    assert output.count("warning[markup]") == 1 and "4 pages" in output
    assert len(said(repo, "markup")) == 4
    [setting] = re.findall(r'put `(".*" = "off")`', output)
    assert start(repo, STYLE, setting, pages=4).findings() == []


def test_a_matter_of_style_is_no_convention_on_two_pages_or_where_it_is_set_to_be_an_error(repo):
    assert "convention" not in start(repo, STYLE, pages=2).twinpage("check").out
    assert "convention" not in start(repo, STYLE, '"markup.tags" = "error"', pages=4).twinpage("check").out


def test_no_two_kinds_of_a_rule_are_one_by_accident():
    for rule in all_rules().values():
        assert len(rule.kinds.__members__) == len(rule.kinds)
