import json

import pytest

from support.translating import EN, ZH, configuration, packet_file, start
from twinpage.language import CHINESE, ENGLISH, language_of
from twinpage.language.numbers import find_implied_values, find_numerals


@pytest.mark.parametrize(("tag", "language"), [("zh_CN", CHINESE), ("en-US", ENGLISH), ("docs", None)])
def test_a_tag_names_its_language_in_any_spelling(tag, language):
    assert language_of(tag) is language


@pytest.mark.parametrize(
    ("language", "words", "value"),
    [
        (CHINESE, "十二", "12"),
        (CHINESE, "二〇二四", "2024"),
        (CHINESE, "一万五", "15000"),
        (CHINESE, "一亿两千万", "120000000"),
        (CHINESE, "三点一四", "3.14"),
        (ENGLISH, "two hundred and five thousand", "205000"),
        (ENGLISH, "the twenty-first", "21"),
        (ENGLISH, "tenfold", "10"),
    ],
)
def test_numbers_in_words_are_read(language, words, value):
    assert value in find_implied_values(words, language)


@pytest.mark.parametrize("text", ["9" * 5000, "亿" * 5000, "trillion " * 5000, "hundred " * 5000, "1e99 K"])
def test_absurd_numbers_do_no_harm(text):
    for language in (CHINESE, ENGLISH):
        assert all(isinstance(value, str) for value in find_implied_values(text, language))
        assert len(find_numerals(text, language)) <= 1


DUTCH = """
from twinpage.language.model import Language

class Dutch(Language):
    code = "nl"
    banner = "Gegenereerd uit {link}. Niet met de hand bewerken."
"""


def test_a_third_language_is_one_new_file_and_shares_its_source_with_the_second(repo, extended):
    extended.add("language/dutch.py", DUTCH)
    start(repo, "# 指南\n\n超时为 30 秒。\n", "# Guide\n\nThe time-out is 30 seconds.\n", "translated")
    table = configuration("translated").replace("/en/", "/nl/") + 'target-language = "nl"\n'
    repo.commit(files={"twinpage.toml": repo.read("twinpage.toml") + table})

    def found():
        findings = extended.twinpage(repo, "check", "--format", "json").json["findings"]
        return [(finding["rule"], finding["related"]["path"]) for finding in findings]

    assert found() == [("missing", "docs/nl/guide.md")]
    extended.twinpage(repo, "translate", "--export", packet_file(repo))
    packet = json.loads(packet_file(repo).read_bytes())
    for segment, answer in zip(packet["segments"], ("Gids", "De time-out is 30 seconden."), strict=True):
        segment["translation"] = answer
    packet_file(repo).write_text(json.dumps(packet))
    assert extended.twinpage(repo, "translate", "--import", packet_file(repo)).code == 0
    assert (repo.read("docs/nl/guide.md"), found()) == ("# Gids\n\nDe time-out is 30 seconden.\n", [])
    repo.replace(ZH, "30", "45")
    assert found() == [("stale", EN), ("stale", "docs/nl/guide.md")]
