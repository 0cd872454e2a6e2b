"""Which language a text is in, going by its script and its commonest words. Babel is not needed for this."""

import re
from collections import Counter

from twinpage.language import scripts
from twinpage.language.common_words import load_word_lists
from twinpage.language.model import Language
from twinpage.language.tags import common_languages

_SIMPLIFIED = "这个们为时来对说发会过还没进现实开关问间动应该数据设选项认档务码录组载转运执请输择页码简单"
_TRADITIONAL = "這個們為時來對說發會過還沒進現實開關問間動應該數據設選項認檔務碼錄組載轉運執請輸擇頁碼簡單"
_REPERTOIRES = {"Hans": "gb2312", "Hant": "cp950", "Jpan": "shift_jis", "Hani": "gbk"}
"""The old national encodings hold just the characters that each way of writing uses."""
_LONGEST_COMPOUND = 8  # Japanese seldom has this many Han characters with no kana
_SAMPLE = 4000  # characters that are looked at
_NOT_PROSE = r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`|\]\([^)\n]*\)|<[^<>]*>|https?://\S+"
_LEAST_SHARE = 0.1  # of a text's letters, for a script other than Latin. Names and terms make up the rest
_LEAST_WORDS = 3  # common words that a text needs to show its language


def is_written_in(markdown: str, language: Language) -> bool | None:
    """Whether a page's prose is in the language. None if it has too little prose to tell."""
    text = _prose(markdown)
    script = _script(text)
    if script is None:
        return None
    if script != language.writing:
        if script == "Zzzz":
            return None
        if script == "Hani" and language.writing in ("Hans", "Hant"):
            return True
        is_short = script == "Latn" and _best(text, script) is None and len(text.split()) < 30
        return None if is_short or (script, language.writing) == ("Hani", "Jpan") else False
    best = _best(text, script)
    if best is None:
        return None if script == "Latn" else True
    if not language.common_words:
        return best != "en"  # any other list may be that of a related language
    return _hits(text, language.common_words) >= _hits(text, load_word_lists()[best]) * 0.8


def likeliest_code(markdown: str) -> str | None:
    """The code of the language that a page is most likely in. None if it has too little prose to tell."""
    text = _prose(markdown)
    script = _script(text)
    if script is None or script == "Latn":
        return _best(text, "Latn")
    usual = {"Hani": "zh-CN", "Hans": "zh-CN", "Hant": "zh-TW", "Cyrl": "ru", "Arab": "ar", "Deva": "hi"}
    writers = (code for code, facts in common_languages().items() if facts.script == script)
    return _best(text, script) or usual.get(script) or next(writers, None)


def shares_script(one: Language, other: Language) -> bool:
    """If so, a text's letters do not say which of the two it is in."""
    return one.writing == other.writing or {one.writing, other.writing} <= scripts.HAN_USERS


def measure_lead(text: str, language: Language, other: Language) -> int:
    """How many more signs a text has of one language than of another that shares its script.

    A sign is a common word that the other lacks, or a Han character or kana that the other does not write.
    """
    if language.writing in scripts.HAN_USERS:
        return _foreign_count(text, other) - 2 * _foreign_count(text, language)
    ours, theirs = language.common_words, other.common_words
    words = set(re.findall(f"{language.script}+", text.lower()))
    return len(words & ours - theirs) - 2 * len(words & theirs - ours)


def find_unwritten(characters: str, language: Language) -> list[str]:
    """Those of these Han characters that the language does not write."""
    repertoire = _REPERTOIRES[language.writing]
    if len(characters.encode(repertoire, "ignore")) == 2 * len(characters):
        return []
    return [each for each in characters if not each.encode(repertoire, "ignore")]


def _foreign_count(text: str, language: Language) -> int:
    """How many of the text's Han characters and kana are foreign to the language."""
    characters = "".join(re.findall(f"[{scripts.HAN}]", text))
    foreign = len(find_unwritten(characters, language))
    kana = len(re.findall(f"[{scripts.KANA}]", text))
    if language.writing != "Jpan":
        return foreign + kana
    return foreign + (0 if kana else len(characters) // _LONGEST_COMPOUND)


def han_variant(text: str) -> str:
    """`Hans` or `Hant`, going by common characters that the two write differently, or else `Hani`."""
    lead = sum(map(text.count, _SIMPLIFIED)) - sum(map(text.count, _TRADITIONAL))
    return "Hans" if lead > 0 else "Hant" if lead < 0 else "Hani"


def _prose(markdown: str) -> str:
    return re.sub(_NOT_PROSE, " ", markdown[: 4 * _SAMPLE])[:_SAMPLE]


def _script(text: str) -> str | None:
    """The script of the text's own language: Latin, unless another has a fair share of the letters."""
    by_script: Counter[str] = Counter()
    for char, count in Counter(text).items():
        if char.isalpha():
            by_script[scripts.script_of(char)] += count
    latin = by_script.pop("Latn", 0)
    if by_script.total() <= _LEAST_SHARE * (latin + by_script.total()):
        return "Latn" if latin else None
    if by_script["Jpan"] > by_script["Hani"] / 5:
        by_script["Jpan"] += by_script.pop("Hani", 0)
    script = by_script.most_common(1)[0][0]
    return han_variant(text) if script == "Hani" else script


def _hits(text: str, words: frozenset[str]) -> int:
    return sum(map(words.__contains__, text.lower().split()))


def _best(text: str, script: str) -> str | None:
    """The language of this script with the most common words in the text, if it has enough."""
    words = Counter(text.lower().split())
    hits = {
        code: sum(words[word] for word in listed & words.keys())
        for code, listed in load_word_lists().items()
        if common_languages()[code].script == script
    }
    best = max(hits, key=hits.__getitem__, default=None)
    return best if best and hits[best] >= _LEAST_WORDS else None
