"""Choose the source language of each family."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

from twinpage.language import ENGLISH, Language
from twinpage.markdown.parse.parser import parse_text
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.evidence import STRONG, FamilyFacts
from twinpage.project.detection.family import Family, Versions
from twinpage.project.detection.survey import PageSurvey, sample

_RIVALS = 3  # the fullest languages, which are compared with each other


class Certainty(IntEnum):
    NONE = 0
    THIN = 1
    SURE = 2
    STATED = 3
    """By records, banners or the user."""


class Direction(NamedTuple):
    source: Language
    certainty: Certainty
    reason: str
    either_leads: bool = False
    """Whether the languages are edited together, so that a change to either alone leaves the other behind."""


def by_records(
    family: Family, pages: Sequence[Versions], survey: PageSurvey, records: Mapping[str, str]
) -> Direction | None:
    """A record is stored under its target's path, and holds the fingerprints of the source's blocks.

    `records` gives the record's path for each target that has one.
    """
    recorded = [(page, language) for page in pages for language, path in page.items() if path in records]
    targets = Counter(language for _, language in recorded)
    fewest = min(targets[language] for language in family.sides)
    candidates = [language for language in family.sides if targets[language] == fewest]
    if len(candidates) > 1:
        probes = [(page, records[page[language]]) for page, language in recorded]
        probes = probes or _moved(pages, records, survey)
        known = Counter({each: _known_blocks(each, sample(probes), survey) for each in candidates})
        (first, most), (_, next_most) = known.most_common(2)
        if most > next_most:
            candidates = [first]
        elif recorded:
            candidates = [family.among(candidates).default_source]
        else:
            return None
    return Direction(candidates[0], Certainty.STATED, "the records say so")


def by_evidence(evidence: FamilyFacts) -> Direction:
    """Banners, or else the language that outweighs each of its rivals."""
    if banner := evidence.banners():
        return Direction(banner.leader, Certainty.STATED, banner.reason)
    default = Direction(evidence.family.default_source, Certainty.NONE, "nothing shows which language leads")
    sizes = Counter(language for page in evidence.pages for language in page)
    if len(sizes) == 1:
        return Direction(next(iter(sizes)), Certainty.THIN, "nothing is translated yet")
    fullest = (language for language, _ in sizes.most_common(_RIVALS))
    usual = (each for each in (evidence.family.untagged, ENGLISH) if each and each in evidence.family.sides)
    leader, *rivals = dict.fromkeys((default.source, *usual, *fullest))
    for rival in rivals:
        if _margin(evidence, rival, leader) > 0:
            leader = rival
    others = [each for each in (default.source, *rivals) if each is not leader]
    if not others:
        return default
    closest = min(others, key=lambda other: _margin(evidence, leader, other))
    signs = sorted(evidence.signs(leader, closest), key=lambda sign: -sign.weight)
    reasons = [sign.reason for sign in signs if sign.leader is leader]
    if not reasons:
        return default._replace(source=leader, either_leads=evidence.are_edited_together(leader, closest))
    certainty = Certainty.SURE if _margin(evidence, leader, closest) >= STRONG else Certainty.THIN
    return Direction(leader, certainty, ", and ".join(reasons[:2]))


def agreed(
    directions: Mapping[Family, Direction], pages: Mapping[Family, Sequence[Versions]]
) -> dict[Family, Direction]:
    """A README, and a family with little evidence, follow the project. The largest must come first."""
    main = max(directions, key=lambda family: (not family.is_one_page, directions[family].certainty))
    lead = directions[main]

    def follows(family: Family, own: Direction) -> bool:
        if own.certainty is Certainty.STATED or not any(lead.source in page for page in pages[family]):
            return False
        if family.is_one_page and len(family.sides) == 2 and lead.certainty is not Certainty.NONE:
            return True
        return own.certainty <= min(lead.certainty, Certainty.THIN)

    return {family: lead if follows(family, own) else own for family, own in directions.items()}


def _margin(evidence: FamilyFacts, one: Language, other: Language) -> int:
    return sum(sign.weight if sign.leader is one else -sign.weight for sign in evidence.signs(one, other))


def _moved(
    pages: Sequence[Versions], records: Mapping[str, str], survey: PageSurvey
) -> list[tuple[Versions, str]]:
    """The pages that may have been moved away from their record, each with that record."""
    strays = {
        posixpath.basename(target): path for target, path in records.items() if not survey.opening(target)
    }
    names = ((page, posixpath.basename(path)) for page in pages for path in page.values())
    return [(page, strays[name]) for page, name in names if name in strays]


def _known_blocks(language: Language, probes: Sequence[tuple[Versions, str]], survey: PageSurvey) -> int:
    """How many blocks in this language the records have on their source side."""
    known = 0
    for page, record in probes:
        sources = {
            word for line in survey.opening(record).splitlines() for word in line.split("=")[0].split()
        }
        with suppress(Unreadable):
            blocks = parse_text(survey.opening(page[language])).blocks if language in page else ()
            known += len(sources.intersection(block.fingerprint for block in blocks))
    return known
