"""Tell the user which source languages were chosen, why, and what else they might choose."""

from collections import defaultdict

from twinpage.language import Language
from twinpage.messages.wording import listing
from twinpage.project.detection.direction import Certainty, Directions
from twinpage.project.detection.family import Family

_LANGUAGES_SHOWN = 8
_PATTERNS_SHOWN = 2
_CAVEATS = {Certainty.NONE: ". This is a guess", Certainty.THIN: ". The evidence is thin"}


def describe_choices(directions: Directions) -> list[str]:
    """Return a sentence for each source language. It gives the reason of the largest family."""
    families_by_source: dict[Language, list[Family]] = defaultdict(list)
    for family, direction in directions.items():
        families_by_source[direction.source].append(family)

    sentences = []
    for source, families in families_by_source.items():
        direction = directions[families[0]]
        targets = _list_target_names(families, source)
        if direction.either_leads:
            names = listing([source.name, *targets], _LANGUAGES_SHOWN)
            choice = f"Chose `mirrored` for {names}, so either may lead"
            sentences.append(f"{choice}: they change together, and {direction.reason}.")
            continue
        choice = f"Chose {source.name} as the source"
        if len(families_by_source) > 1:
            patterns = [family.sides[source].pattern for family in families]
            choice += f" in {listing(patterns, _PATTERNS_SHOWN)}"
        choice += f" (translated into {listing(targets, _LANGUAGES_SHOWN)})"
        sentences.append(f"{choice}{_CAVEATS.get(direction.certainty, '')}: {direction.reason}.")
    return sentences


def find_alternative_source(directions: Directions) -> str | None:
    """Return the tag of the likeliest other source, for the largest family whose direction is not sure."""
    for family, direction in directions.items():
        if direction.certainty < Certainty.SURE:
            targets = family.sides.keys() - {direction.source}
            return family.restrict_to(targets).default_source.code
    return None


def list_possible_sources(directions: Directions) -> tuple[str, ...]:
    """Return the languages to ask the user about, where a folder's source is a guess. The guess is first."""
    for family, direction in directions.items():
        if direction.certainty is Certainty.NONE and not family.is_one_page:
            targets = family.sides.keys() - {direction.source}
            return direction.source.code, *sorted(language.code for language in targets)
    return ()


def _list_target_names(families: list[Family], source: Language) -> list[str]:
    names: set[str] = set()
    for family in families:
        names.update(language.name for language in family.sides if language is not source)
    return sorted(names)
