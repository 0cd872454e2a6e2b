"""The faults that accuracy.py seeds: each takes a translated page and spoils one place of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from twinpage.markdown.blocks import Block, Kind

PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)


@dataclass(frozen=True)
class Site:
    """A block of the target, and its source where the two files match kind for kind."""

    lines: list[str]
    block: Block
    source: Block | None
    random: Random

    @property
    def numbered(self) -> list[tuple[int, str]]:
        return [(line, self.lines[line - 1]) for line in range(self.block.line, self.block.end_line + 1)]

    @property
    def margin(self) -> str | None:
        """What stands before the block on its first line."""
        before, found, _ = self.lines[self.block.line - 1].partition(self.block.source.partition("\n")[0])
        return before if found else None


@dataclass(frozen=True)
class Fault:
    """Lines `first` to `last` become `lines`. A finding must be at most `slack` lines from `first`."""

    first: int
    last: int
    lines: tuple[str, ...]
    slack: int = 0


def _respelled(site: Site, pattern: str, change: Callable[[str], str]) -> Iterator[Fault]:
    """A fault for each match of the pattern's group. Its other alternatives step over what must stay."""
    for number, line in site.numbered:
        for match in re.finditer(pattern, line):
            if match[1]:
                yield Fault(
                    number, number, (line[: match.start(1)] + change(match[1]) + line[match.end(1) :],)
                )


def changed_number(site: Site) -> Iterator[Fault]:
    if site.block.kind in PROSE and not site.block.source.startswith("{*"):
        skipped = r"^[\s>]*\d+[.)] |`[^`]*`|\]\([^)]*\)|\[\^\w+\]|<[^>]*>|https?:\S+|&#?\w+;|\{[^}]*\}"
        step = site.random.choice((1, 2, 7, 10))
        yield from _respelled(site, rf"(?a){skipped}|(?<![\w#])(\d+)\b", lambda old: str(int(old) + step))


def changed_inline_code(site: Site) -> Iterator[Fault]:
    for span in site.block.code:
        if span.isascii() and re.search(r"\w", span):
            yield from _respelled(site, f"`({re.escape(span)})`", lambda old: _misspelled(old, site.random))


def changed_code_line(site: Site) -> Iterator[Fault]:
    """Only lines that both sides have, and that are not comments."""
    if site.block.kind is Kind.CODE and site.source:
        shared = {line.strip() for line in site.source.text.split("\n")}
        for number, line in site.numbered:
            if line.strip() in shared and re.fullmatch(r"(?a)(?!.*(?:#|//|/\*|<!--))\s*[\w<$].*\w.*", line):
                yield Fault(number, number, (_misspelled(line, site.random),))


def changed_link(site: Site) -> Iterator[Fault]:
    for link in site.block.links:
        if address := link.url.partition("#")[0]:
            folder, slash, name = address.rstrip("/").rpartition("/")
            wrong = f"{folder}{slash}old-{name}"
            yield from _respelled(site, rf'(?:\]\(|=")({re.escape(address)})', lambda _, wrong=wrong: wrong)


def dropped(kind: Kind) -> Callable[[Site], Iterator[Fault]]:
    def drop(site: Site) -> Iterator[Fault]:
        block = site.block
        following = "".join(site.lines[block.end_line : block.end_line + 1])
        is_header = kind is Kind.ROW and re.fullmatch(r"[\s>|:-]+", following)
        if block.kind is kind and not is_header and (kind is not Kind.PARAGRAPH or not following.strip()):
            yield Fault(block.line, block.end_line + (kind is Kind.PARAGRAPH), (), slack=1)

    return drop


def left_untranslated(site: Site) -> Iterator[Fault]:
    block, source = site.block, site.source
    if block.kind is Kind.PARAGRAPH and source and source.text != block.text and site.margin is not None:
        yield Fault(block.line, block.end_line, (site.margin + source.source.replace("\n", " "),))


def lost_sentence(site: Site) -> Iterator[Fault]:
    """The longest of two or three."""
    if site.block.kind is Kind.PARAGRAPH and site.margin is not None:
        sentences = re.split(
            r"(?<=[a-z)`][.!?]) (?=[A-Z])|(?<=[。！？])(?=\w)", " ".join(site.block.source.split())
        )
        if len(sentences) in (2, 3):
            sentences.remove(max(sentences, key=len))
            yield Fault(site.block.line, site.block.end_line, (site.margin + " ".join(sentences),))


def _misspelled(code: str, random: Random) -> str:
    word = random.choice(list(re.finditer(r"(?a)\w+", code)))
    old = word[0]
    new = str(int(old) + 1) if old.isdigit() else random.choice((f"{old}2", f"my_{old}", "other"))
    return code[: word.start()] + new + code[word.end() :]


FAULTS: dict[str, tuple[str, Callable[[Site], Iterator[Fault]]]] = {
    "changed number": ("number", changed_number),
    "changed inline code": ("code", changed_inline_code),
    "changed code line": ("code", changed_code_line),
    "changed link": ("link", changed_link),
    "dropped paragraph": ("structure", dropped(Kind.PARAGRAPH)),
    "dropped list item": ("structure", dropped(Kind.ITEM)),
    "dropped table row": ("structure", dropped(Kind.ROW)),
    "untranslated paragraph": ("untranslated", left_untranslated),
    "lost sentence": ("length", lost_sentence),
}
"""Each kind of fault, with the rule that must find it."""
