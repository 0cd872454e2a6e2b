"""What CLDR knows of a language. Loading Babel takes 50 ms, so this module is imported only on demand."""

import re
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from twinpage.language.tags import Facts, LanguageTag

_DURATIONS = {"millisecond": "ms", "second": "s", "minute": "min", "hour": "h", "day": "d"}


def is_known(tag: LanguageTag) -> bool:
    """Tell whether CLDR has heard of the tag's language, or the code is one for private use."""
    is_private = len(tag.language) == 3 and "qaa" <= tag.language <= "qtz"
    return (
        is_private or tag.language in get_global("likely_subtags") or tag.language in Locale("en").languages
    )


def find_facts(tag: LanguageTag) -> Facts:
    """Look up a language's script, region and names."""
    full_tag = _complete_tag(tag)
    name = find_name(LanguageTag("en"), tag)
    own_name = find_name(tag, tag) if _find_locale(tag) else name
    return Facts(full_tag.script, full_tag.region, name, own_name)


def find_name(reader: LanguageTag, tag: LanguageTag) -> str:
    """Return what the language `reader` calls another: "Mexican Spanish", or else "Spanish (Chile)"."""
    locale = _find_locale(reader) or Locale("en")
    if not tag.rest and (name := locale.languages.get(str(tag).replace("-", "_"))):
        return str(name)
    language = str(locale.languages.get(tag.language, tag.language))
    script = locale.scripts.get(tag.script, tag.script)
    region = locale.territories.get(tag.region, tag.region)
    details = ", ".join(filter(None, [script, region, tag.rest]))
    return f"{language} ({details})" if details else language


def find_decimal_mark(tag: LanguageTag) -> str:
    """Return the decimal mark that goes with the digits 0 to 9."""
    locale = _find_locale(tag)
    return str(locale.number_symbols["latn"]["decimal"]) if locale else "."


def find_months(tag: LanguageTag) -> dict[str, int]:
    """Map each form of each month's name, in lower case, to the month's number."""
    locale = _find_locale(tag)
    if locale is None:
        return {}
    months = {}
    for names_by_width in locale.months.values():
        for width in ("wide", "abbreviated"):
            for number, name in names_by_width[width].items():
                if not re.search(r"\d", name):  # 1月 is a numeral already
                    months[name.lower().rstrip(".")] = number
    return months


def find_magnitudes(tag: LanguageTag) -> dict[str, int]:
    """Map each word that multiplies the numeral before it, such as "millones" and 万, to its factor."""
    locale = _find_locale(tag)
    if locale is None:
        return {}
    magnitudes = {}
    for formats_by_plural in locale.compact_decimal_formats.values():
        for formats in formats_by_plural.values():
            # 10,000,000 has the format "00 millones". Each zero after the first is a tenth of the factor.
            for power, number_format in formats.items():
                pattern = number_format.pattern
                word = _normalize_word(pattern.lstrip("0").replace("'", ""))
                if pattern.startswith("0") and word:
                    magnitudes[word] = int(power) // 10 ** (pattern.count("0") - 1)
    return magnitudes


def find_durations(tag: LanguageTag) -> dict[str, str]:
    """Map each word for a unit of time to that unit's symbol."""
    locale = _find_locale(tag)
    if locale is None:
        return {}
    durations = {}
    for unit, symbol in _DURATIONS.items():
        # Babel formats units, but has no public way to list the forms of one.
        forms = locale._data["unit_patterns"].get(f"duration-{unit}", {}).get("long", {})
        for form in forms.values():
            if form.startswith("{0}"):
                durations[_normalize_word(form.removeprefix("{0}"))] = symbol
    return durations


def _normalize_word(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".")


def _complete_tag(tag: LanguageTag) -> LanguageTag:
    """Fill in the likeliest script and region where the tag leaves them out."""
    likely = get_global("likely_subtags")
    keys = f"{tag.language}_{tag.script}", f"{tag.language}_{tag.region}", tag.language, "en"
    _, script, region = next(likely[key] for key in keys if key in likely).split("_")
    return LanguageTag(tag.language, tag.script or script, tag.region or region)


@cache
def _find_locale(tag: LanguageTag) -> Locale | None:
    """Return the nearest locale that CLDR has data for."""
    language, script, region, _ = _complete_tag(tag)
    for name in (f"{language}_{script}_{region}", f"{language}_{script}", f"{language}_{region}", language):
        if localedata.exists(name):
            return Locale.parse(name)
    return None
