"""Language tags: their spellings, and a few facts about the languages that documentation is often in.

The facts are CLDR's. They stand here so that a cached run need not load Babel, and so that no update of Babel
changes which lines of a page count as its language switch. Any other language is looked up in CLDR itself.
"""

import re
from functools import cache
from typing import NamedTuple

_COMMON = """
af Latn ZA Afrikaans: Afrikaans; am Ethi ET Amharic: አማርኛ; ar Arab EG Arabic: العربية;
az Latn AZ Azerbaijani: azərbaycan; be Cyrl BY Belarusian: беларуская;
bg Cyrl BG Bulgarian: български; bn Beng BD Bangla: বাংলা;
bs Latn BA Bosnian: bosanski; ca Latn ES Catalan: català;
ckb Arab IQ Central Kurdish: کوردیی ناوەندی; cs Latn CZ Czech: čeština;
cy Latn GB Welsh: Cymraeg; da Latn DK Danish: dansk; de Latn DE German: Deutsch;
el Grek GR Greek: Ελληνικά; en Latn US English: English; eo Latn 001 Esperanto: Esperanto;
es Latn ES Spanish: español; et Latn EE Estonian: eesti; eu Latn ES Basque: euskara;
fa Arab IR Persian: فارسی; fi Latn FI Finnish: suomi; fil Latn PH Filipino: Filipino;
fr Latn FR French: français; ga Latn IE Irish: Gaeilge; gl Latn ES Galician: galego;
gu Gujr IN Gujarati: ગુજરાતી; ha Latn NG Hausa: Hausa; he Hebr IL Hebrew: עברית;
hi Deva IN Hindi: हिन्दी; hr Latn HR Croatian: hrvatski; hu Latn HU Hungarian: magyar;
hy Armn AM Armenian: հայերեն; id Latn ID Indonesian: Indonesia; ig Latn NG Igbo: Asụsụ Igbo;
is Latn IS Icelandic: íslenska; it Latn IT Italian: italiano; ja Jpan JP Japanese: 日本語;
ka Geor GE Georgian: ქართული; kk Cyrl KZ Kazakh: қазақ тілі;
km Khmr KH Khmer: ខ្មែរ; kn Knda IN Kannada: ಕನ್ನಡ; ko Kore KR Korean: 한국어;
ku Latn TR Kurdish: kurdî (kurmancî); ky Cyrl KG Kyrgyz: кыргызча; lo Laoo LA Lao: ລາວ;
lt Latn LT Lithuanian: lietuvių; lv Latn LV Latvian: latviešu;
mk Cyrl MK Macedonian: македонски; ml Mlym IN Malayalam: മലയാളം;
mn Cyrl MN Mongolian: монгол; mr Deva IN Marathi: मराठी; ms Latn MY Malay: Melayu;
my Mymr MM Burmese: မြန်မာ; nb Latn NO Norwegian Bokmål: norsk bokmål;
ne Deva NP Nepali: नेपाली; nl Latn NL Dutch: Nederlands;
nn Latn NO Norwegian Nynorsk: norsk nynorsk; no Latn NO Norwegian: norsk;
pa Guru IN Punjabi: ਪੰਜਾਬੀ; pl Latn PL Polish: polski; ps Arab AF Pashto: پښتو;
pt Latn BR Portuguese: português; pt-BR Latn BR Brazilian Portuguese: português do Brasil;
pt-PT Latn PT European Portuguese: português europeu; ro Latn RO Romanian: română;
ru Cyrl RU Russian: русский; si Sinh LK Sinhala: සිංහල; sk Latn SK Slovak: slovenčina;
sl Latn SI Slovenian: slovenščina; sq Latn AL Albanian: shqip; sr Cyrl RS Serbian: српски;
sv Latn SE Swedish: svenska; sw Latn TZ Swahili: Kiswahili; ta Taml IN Tamil: தமிழ்;
te Telu IN Telugu: తెలుగు; tg Cyrl TJ Tajik: тоҷикӣ; th Thai TH Thai: ไทย;
tk Latn TM Turkmen: türkmen dili; tr Latn TR Turkish: Türkçe; ug Arab CN Uyghur: ئۇيغۇرچە;
uk Cyrl UA Ukrainian: українська; ur Arab PK Urdu: اردو; uz Latn UZ Uzbek: o‘zbek;
vi Latn VN Vietnamese: Tiếng Việt; yo Latn NG Yoruba: Èdè Yorùbá; yue Hant HK Cantonese: 粵語;
zh-CN Hans CN Chinese: 简体中文; zh-HK Hant HK Hong Kong Chinese: 香港繁體;
zh-TW Hant TW Traditional Chinese: 繁體中文; zu Latn ZA Zulu: isiZulu
"""
"""Each row gives a code, its script, its region, and its name in English and in itself."""
_OTHER_REGIONS = "419 AE AR AT AU BE CA CH CL CO IE LA MO MX NZ PE SA SG"

ALIASES = {
    **dict.fromkeys(("zh", "cn", "zh-hans", "zh-hans-cn", "zhcn", "chs"), "zh-CN"),
    **dict.fromkeys(("tw", "zh-hant", "zh-hant-tw", "zhtw", "cht"), "zh-TW"),
    **dict.fromkeys(("hk", "zh-hant-hk"), "zh-HK"),
    "en-gb": "en",
    "ptbr": "pt-BR",
    "jp": "ja",
    "kr": "ko",
    "ua": "uk",
    "vn": "vi",
    "cz": "cs",
    "dk": "da",
    "gr": "el",
    "iw": "he",
    "tl": "fil",
}
"""Other spellings, such as the country's code that people write for its language."""

_TAG = (
    r"([a-z]{2,3})"  # the language: sr
    r"(?:-([a-z]{4}))?"  # the script: -latn
    r"(?:-([a-z]{2}|[0-9]{3}))?"  # the region: -rs or -419
    r"((?:-[a-z0-9]{1,8})*)"  # variants and extensions: -ekavsk
)


class Facts(NamedTuple):
    """What twinpage needs to know about any language."""

    script: str
    """An ISO 15924 code, such as `Latn`."""
    region: str
    """Where most of its readers live."""
    name: str
    own_name: str


class LanguageTag(NamedTuple):
    """The parts of a BCP 47 tag, such as `zh-Hant-TW`. A part that the tag leaves out is empty."""

    language: str
    script: str = ""
    region: str = ""
    rest: str = ""
    """Variants and extensions."""

    def __str__(self) -> str:
        return "-".join(filter(None, self))


@cache
def common_languages() -> dict[str, Facts]:
    """Return the facts of each common language, by its code."""
    languages = {}
    for row in _COMMON.split(";"):
        code, script, region, names = row.strip().split(" ", 3)
        name, own_name = names.split(": ")
        languages[code] = Facts(script, region, name, own_name)
    return languages


@cache
def common_regions() -> frozenset[str]:
    """Return the regions that a tag in a path is likely to have. So a folder `no-op` is not Norwegian."""
    return frozenset(facts.region for facts in common_languages().values()).union(_OTHER_REGIONS.split())


def normalize_spelling(word: str) -> str:
    """Spell a tag in lower case and with hyphens."""
    return word.lower().replace("_", "-")


def parse(word: str) -> LanguageTag | None:
    """Return the one tag for all spellings of a language, or None if the word is ill-formed.

    The usual script and region are dropped, so `ja_JP` and `jp` are both `ja`.
    """
    word = ALIASES.get(normalize_spelling(word), word)
    match = re.fullmatch(_TAG, normalize_spelling(word))
    if match is None:
        return None
    language, script, region, rest = match.groups("")
    tag = LanguageTag(language, script.title(), region.upper(), rest.removeprefix("-"))
    usual = common_languages().get(language)
    if usual and tag.script == usual.script:
        tag = tag._replace(script="")
    if usual and tag.region == usual.region and str(tag) not in common_languages():  # `pt-BR` stays
        tag = tag._replace(region="")
    return tag


def lineage(tag: LanguageTag) -> tuple[str, ...]:
    """Return a language's code and then the one that it inherits from: `es-MX` is also `es`."""
    if tag.language == "zh":
        is_traditional = tag.script == "Hant" or (not tag.script and tag.region in ("TW", "HK", "MO"))
        return str(tag), "zh-TW" if is_traditional else "zh-CN"
    return str(tag), str(LanguageTag(tag.language, tag.script))
