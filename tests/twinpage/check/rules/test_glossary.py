import pytest

from support.fidelity import findings, severities

GLOSSARY = {"回退": "fallback", "回退策略": "retry policy", "缓存": "cache"}


def test_a_term_translated_another_way_is_a_warning():
    [found] = findings("glossary", "失败时使用回退。", "On failure it uses the rollback.", glossary=GLOSSARY)
    assert (found.severity, found.related.mark) == ("warning", "回退")
    assert "“回退” as “fallback”" in found.message


def test_an_entry_works_when_english_is_the_source():
    found = findings("glossary", "使用后备。", "It uses fallbacks.", to_chinese=True, glossary=GLOSSARY)
    assert len(found) == 1


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("回退有两种。", "Fallbacks come in two kinds."),
        ("设置回退策略。", "Set the retry-policies."),
        ("正在缓存。", "It is caching."),
        ("清空缓存。", "Empty the `cache`."),
        ("```\n# 回退\n```", "```\n# undo\n```"),
    ],
)
def test_case_endings_longer_terms_and_code_are_no_difference(chinese, english):
    assert severities("glossary", chinese, english, glossary=GLOSSARY) == []


def test_a_term_is_text_and_not_a_pattern():
    assert (
        len(
            findings(
                "glossary", "用 C++(新) 写。", "Write it in C.", glossary={"C++(新)": "C++ (new)", "": "x"}
            )
        )
        == 1
    )
