"""What CLDR knows of a language. Loading Babel takes 50 ms, so this module is imported only on demand."""

import re
from collections.abc import Iterator
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from twinpage.language.tags import Facts, LanguageTag

_DURATIONS = {"millisecond": "ms", "second": "s", "minute": "min", "hour": "h", "day": "d"}


def is_known(tag: LanguageTag) -> bool:
    private = len(tag.language) == 3 and "qaa" <= tag.language <= "qtz"
    return private or tag.language in get_global("likely_subtags") or tag.language in Locale("en").languages


def facts(tag: LanguageTag) -> Facts:
    _, script, region = _likely(tag)
    name = name_in(LanguageTag("en"), tag)
    return Facts(script, region, name, name_in(tag, tag) if _locale(tag) else name)


def name_in(reader: LanguageTag, tag: LanguageTag) -> str:
    """What one language calls another: "Mexican Spanish", or else "Spanish (Chile)"."""
    locale = _locale(reader) or Locale("en")
    if not tag.rest and (name := locale.languages.get(str(tag).replace("-", "_"))):
        return str(name)
    details = [locale.scripts.get(tag.script, tag.script), locale.territories.get(tag.region, tag.region)]
    detail = ", ".join(filter(None, [*details, tag.rest]))
    return str(locale.languages.get(tag.language, tag.language)) + (f" ({detail})" if detail else "")


def decimal(tag: LanguageTag) -> str:
    """The decimal mark that goes with the digits 0 to 9."""
    locale = _locale(tag)
    return str(locale.number_symbols["latn"]["decimal"]) if locale else "."


def months(tag: LanguageTag) -> dict[str, int]:
    """Each form of each month's name, in lower case."""
    locale = _locale(tag)
    return {
        name.lower().rstrip("."): number
        for context in (locale.months.values() if locale else ())
        for width in ("wide", "abbreviated")
        for number, name in context[width].items()
        if not re.search(r"\d", name)
    }


def magnitudes(tag: LanguageTag) -> dict[str, int]:
    """The words that multiply the numeral before them, such as "millones" and 万, in lower case."""
    locale = _locale(tag)
    return {
        word: int(power) // 10 ** (pattern.pattern.count("0") - 1)
        for width in (locale.compact_decimal_formats.values() if locale else ())
        for patterns in width.values()
        for power, pattern in patterns.items()
        if pattern.pattern.startswith("0") and (word := _word(pattern.pattern.lstrip("0").replace("'", "")))
    }


def durations(tag: LanguageTag) -> dict[str, str]:
    """Each word for a unit of time, and that unit's symbol."""
    return {word: symbol for unit, symbol in _DURATIONS.items() for word in _unit_words(tag, unit)}


def _unit_words(tag: LanguageTag, unit: str) -> Iterator[str]:
    if locale := _locale(tag):
        # Babel formats units, but has no public way to list the forms of one.
        forms = locale._data["unit_patterns"].get(f"duration-{unit}", {}).get("long", {})
        yield from (_word(form[3:]) for form in forms.values() if form.startswith("{0}"))


def _word(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".")


def _likely(tag: LanguageTag) -> tuple[str, str, str]:
    """The language, script and region, with the likeliest ones in place of those that the tag leaves out."""
    likely = get_global("likely_subtags")
    keys = f"{tag.language}_{tag.script}", f"{tag.language}_{tag.region}", tag.language, "en"
    _, script, region = next(likely[key] for key in keys if key in likely).split("_")
    return tag.language, tag.script or script, tag.region or region


@cache
def _locale(tag: LanguageTag) -> Locale | None:
    """The nearest locale that CLDR has data for."""
    language, script, region = _likely(tag)
    names = f"{language}_{script}_{region}", f"{language}_{script}", f"{language}_{region}", language
    return next((Locale.parse(name) for name in names if localedata.exists(name)), None)
