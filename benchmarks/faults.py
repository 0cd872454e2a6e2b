"""The faults that accuracy.py seeds: each takes a translated page and spoils one place of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from corpora import Twins

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.pairs import Pair

PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
_FOR_PEOPLE = (
    r"""(?i:title|caption|alt|label|text|header|description)=(?:"[^"]*"|\S+)|"[A-Z][^"]*"|(?<=tab )[A-Z]\w+"""
)


@dataclass(frozen=True)
class Site:
    """A block of the target, and its source where the two files match kind for kind."""

    lines: list[str]
    block: Block
    source: Block | None
    random: Random
    original: str = ""
    """The source's whole page."""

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


def _respelled(site: Site, pattern: str, change: Callable[[str], str], only: str = "") -> Iterator[Fault]:
    """A fault for each match of the pattern's group. Its other alternatives step over what must stay.

    With `only`, the group must start with that text, and the rest of it is kept.
    """
    for number, line in site.numbered:
        for match in re.finditer(pattern, line):
            if match[1] and match[1].startswith(only):
                old, start = only or match[1], match.start(1)
                yield Fault(number, number, (line[:start] + change(old) + line[start + len(old) :],))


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
            yield from _respelled(site, r'(?:\]\(|=")(?=(.+))', lambda _, wrong=wrong: wrong, address)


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
            r"(?<=[^\W\dA-Z][.!?]|[)`][.!?]) (?=[^\Wa-z\d_])|(?<=[。！？])(?=\w)",
            " ".join(site.block.source.split()),
        )
        if len(sentences) in (2, 3):
            sentences.remove(max(sentences, key=len))
            yield Fault(site.block.line, site.block.end_line, (site.margin + " ".join(sentences),))


def changed_syntax(pattern: str) -> Callable[[Site], Iterator[Fault]]:
    """Misspell a tag that both pages have, outside its human text. It is found without the parser."""

    def change(site: Site) -> Iterator[Fault]:
        for number, line in site.numbered if site.block.kind is not Kind.CODE else ():
            for match in re.finditer(rf"`[^`]*`|({pattern})", line):
                if match[1] and match[1] in site.original and site.block.label != "comment":
                    exact = re.sub(_FOR_PEOPLE, lambda text: " " * len(text[0]), match[1])
                    if words := list(re.finditer(r"(?a)\w+", exact)):
                        start, end = (match.start() + each for each in site.random.choice(words).span())
                        wrong = _misspelled(line[start:end], site.random)
                        yield Fault(number, number, (line[:start] + wrong + line[end:],))

    return change


def changed_setting(site: Site) -> Iterator[Fault]:
    """A value of one word that both pages have. A date, an author or an address may be a page's own."""
    if site.block.kind is Kind.META and not re.search(
        "(?i)date|author|alias|redirect|slug|spell", site.block.label
    ):
        for number, line in site.numbered:
            if f"\n{line}\n" in site.original and (
                match := re.fullmatch(r"(?a)(.*: )([a-z\d/.][\w/.-]*\w|\d)", line)
            ):
                yield Fault(number, number, (match[1] + _misspelled(match[2], site.random),))


def _summary(site: Site) -> str | None:
    """The source's own lines, if the block is a translated title or description."""
    if site.block.kind is not Kind.META or site.block.label not in ("title", "description"):
        return None
    found = re.search(rf"(?m)^{site.block.label}:.*(?:\n .*)*", site.original.partition("\n---")[0])
    return (
        found[0]
        if found
        and site.lines[site.block.line - 1].startswith(site.block.label)
        and site.block.source not in found[0]
        else None
    )


def dropped_summary(site: Site) -> Iterator[Fault]:
    if _summary(site):
        yield Fault(site.block.line, site.block.end_line, (), slack=site.block.line)


def untranslated_summary(site: Site) -> Iterator[Fault]:
    if site.block.label == "description" and (original := _summary(site)):
        yield Fault(site.block.line, site.block.end_line, tuple(original.split("\n")), slack=1)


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
"""Each kind of fault in plain Markdown, with the rule that must find it."""
SYNTAX_FAULTS = {
    "changed shortcode": ("code link markup structure", changed_syntax(r"\{\{.*?\}\}|\{%.*?%\}")),
    "changed JSX": ("code link markup structure", changed_syntax(r"</?[A-Z][^<>]*>")),
    "changed setting": ("code", changed_setting),
    "dropped title or description": ("structure", dropped_summary),
    "untranslated description": ("untranslated", untranslated_summary),
}
"""The same for what sites add to it. A broken tag may be the business of any of several rules."""


def seeded(corpus: list[Twins], kind: str, count: int, seed: int) -> Iterator[tuple[Twins, Fault, str]]:
    """Spoil one place at a time, and give the severity at which the right rule points at it, or ""."""
    names, spoil = (FAULTS | SYNTAX_FAULTS)[kind]
    random = Random(f"{seed} {kind}")
    sites = []
    for twins in corpus:
        sources, targets, lines = twins.source.blocks, twins.target.blocks, twins.target.text.split("\n")
        in_step = [block.kind for block in sources] == [block.kind for block in targets]
        for position, block in enumerate(targets):
            source = sources[position] if in_step else None
            if faults := list(spoil(Site(lines, block, source, random, twins.source.text))):
                sites.append((twins, lines, random.choice(faults)))

    def said(twins: Twins) -> set[tuple[int, str, str]]:
        found = (each for each in twins.findings(*names.split()) if each.kind != "unsure")  # names no fault
        return {(each.at.line, each.message, each.severity) for each in found}

    before: dict[Pair, set[tuple[int, str, str]]] = {}
    for twins, lines, fault in random.sample(sites, min(count, len(sites))):
        if twins.pair not in before:
            before[twins.pair] = said(twins)
        text = "\n".join([*lines[: fault.first - 1], *fault.lines, *lines[fault.last :]])
        new = said(replace(twins, target=parse_text(text, twins.pair.target))) - before[twins.pair]
        severities = [severity for line, _, severity in new if abs(line - fault.first) <= fault.slack]
        yield twins, fault, min(severities, default="")  # "error" sorts first
