"""A rule that is added as one file works everywhere."""

import json

from support.translating import ANSWERS, EN, SOURCE, TARGET, ZH, configuration, packet_file, start

SHOUTING = '''"""Finds an exclamation mark in a translation."""
from twinpage.check.rule import Rule, Violation

@Rule("error", waivable=True, judges_answers=True)
def check(case):
    for group in case.groups:
        for block in group.target:
            if "!" in block.text:
                yield Violation("this shouts", case.in_target(block.line), blocks=[block])
'''
CROWD = '''"""Says how many pairs it was given, and in which process."""
from multiprocessing import parent_process
from twinpage.check.rule import BatchOutcome
from twinpage.check.rule import Rule, Violation

@Rule("off", settings=("base",), batch=True)
def check(batch):
    for case in (cases := batch.cases):
        words = f"{case.pair.target}, one of {len(cases)}, parent {parent_process()}, base {case.config.base}"
        yield BatchOutcome([Violation(words, case.in_target(1))])
'''


def found(extended, repo, *fields):
    findings = extended.twinpage(repo, "check", "--format", "json").json["findings"]
    return [tuple(finding[field] for field in fields) for finding in findings]


def test_a_new_rule_is_checked_configured_and_waived(extended, repo):
    extended.add("check/rules/i18n_tone.py", SHOUTING)
    start(repo, target=TARGET.replace("deleted.", "deleted!"))
    assert found(extended, repo, "rule", "severity") == [("i18n-tone", "error")]
    repo.write("twinpage.toml", configuration(extra='[rules]\ni18n-tone = "warning"'))
    assert found(extended, repo, "rule", "severity") == [("i18n-tone", "warning")]
    assert extended.twinpage(repo, "accept", ZH, "--waive", "i18n-tone").code == 0
    assert found(extended, repo, "rule") == []


def test_a_new_rule_refuses_an_answer_and_nothing_is_written(extended, repo):
    extended.add("check/rules/i18n_tone/__init__.py", SHOUTING)
    start(repo).replace(ZH, "30", "45")
    extended.twinpage(repo, "translate", "--export", packet_file(repo))
    packet = json.loads(packet_file(repo).read_bytes())
    packet["segments"][0]["translation"] = ANSWERS["超时为 45 秒。"].replace(".", "!")
    packet_file(repo).write_text(json.dumps(packet))
    run = extended.twinpage(repo, "translate", "--import", packet_file(repo))
    assert (run.code, repo.read(EN)) == (1, TARGET)
    assert "i18n-tone: this shouts" in run.err


def test_a_batch_rule_is_off_until_asked_for_and_then_sees_all_pairs_in_the_parent(extended, repo):
    extended.add("check/rules/crowd.py", CROWD)
    repo.write("twinpage.toml", configuration("translated"))
    targets = [f"docs/en/{number:02}.md" for number in range(50)]  # enough for worker processes
    for path in targets:
        repo.write(path, TARGET)
        repo.write(path.replace("/en/", "/zh-CN/"), SOURCE)
    assert found(extended, repo, "message") == []
    for base in ("main", "trunk"):  # a setting that the rule declares is part of the cache's key
        repo.write("twinpage.toml", configuration("translated", f'base = "{base}"\n[rules]\ncrowd = "error"'))
        expected = [(f"{path}, one of 50, parent None, base {base}",) for path in targets]
        assert found(extended, repo, "message") == expected
