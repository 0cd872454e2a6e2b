"""Identify the language of a page, going by its script and then by its commonest words.

Scripts go by their ISO 15924 codes: `Latn`, `Jpan`, `Hans` and `Hant` for Simplified and Traditional Chinese,
and `Hani` for Han characters that could be either. Nothing here loads Babel.
"""

import re
from collections import Counter

from twinpage.language import scripts
from twinpage.language.common_words import load_word_lists
from twinpage.language.model import Language
from twinpage.language.tags import common_languages

_SIMPLIFIED = "这个们为时来对说发会过还没进现实开关问间动应该数据设选项认档务码录组载转运执请输择页码简单"
_TRADITIONAL = "這個們為時來對說發會過還沒進現實開關問間動應該數據設選項認檔務碼錄組載轉運執請輸擇頁碼簡單"
_NATIONAL_ENCODINGS = {"Hans": "gb2312", "Hant": "cp950", "Jpan": "shift_jis", "Hani": "gbk"}
"""The old national encodings hold just the characters that each way of writing uses."""
_USUAL_LANGUAGES = {
    "Hani": "zh-CN",
    "Hans": "zh-CN",
    "Hant": "zh-TW",
    "Cyrl": "ru",
    "Arab": "ar",
    "Deva": "hi",
}
"""The best guess for a script that several languages use."""
_NOT_PROSE = (
    r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)"  # a code block
    r"|`[^`\n]*`"  # a code span
    r"|\]\([^)\n]*\)"  # the address of a link
    r"|<[^<>]*>"  # an HTML tag
    r"|https?://\S+"
)

_SAMPLE_LENGTH = 4000  # characters of prose that are looked at
_MIN_SCRIPT_SHARE = 0.1  # of a text's letters, for a script other than Latin. Names make up the rest
_MIN_COMMON_WORDS = 3  # that a text needs to show its language
_MIN_SHARE_OF_BEST = 0.8  # of the common words of the best language, since related ones share many
_MIN_LATIN_WORDS = 30  # Fewer, with no common word, may all be names in a page of any language
_MAX_HAN_PER_KANA = 5  # in Japanese
_LONGEST_COMPOUND = 8  # Japanese seldom has this many Han characters with no kana


def is_written_in(markdown: str, language: Language) -> bool | None:
    """Tell whether a page's prose is in the language. Return None if it has too little prose to tell."""
    text = _sample_prose(markdown)
    script = _find_main_script(text)
    if script is None:
        return None
    if script != language.script_code:
        return _judge_other_script(text, script, language)
    best_code = _guess_by_common_words(text, script)
    if best_code is None:
        return None if script == "Latn" else True
    if not language.common_words:
        return best_code != "en"  # any other list may be that of a related language
    best_count = _count_words(text, load_word_lists()[best_code])
    return _count_words(text, language.common_words) >= best_count * _MIN_SHARE_OF_BEST


def guess_language_code(markdown: str) -> str | None:
    """Return the code of the language that a page is most likely in, or None if it has too little prose."""
    text = _sample_prose(markdown)
    script = _find_main_script(text)
    if script is None or script == "Latn":
        return _guess_by_common_words(text, "Latn")
    if code := _guess_by_common_words(text, script):
        return code
    if script in _USUAL_LANGUAGES:
        return _USUAL_LANGUAGES[script]
    return next((code for code, facts in common_languages().items() if facts.script == script), None)


def shares_script(first: Language, second: Language) -> bool:
    """Tell whether two languages use the same letters, so that letters alone cannot tell them apart."""
    return (
        first.script_code == second.script_code
        or {first.script_code, second.script_code} <= scripts.HAN_USERS
    )


def measure_lead(text: str, language: Language, rival: Language) -> int:
    """Count the signs that a text is in `language` and not in a rival that shares its script.

    A sign is a common word that the rival lacks, or a Han character or kana that the rival does not write.
    Each sign of the rival takes two off.
    """
    if language.script_code in scripts.HAN_USERS:
        return _count_foreign_characters(text, rival) - 2 * _count_foreign_characters(text, language)
    words = set(re.findall(f"{language.letter_pattern}+", text.lower()))
    own_signs = (words & language.common_words) - rival.common_words
    rival_signs = (words & rival.common_words) - language.common_words
    return len(own_signs) - 2 * len(rival_signs)


def find_unwritten(characters: str, language: Language) -> list[str]:
    """Return those of these Han characters that the language does not write."""
    encoding = _NATIONAL_ENCODINGS[language.script_code]
    if len(characters.encode(encoding, "ignore")) == 2 * len(characters):  # Each got its two bytes.
        return []
    return [character for character in characters if not character.encode(encoding, "ignore")]


def _judge_other_script(text: str, script: str, language: Language) -> bool | None:
    """Answer `is_written_in` for a text whose main script is not exactly the language's."""
    if script == scripts.UNKNOWN:
        return None
    if script == "Hani" and language.script_code in ("Hans", "Hant"):  # Both write these characters alike.
        return True
    if script == "Hani" and language.script_code == "Jpan":  # A short Japanese text may have no kana.
        return None
    has_no_common_words = script == "Latn" and _guess_by_common_words(text, script) is None
    if has_no_common_words and len(text.split()) < _MIN_LATIN_WORDS:
        return None
    return False


def _count_foreign_characters(text: str, language: Language) -> int:
    """Count the text's Han characters and kana that are foreign to the language."""
    characters = "".join(re.findall(f"[{scripts.HAN}]", text))
    foreign = len(find_unwritten(characters, language))
    kana = len(re.findall(f"[{scripts.KANA}]", text))
    if language.script_code != "Jpan":
        return foreign + kana
    if kana:
        return foreign
    return foreign + len(characters) // _LONGEST_COMPOUND


def _sample_prose(markdown: str) -> str:
    opening = markdown[: 4 * _SAMPLE_LENGTH]  # Much of it may be code.
    return re.sub(_NOT_PROSE, " ", opening)[:_SAMPLE_LENGTH]


def _find_main_script(text: str) -> str | None:
    """Return the script of the text's own language: Latin, unless another has a fair share of the letters."""
    letters: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            letters[scripts.script_of(character)] += count
    latin_letters = letters.pop("Latn", 0)
    if letters.total() <= _MIN_SCRIPT_SHARE * (latin_letters + letters.total()):
        return "Latn" if latin_letters else None
    if letters["Jpan"] > letters["Hani"] / _MAX_HAN_PER_KANA:
        letters["Jpan"] += letters.pop("Hani", 0)
    [(script, _)] = letters.most_common(1)
    return _find_han_variant(text) if script == "Hani" else script


def _find_han_variant(text: str) -> str:
    """Return `Hans` or `Hant`, going by common characters that the two write differently, or else `Hani`."""
    simplified = sum(map(text.count, _SIMPLIFIED))
    traditional = sum(map(text.count, _TRADITIONAL))
    if simplified == traditional:
        return "Hani"
    return "Hans" if simplified > traditional else "Hant"


def _count_words(text: str, words: frozenset[str]) -> int:
    return sum(map(words.__contains__, text.lower().split()))


def _guess_by_common_words(text: str, script: str) -> str | None:
    """Return the language of this script with the most common words in the text, if it has enough."""
    occurrences = Counter(text.lower().split())
    best_code = None
    best_count = _MIN_COMMON_WORDS - 1
    for code, word_list in load_word_lists().items():
        if common_languages()[code].script == script:
            count = sum(occurrences[word] for word in word_list & occurrences.keys())
            if count > best_count:
                best_code, best_count = code, count
    return best_code
