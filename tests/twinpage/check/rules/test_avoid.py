import pytest

from support.translating import EN, ZH, start
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.avoided import avoided_words

AVOID = '[translate.avoid]\nen = ["deleted"]\nja = ["cache"]\n'


def found(markdown, word):
    return [each for block in parse_text(markdown).blocks for each in avoided_words(block, [word])]


@pytest.mark.parametrize(
    ("markdown", "word", "written"),
    [
        ("如果您需要。", "您", "您"),
        ("Simply run it.", "simply", "Simply"),
        ("Do it in\norder **to** see.", "in order to", "in order to"),
        ("Don’t.", "don't", "Don’t"),
        ("切到master分支。", "master", "master"),
        ("A master/slave pair.", "master", "master"),
        ("See [the master](a.md).", "master", "master"),
        ("Use node.js.", "node.js", "node.js"),
        ("Caches, e.g. this.", "e.g.", "e.g."),
        ("당신은 지울 수 있습니다.", "당신", "당신"),
    ],
)
def test_a_listed_word_is_found_as_it_is_written(markdown, word, written):
    assert found(markdown, word) == [written]


@pytest.mark.parametrize(
    ("markdown", "word"),
    [
        ("Adjust it, as justice demands.", "just"),
        ("Это выбор.", "вы"),
        ("तुम्हारा नाम", "तुम"),
        ("Wir löschen sie.", "Sie"),
        ("Run `git push master`.", "master"),
        ("```sh\n# master\n```", "master"),
        ("See [this](https://example.org/master) or https://example.org/master.", "master"),
        ("See www.example.org/master, docs/master.md or master@example.org.", "master"),
        ("<!-- twinpage: keep -->\nThe master.", "master"),
        ("---\nslug: master\n---\n", "master"),
    ],
)
def test_parts_of_words_code_and_addresses_do_not_count(markdown, word):
    assert found(markdown, word) == []


@pytest.mark.parametrize(("mode", "severity"), [("generated", "error"), ("translated", "warning")])
def test_check_finds_a_word_once_it_is_listed_and_until_it_is_waived(repo, mode, severity):
    assert start(repo, mode=mode).findings() == []
    repo.write("twinpage.toml", repo.read("twinpage.toml") + AVOID)
    [finding] = repo.findings()
    assert (finding["rule"], finding["severity"], finding["path"]) == ("avoid", severity, EN)
    assert "“deleted”" in finding["message"]
    repo.twinpage("accept", ZH, "--waive", "avoid")
    assert repo.findings() == []
