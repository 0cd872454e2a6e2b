"""Whether a short text is in another language than it should be. `identify` needs a page to go by."""

import re
from collections import Counter
from functools import cache

from twinpage.language import CHINESE, scripts
from twinpage.language.common_words import load_word_lists
from twinpage.language.identify import find_unwritten
from twinpage.language.model import Language
from twinpage.language.tags import common_languages
from twinpage.runtime.regex import lazy_regex

# Set by reading the misses and false refusals of benchmarks/bad_answers.py.
_FOREIGN_SHARE = 0.25  # of a text's size, for a third script
_OTHER_HAN_SHARE = 0.06  # of its Han characters, for those that its language does not write
_HAN_WITHOUT_KANA = 8  # a sentence with this many Han characters and no kana is not Japanese
_LATIN_WORDS = 3  # new words in lower case that make a Latin text prose, and not a name
_LEAD, _LEAD_OVER_ENGLISH = 3, 2  # in common words. Related languages share some that their lists lack

_HONG_KONG = "户啓着税温脱兑悦葱卧愠媪氲腽"
"""Forms that Hong Kong shares with Simplified Chinese, and Taiwan does not."""
_OTHER_HAN = {"Hans": "Traditional characters", "Hant": "Simplified characters"}
_HAN, _KANA = lazy_regex(f"[{scripts.HAN}]+"), lazy_regex(f"[{scripts.KANA}]")
_WORD = lazy_regex(r"(?<![\w./@-])[^\W\d_]++(?![\w/@-]|\.\w)")


def find_foreign_writing(text: str, language: Language, source: str) -> str:
    """What the text is written in, if plainly not in the language. What `source` has too proves nothing."""
    if _has_other_script(text, language, source):
        return "another script"
    if not re.search(language.script, text):
        words = [word for word in _new_words(text, source) if word.islower()]
        return "another script" if len(words) >= _LATIN_WORDS else ""
    if language.writing in scripts.HAN_USERS:
        return _other_han(text, language, source)
    return _other_language(text, language, source)


def _has_other_script(text: str, language: Language, source: str) -> bool:
    """Latin letters do not count, as any language writes names in them."""
    if text.isascii() or not (letters := _other_letter(language).findall(text)):
        return False
    foreign = "".join(_new_letters(letters, source))
    own = "".join(re.findall(language.script, text))
    return len(foreign) > 1 and scripts.size(foreign) >= _FOREIGN_SHARE * scripts.size(own + foreign)


@cache
def _other_letter(language: Language) -> re.Pattern[str]:
    return re.compile(rf"[^\W\d_{scripts.LATIN}々{language.script[1:-1]}]")


def _other_han(text: str, language: Language, source: str) -> str:
    characters = "".join(_HAN.findall(text))
    is_sentence = len(characters) >= _HAN_WITHOUT_KANA and re.search("[。，的]", text)
    if language.writing == "Jpan" and is_sentence and not _KANA.search(text):
        return "Chinese"
    foreign = _new_letters(find_unwritten(characters, language), source)
    if language.writing == "Hant":  # its old encoding lacks many forms that are not Simplified
        foreign = [each for each in foreign if each not in _HONG_KONG and not find_unwritten(each, CHINESE)]
    if len(foreign) < max(1, _OTHER_HAN_SHARE * len(characters)):
        return ""
    return _OTHER_HAN.get(language.writing, "Chinese")


def _other_language(text: str, language: Language, source: str) -> str:
    """The language of the same script whose common words the text has most, if it leads clearly."""
    own = language.common_words
    if not own:
        return ""
    words = {word.lower() for word in _WORD.findall(text)}
    others = words.intersection(_speakers(language)) - own
    if not others:
        return ""
    others -= {word.lower() for word in _WORD.findall(source)}
    signs = Counter(code for word in others for code in _speakers(language)[word])
    needed = _LEAD_OVER_ENGLISH if language.tag.language == "en" else _LEAD
    for code, count in signs.most_common(1):
        if count - len(words & own - load_word_lists()[code]) >= needed:
            return common_languages()[code].name
    return ""


@cache
def _speakers(language: Language) -> dict[str, list[str]]:
    """For each common word in the language's script, the languages that have it."""
    speakers: dict[str, list[str]] = {}
    for code, words in load_word_lists().items():
        if common_languages()[code].script == language.writing:
            for word in words:
                speakers.setdefault(word, []).append(code)
    return speakers


def _new_letters(letters: list[str], source: str) -> list[str]:
    known = set(source) if letters else set()
    return [letter for letter in letters if letter not in known]


def _new_words(text: str, source: str) -> list[str]:
    known = set(_WORD.findall(source.lower()))
    return [word for word in _WORD.findall(text) if word.lower() not in known]
