"""What `twinpage diff` shows: each change to a source, beside the translation that it left behind."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from click import style

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.report.terminal import one_line, printable
from twinpage.sync.verdicts import Verdict, fingerprints

_TITLES = {"edited": "changed in the {target} only", "unrecorded": "changed on both sides"}
_WORDS = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)
_MOST_WORDS = 2000  # past this, finding the changed words is slow and no help


def drift_text(pair: Pair, verdict: Verdict, earlier: Mapping[str, Block]) -> str:
    """`earlier` holds the blocks of past versions of both files, by fingerprint."""
    title = _TITLES.get(verdict.state, verdict.state).format(target=pair.target_language.name)
    entry = verdict.entry
    lines = [
        style(f"{verdict.kind} {title}", bold=True),
        f"  {style('-->', fg='blue')} {one_line(pair.source)}:{verdict.source_line}",
        *_side(verdict.source, entry.source if entry else (), earlier),
        f"  {style(':::', fg='blue')} {one_line(pair.target)}:{verdict.target_line}",
        *_side(verdict.target, entry.target if entry else (), earlier),
    ]
    return "\n".join(lines)


def _side(blocks: Sequence[Block], recorded: tuple[str, ...], earlier: Mapping[str, Block]) -> Iterator[str]:
    now = _text(blocks)
    if fingerprints(blocks) == recorded:
        yield from _marked(" ", now or "(nothing)", None)
        return
    earlier = {**earlier, **{block.fingerprint: block for block in blocks}}
    if all(fingerprint in earlier for fingerprint in recorded):
        before, now = _emphasised(_text([earlier[fingerprint] for fingerprint in recorded]), now)
    else:
        before = "(the earlier text is not in this clone's history)"
    yield from _marked("-", before, "red")
    yield from _marked("+", now, "green")


def _text(blocks: Sequence[Block]) -> str:
    return printable("\n\n".join(block.source for block in blocks))


def _marked(sign: str, text: str, colour: str | None) -> Iterator[str]:
    return (style(f"    {sign} {line}", fg=colour) for line in text.split("\n") if text)


def _emphasised(before: str, after: str) -> tuple[str, str]:
    """Both texts, with the words that differ in reverse video."""
    old, new = _WORDS.findall(before), _WORDS.findall(after)
    if old and new and len(old) + len(new) <= _MOST_WORDS:
        for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if change != "equal":
                old[i:j], new[k:m] = map(_reversed, old[i:j]), map(_reversed, new[k:m])
    return "".join(old), "".join(new)


def _reversed(word: str) -> str:
    return (
        word
        if word == "\n"
        else style(word, reverse=True, reset=False) + style("", reverse=False, reset=False)
    )
