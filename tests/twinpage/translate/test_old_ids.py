"""A packet and kept answers from before boxes and shortcodes counted for a fingerprint.

Commit b9632f0 wrote the files in `b9632f0/`, for `guide.txt`. Its import lacked the heading's answer.
"""

import json
from pathlib import Path

import pytest

from support.translating import ANSWERS, BANNER, EN, round_trip, sent, start

OLD = Path(__file__).parent / "b9632f0"
SOURCE = (OLD / "guide.txt").read_text(encoding="utf-8")


@pytest.fixture
def expected(repo):
    start(repo, SOURCE, None)
    text = SOURCE
    for chinese, english in (ANSWERS | {"提示": "Tip", "注意": "Note"}).items():
        text = text.replace(chinese, english)
    return text.replace("# Guide\n", f"# Guide\n\n{BANNER}\n")


def test_an_old_packet_is_imported_whole_and_twice(repo, expected):
    for _ in range(2):
        run = repo.twinpage("translate", "--import", OLD / "packet.json")
        assert (run.code, run.err, repo.read(EN)) == (0, "", expected)


def test_exporting_over_an_old_packet_carries_its_answers_to_todays_ids(repo, expected):
    repo.write("p.json", (OLD / "packet.json").read_bytes())
    assert repo.twinpage("translate", "--export", "p.json").err == ""
    packet, old = json.loads(repo.read("p.json")), json.loads((OLD / "packet.json").read_bytes())
    assert {each["id"] for each in packet["segments"]} - {each["id"] for each in old["segments"]}
    assert (repo.twinpage("translate", "--import", "p.json").code, repo.read(EN)) == (0, expected)


def test_old_kept_answers_are_not_paid_for_again(repo, expected):
    (log,) = OLD.glob("*.jsonl")
    repo.write(f".git/twinpage/answers-1/{log.name}", log.read_bytes())
    assert sent(repo) == ["指南"]
    assert (round_trip(repo).code, repo.read(EN)) == (0, expected)
