"""How far each language and folder is in sync: as data, as a table for a terminal, and as Markdown."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from twinpage.markdown.write.escape import literal
from twinpage.messages.findings import command
from twinpage.messages.wording import count, one_line
from twinpage.report.markdown import table
from twinpage.report.results import PairReport
from twinpage.report.tables import format_text_table

_HEADER = ("Language", "Folder", "Pages", "Missing", "Blocks in sync", "Stale", "Debt", "Errors", "Warnings")
_REVIEW_HEADER = ("Language", "Reviewed", "Translated blocks", "Unreviewed")
_BAR, _MOST_FOLDERS, _MOST_PAGES = 10, 8, 10


@dataclass(frozen=True)
class BlockStatus:
    """A group of blocks that say the same."""

    state: str
    kind: str
    in_sync: bool
    debt: bool
    source_lines: tuple[int, int] | None
    target_lines: tuple[int, int] | None
    """The first line and the last, or None on a side that lacks the group."""
    reason: str
    """Why it has this state."""
    reviewed: bool
    """False where the target came from an answer that nobody has edited or accepted, or is yet to come."""


@dataclass(frozen=True)
class PairStatus(PairReport):
    language: str
    """The target's."""
    errors: int
    warnings: int
    translated: int
    """How many groups have a translation. A copy, such as a listing, is none."""
    unreviewed: int
    verdicts: tuple[BlockStatus, ...]


@dataclass(frozen=True)
class LanguageStatus:
    language: str
    translated: int
    unreviewed: int
    reviewed_share: float | None
    """From 0 to 1, or None while nothing is translated."""


@dataclass(frozen=True)
class StatusReport:
    pairs: tuple[PairStatus, ...]
    languages: tuple[LanguageStatus, ...]


def build_status_report(pairs: Sequence[PairStatus]) -> StatusReport:
    languages = []
    for language in dict.fromkeys(pair.language for pair in pairs):
        own = [pair for pair in pairs if pair.language == language]
        translated, unreviewed = sum(pair.translated for pair in own), sum(pair.unreviewed for pair in own)
        share = (translated - unreviewed) / translated if translated else None
        languages.append(LanguageStatus(language, translated, unreviewed, share))
    return StatusReport(tuple(pairs), tuple(languages))


def format_status_text(report: StatusReport) -> str:
    parts = [format_text_table(_HEADER, _rows(report.pairs), numbers=(2, 3, 5, 6, 7, 8))]
    if pages := _worth_attention(report.pairs):
        parts.append(
            format_text_table(
                ("Most worth attention", "Why"), [(pair.target, _needs(pair)) for pair in pages]
            )
        )
        parts.append(one_line(f"help: {command('review', pages[0].target)}"))
    if rows := _review_rows(report.languages):
        parts.append(format_text_table(_REVIEW_HEADER, rows, numbers=(2, 3)))
    if any(language.unreviewed for language in report.languages):
        parts.append("help: twinpage review --unreviewed")
    return "\n\n".join([*parts, *_caveats(report.pairs)])


def format_status_markdown(report: StatusReport) -> str:
    rows = [(language, literal(folder.strip()), *rest) for language, folder, *rest in _rows(report.pairs)]
    parts = ["## Translation status", table(_HEADER, rows)]
    if pages := _worth_attention(report.pairs):
        parts.append(table(("Most worth attention", "Why"), [(literal(p.target), _needs(p)) for p in pages]))
    if reviews := _review_rows(report.languages):
        parts.append(table(_REVIEW_HEADER, reviews))
    return "\n\n".join([*parts, *_caveats(report.pairs)])


def _rows(pairs: Sequence[PairStatus]) -> Iterator[tuple[str, ...]]:
    """For each language its total, and then its largest folders."""
    for language in dict.fromkeys(pair.language for pair in pairs):
        own = [pair for pair in pairs if pair.language == language]
        folders = _folders(own)
        yield language, "all" if len(folders) > 1 else next(iter(folders)), *_figures(own)
        for folder, inside in folders.items() if len(folders) > 1 else ():
            yield "", folder, *_figures(inside)


def _review_rows(languages: Sequence[LanguageStatus]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for each in languages:
        if each.translated:
            bar = _bar(each.translated - each.unreviewed, each.translated)
            rows.append((each.language, bar, f"{each.translated:,}", f"{each.unreviewed:,}"))
    return rows


def _bar(part: int, whole: int) -> str:
    """It is rounded down, so that 100% means all."""
    filled = part * _BAR // whole
    return f"{'█' * filled}{'░' * (_BAR - filled)} {part * 100 // whole:>3}%"


def _folders(pairs: Sequence[PairStatus]) -> dict[str, list[PairStatus]]:
    """The pairs by the first folder that tells them apart. The smallest folders are taken together."""
    paths = [posixpath.dirname(pair.target).split("/") for pair in pairs]
    # A README at the root must not make one row of everything else.
    depth = len(posixpath.commonprefix([parts for parts in paths if parts != [""]]))
    folders = defaultdict(list)
    for pair, parts in zip(pairs, paths, strict=True):
        folders["/".join(parts[: depth + 1]) or "."].append(pair)
    if len(folders) <= _MOST_FOLDERS:
        return dict(sorted(folders.items()))
    names = sorted(folders, key=lambda name: -len(folders[name]))
    largest, rest = sorted(names[: _MOST_FOLDERS - 1]), names[_MOST_FOLDERS - 1 :]
    others = [pair for name in rest for pair in folders[name]]
    return {name: folders[name] for name in largest} | {f"{len(rest)} more": others}


def _figures(pairs: Sequence[PairStatus]) -> tuple[str, ...]:
    """A page with no translation counts against the bar, and is not counted again as stale."""
    bar = _bar(*_sound_blocks(pairs))
    missing = sum(pair.state == "missing" for pair in pairs)
    sums = (sum(map(figure, pairs)) for figure in (_stale, _debt, lambda p: p.errors, lambda p: p.warnings))
    return f"{len(pairs):,}", f"{missing:,}", bar, *(f"{number:,}" for number in sums)


def _stale(pair: PairStatus) -> int:
    return 0 if pair.state == "missing" else sum(not (each.in_sync or each.debt) for each in pair.verdicts)


def _sound_blocks(pairs: Sequence[PairStatus]) -> tuple[int, int]:
    """Return the part and the whole of a bar. Each error costs a block, so that no bar is full beside one."""
    sound = blocks = 0
    for pair in pairs:
        other_errors = max(0, pair.errors - _stale(pair))
        sound += max(0, sum(block.in_sync for block in pair.verdicts) - other_errors)
        blocks += len(pair.verdicts) or pair.errors  # a page that cannot be read has no blocks
    return sound, blocks or 1


def _debt(pair: PairStatus) -> int:
    return sum(block.debt for block in pair.verdicts)


def _worth_attention(pairs: Sequence[PairStatus]) -> list[PairStatus]:
    """A wrong page misleads its readers, and so comes before a page that is merely absent."""
    present = [pair for pair in pairs if pair.state != "missing" and pair.errors + pair.warnings]
    return sorted(present, key=lambda pair: (-pair.errors, -pair.warnings))[:_MOST_PAGES]


def _needs(pair: PairStatus) -> str:
    found = [
        count(number, noun) for number, noun in ((pair.errors, "error"), (pair.warnings, "warning")) if number
    ]
    behind = _stale(pair) + _debt(pair)
    return ", ".join(found) + (
        f"; {behind:,} of {count(len(pair.verdicts), 'block')} behind" if behind else ""
    )


def _caveats(pairs: Sequence[PairStatus]) -> list[str]:
    unverified = sum(pair.state == "unverified" for pair in pairs)
    said = f"The bars take {count(unverified, 'pair')} with no record and no history to be in sync."
    return [said] if unverified else []
