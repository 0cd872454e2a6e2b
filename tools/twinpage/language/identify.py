"""Which language a text is in, going by its script and its commonest words. Babel is not needed for this."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from twinpage.language import scripts
from twinpage.language.model import Language
from twinpage.language.tags import common, lineage

_COMMON_WORDS = """
en: the of and to is are was be in on for with from by that this these it you your we can will should has
    have not if when or an as at which how what there use;
es: el la los las de del que y en un una es son por para con se su sus al como más pero si lo este esta
    puede puedes también cuando no;
pt: o os as de do da dos das que e em um uma é são por para com se seu sua ao como mais mas não no na este
    esta pode você também quando;
fr: le la les de des du que qui et en un une est sont pour par avec ce cette ces vous votre dans sur au aux
    pas ne il peut plus ou;
it: il lo la gli le di del della che e in un una è sono per con si non come più ma se questo questa può
    anche quando nel dei;
ca: el la els les de del que i en un una és són per amb es no com més però si aquest aquesta pot també;
ro: și în de la cu un o este sunt pentru care că nu se din pe mai sau acest această poate dacă când;
de: der die das den dem des und ist sind ein eine einen zu mit von für auf nicht sie wird werden auch oder
    wenn kann können im in du;
nl: de het een en van is zijn te met voor op niet je dat die wordt worden ook of als kan deze aan in om;
sv: och att det som en ett är av för med på inte till den du kan om eller har när från i;
da: og at det som en et er af for med på ikke til den du kan hvis eller har når fra i;
no: og å det som en et er av for med på ikke til den du kan hvis eller har når fra i;
fi: ja on ei että se tai kun jos voit ovat kanssa myös tämä joka mutta voi sen kuin ole;
pl: i w na z do nie się że jest są dla to jak lub oraz przez po od aby może można jeśli który;
cs: a v na se z do že je jsou pro jak nebo při po od aby může lze pokud který které také není;
hu: a az és hogy nem egy van vagy is meg ha ez ezt csak kell lehet amely mint már;
tr: ve bir bu için ile da de olarak veya daha gibi çok her ise değil olan sonra şu kadar;
id: dan yang di untuk dengan ini itu dari pada anda akan dapat tidak atau adalah dalam ke jika juga;
vi: và của là các có được cho trong một này với để không bạn khi những sẽ thể từ;
ru: и в не на с что для это как по из или если вы к при можно также чтобы будет может его;
uk: і та в не на з що для це як по із або якщо ви до при можна також щоб буде може його;
bg: и в не на с че за това като по от или ако се да при може също ще е са;
fa: و در به از که را این با برای است یک می های آن شما یا اگر کنید;
ar: و في من على إلى أن هذا هذه مع عن التي الذي لا أو إذا يمكن يتم ما;
ur: اور میں کے کی کا کو سے ہے ہیں یہ پر آپ لیے ایک اگر یا
"""
_SIMPLIFIED = "这个们为时来对说发会过还没进现实开关问间动应该数据设选项认档务码录组载转运执请输择页码简单"
_TRADITIONAL = "這個們為時來對說發會過還沒進現實開關問間動應該數據設選項認檔務碼錄組載轉運執請輸擇頁碼簡單"
_REPERTOIRES = {"Hans": "gb2312", "Hant": "cp950", "Jpan": "shift_jis", "Hani": "gbk"}
"""The old national encodings hold just the characters that each way of writing uses."""
_LONGEST_COMPOUND = 8  # Japanese seldom has this many Han characters with no kana
_SAMPLE = 4000  # characters that are looked at
_NOT_PROSE = r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`|\]\([^)\n]*\)|<[^<>]*>|https?://\S+"
_LEAST_SHARE = 0.1  # of a text's letters, for a script other than Latin. Names and terms make up the rest
_LEAST_WORDS = 3  # common words that a text needs to show its language


def common_words(language: Language) -> frozenset[str]:
    """Its articles, prepositions and the like. Empty if twinpage has no list for it."""
    codes = [*lineage(language.tag), *(["no"] if language.tag.language in ("nb", "nn") else [])]
    return next((word_lists()[code] for code in codes if code in word_lists()), frozenset())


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
    if not common_words(language):
        return best != "en"  # any other list may be that of a related language
    return _hits(text, common_words(language)) >= _hits(text, word_lists()[best]) * 0.8


def likeliest_code(markdown: str) -> str | None:
    """The code of the language that a page is most likely in. None if it has too little prose to tell."""
    text = _prose(markdown)
    script = _script(text)
    if script is None or script == "Latn":
        return _best(text, "Latn")
    usual = {"Hani": "zh-CN", "Hans": "zh-CN", "Hant": "zh-TW", "Cyrl": "ru", "Arab": "ar", "Deva": "hi"}
    writers = (code for code, facts in common().items() if facts.script == script)
    return _best(text, script) or usual.get(script) or next(writers, None)


def clauses(text: str, language: Language) -> Iterator[str]:
    """The runs of the language's letters that are long enough to be a clause, and have its common words."""
    letter, small = language.script, common_words(language)
    between = r"[ -~\n’«»¿¡—–]" if language.latin else r"[ -@\n«»—–،\u200c]"
    for run in re.findall(f"{letter}(?:{letter}|{between})*", text):
        words = [word for word in run.split() if not word[0].isupper()]
        is_long = len(words) >= 3 if language.spaced else len(run) >= 20
        if is_long and (not small.isdisjoint(words) if small else len(words) >= 5 or not language.spaced):
            yield run.strip()


def shares_script(one: Language, other: Language) -> bool:
    """If so, a text's letters do not say which of the two it is in."""
    return one.writing == other.writing or {one.writing, other.writing} <= scripts.HAN_USERS


def lead(text: str, language: Language, other: Language) -> int:
    """How many more signs a text has of one language than of another that shares its script.

    A sign is a common word that the other lacks, or a Han character or kana that the other does not write.
    """
    if language.writing in scripts.HAN_USERS:
        return _foreign_count(text, other) - 2 * _foreign_count(text, language)
    ours, theirs = common_words(language), common_words(other)
    words = set(re.findall(f"{language.script}+", text.lower()))
    return len(words & ours - theirs) - 2 * len(words & theirs - ours)


def unwritten(characters: str, language: Language) -> list[str]:
    """Those of these Han characters that the language does not write."""
    repertoire = _REPERTOIRES[language.writing]
    if len(characters.encode(repertoire, "ignore")) == 2 * len(characters):
        return []
    return [each for each in characters if not each.encode(repertoire, "ignore")]


def _foreign_count(text: str, language: Language) -> int:
    """How many of the text's Han characters and kana are foreign to the language."""
    characters = "".join(re.findall(f"[{scripts.HAN}]", text))
    foreign = len(unwritten(characters, language))
    kana = len(re.findall(f"[{scripts.KANA}]", text))
    if language.writing != "Jpan":
        return foreign + kana
    return foreign + (0 if kana else len(characters) // _LONGEST_COMPOUND)


def han_variant(text: str) -> str:
    """`Hans` or `Hant`, going by common characters that the two write differently, or else `Hani`."""
    lead = sum(map(text.count, _SIMPLIFIED)) - sum(map(text.count, _TRADITIONAL))
    return "Hans" if lead > 0 else "Hant" if lead < 0 else "Hani"


@cache
def word_lists() -> dict[str, frozenset[str]]:
    """The common words of each language that has a list, by its code."""
    rows = map(str.split, _COMMON_WORDS.split(";"))
    return {code.removesuffix(":"): frozenset(words) for code, *words in rows}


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
        for code, listed in word_lists().items()
        if common()[code].script == script
    }
    best = max(hits, key=hits.__getitem__, default=None)
    return best if best and hits[best] >= _LEAST_WORDS else None
