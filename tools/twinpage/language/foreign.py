"""Tell whether a short text, such as one translated block, is in another language than it should be.

`identify` needs a whole page. This module makes up for that by knowing the source: a word or letter that the
source has too may be a name or a quotation, so only those that are new in the text count.
"""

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
# How many more common words another language must have in a text than the text's own does.
_LEAD = 3  # related languages share some words that their lists lack
_LEAD_OVER_ENGLISH = 2

_HONG_KONG = "户啓着税温脱兑悦葱卧愠媪氲腽"
"""Forms that Hong Kong shares with Simplified Chinese, and Taiwan does not."""
_OTHER_HAN = {"Hans": "Traditional characters", "Hant": "Simplified characters"}
_HAN = lazy_regex(f"[{scripts.HAN}]+")
_KANA = lazy_regex(f"[{scripts.KANA}]")
_WORD = lazy_regex(r"(?<![\w./@-])[^\W\d_]++(?![\w/@-]|\.\w)")  # but not a part of a path or an address


def find_foreign_writing(text: str, language: Language, source: str) -> str:
    """Name what the text is written in, such as "Spanish". Return "" unless it is plainly not `language`."""
    if _has_other_script(text, language, source):
        return "another script"
    if not re.search(language.letter_pattern, text):
        words = [word for word in _find_new_words(text, source) if word.islower()]
        return "another script" if len(words) >= _LATIN_WORDS else ""
    if language.script_code in scripts.HAN_USERS:
        return _find_other_han_writing(text, language, source)
    return _find_other_language(text, language, source)


def _has_other_script(text: str, language: Language, source: str) -> bool:
    """Tell whether much of the text is in a third script. Latin is none, as any language has names in it."""
    if text.isascii():
        return False
    letters = _compile_other_letter(language).findall(text)
    if not letters:
        return False
    foreign = "".join(_keep_new_letters(letters, source))
    own = "".join(re.findall(language.letter_pattern, text))
    return len(foreign) > 1 and scripts.size(foreign) >= _FOREIGN_SHARE * scripts.size(own + foreign)


@cache
def _compile_other_letter(language: Language) -> re.Pattern[str]:
    own_ranges = language.letter_pattern[1:-1]  # without the brackets
    return re.compile(rf"[^\W\d_{scripts.LATIN}々{own_ranges}]")


def _find_other_han_writing(text: str, language: Language, source: str) -> str:
    """Tell Japanese and the two forms of Chinese from each other."""
    characters = "".join(_HAN.findall(text))
    is_sentence = len(characters) >= _HAN_WITHOUT_KANA and re.search("[。，的]", text)
    if language.script_code == "Jpan" and is_sentence and not _KANA.search(text):
        return "Chinese"
    foreign = _keep_new_letters(find_unwritten(characters, language), source)
    if language.script_code == "Hant":  # its old encoding lacks many forms that are not Simplified
        foreign = list(filter(_is_simplified, foreign))
    if len(foreign) < max(1, _OTHER_HAN_SHARE * len(characters)):
        return ""
    return _OTHER_HAN.get(language.script_code, "Chinese")


def _is_simplified(character: str) -> bool:
    return character not in _HONG_KONG and not find_unwritten(character, CHINESE)


def _find_other_language(text: str, language: Language, source: str) -> str:
    """Name the language of the same script whose common words the text has most, if it leads clearly."""
    if not language.common_words:
        return ""
    codes_by_word = _index_common_words(language.script_code)
    words = {word.lower() for word in _WORD.findall(text)}
    foreign_words = words.intersection(codes_by_word) - language.common_words
    if foreign_words:
        foreign_words -= {word.lower() for word in _WORD.findall(source)}
    if not foreign_words:
        return ""
    votes: Counter[str] = Counter()
    for word in foreign_words:
        votes.update(codes_by_word[word])
    [(rival, rival_votes)] = votes.most_common(1)
    own_votes = len((words & language.common_words) - load_word_lists()[rival])
    needed_lead = _LEAD_OVER_ENGLISH if language.tag.language == "en" else _LEAD
    return common_languages()[rival].name if rival_votes - own_votes >= needed_lead else ""


@cache
def _index_common_words(script: str) -> dict[str, list[str]]:
    """Map each common word in this script to the codes of the languages that have it."""
    codes_by_word: dict[str, list[str]] = {}
    for code, words in load_word_lists().items():
        if common_languages()[code].script == script:
            for word in words:
                codes_by_word.setdefault(word, []).append(code)
    return codes_by_word


def _keep_new_letters(letters: list[str], source: str) -> list[str]:
    if not letters:
        return []
    in_source = set(source)
    return [letter for letter in letters if letter not in in_source]


def _find_new_words(text: str, source: str) -> list[str]:
    in_source = set(_WORD.findall(source.lower()))
    return [word for word in _WORD.findall(text) if word.lower() not in in_source]
