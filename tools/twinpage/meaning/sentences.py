"""Cut a source and its translation into matching sentences, and a sentence into clauses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from twinpage.language import Language
from twinpage.markdown import fingerprint as marks
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.urls import BARE_URL
from twinpage.markdown.parse.inline import read_inline
from twinpage.runtime.regex import lazy_regex

Languages = tuple[Language, Language]

PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.HEADING, Kind.TITLE, Kind.META)

_SHORTEST = 16  # characters of English; anything shorter states nothing
_LONGEST_LABEL = 40  # characters of English
_SLIP = 0.35  # how far two sentence ends may lie apart and still match, as a share of the sentences there
_LONGEST_MARKUP = 200  # characters between two letters of a clause, such as a link's address
_UNLIKE = 2.2  # a ratio of lengths at which two sentences are no longer taken for each other

_CODE = lazy_regex("`[^`]*`")
_LITERAL = lazy_regex(f"[{marks.OPEN_LITERAL}{marks.CLOSE_LITERAL}]")
_MARKUP = lazy_regex(f"{marks.IMAGE}[^{marks.CLOSE}]*|[\x02-\x08]|\\*\\*|``|\\{{:? ?[#.][^{{}}]*\\}}")
_WRAP_IN_WIDE = lazy_regex(f"(?<=[{marks.WIDE}])\\s*\n\\s*(?=[{marks.WIDE}])")
_CELL_END = lazy_regex(r"(?<!\\)\|")
_CLAUSE_END = r"[，；：。！？]|[,;:.!?،؛।]\s|\s[-–—]\s"


class Passage(NamedTuple):
    """A stretch of the source and its translation. Inline code stands in backticks, and no other markup."""

    source: str
    target: str


def extract_passages(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> list[Passage]:
    """What there is to judge in a group of blocks: its text, or each cell of a table row."""
    if not all(block.kind in PROSE and not block.setting for block in (*source, *target)):
        return []
    here, there = ([text for block in side for text in _texts(block)] for side in (source, target))
    if len(here) != len(there) or source[0].kind is not Kind.ROW:
        here, there = [" ".join(here)], [" ".join(there)]
    return [each for each in map(Passage, here, there) if states_something(each, languages)]


def states_something(passage: Passage, languages: Languages) -> bool:
    """Code, a word or two, and untranslated text are other rules' business."""
    here, there = (" ".join(re.findall(r"[^\W\d_]+", _CODE.sub("", text))) for text in passage)
    if not (here and there) or here == there:
        return False
    return max(languages[0].size(here), languages[1].size(there)) >= _SHORTEST


def is_label(passage: Passage, languages: Languages) -> bool:
    """Whether both sides are a few words with no full stop, as in a heading or a table's cell."""
    return all(
        language.size(text) < _LONGEST_LABEL and not re.search(language.sentence_end, f"{text} A")
        for text, language in zip(passage, languages, strict=True)
    )


def pair_sentences(passage: Passage, languages: Languages) -> list[Passage]:
    """The sentences that translate each other. Where that is unclear, they stay together."""
    here, there = map(_sentences, passage, languages)
    return list(_paired(here, there, languages))


def split_clauses(text: str, language: Language) -> list[str]:
    """A piece too short to state anything stays with its neighbour."""
    found: list[str] = []
    for piece in _split(text, _CLAUSE_END):
        if found and min(language.size(found[-1]), language.size(piece)) < _SHORTEST:
            found[-1] += piece
        else:
            found.append(piece)
    return [clause.strip() for clause in found]


def halve_until_it_fits(passage: Passage, fits: Callable[[Passage], bool]) -> Iterator[Passage]:
    """The passage, halved until each part fits. A side far shorter than the other goes with both halves."""
    longest = max(map(len, passage))
    if longest < 2 or fits(passage):
        yield passage
        return
    halves = (_halves(text) if len(text) > max(1, longest / 6) else (text, text) for text in passage)
    for half in map(Passage, *halves):
        yield from halve_until_it_fits(half, fits)


def find_in_markdown(clause: str, markdown: str) -> str:
    """The stretch of Markdown that a clause was read from, with the markup and line breaks inside it."""
    there, here, size = SequenceMatcher(None, markdown, clause, autojunk=False).find_longest_match()
    before = _reach(clause[:here][::-1], markdown[:there][::-1])
    after = _reach(clause[here + size :], markdown[there + size :])
    return markdown[there - before : there + size + after]


def _reach(letters: str, markdown: str) -> int:
    """How much of the Markdown it takes to hold these letters in order."""
    end = 0
    for letter in letters.replace(" ", ""):
        end = markdown.find(letter, end, end + _LONGEST_MARKUP) + 1 or end
    return end


def _texts(block: Block) -> list[str]:
    source = block.text if block.kind is Kind.META else block.source
    for piece in block.syntax:  # shortcodes and the like
        source = source.replace(piece.written, "")
    source = _WRAP_IN_WIDE.sub("", source).replace("\n", " ")
    cells = _CELL_END.split(source.strip().strip("|")) if block.kind is Kind.ROW else [source]
    marked = (read_inline(cell, block.line).marked if cell.strip(" \t#") else "" for cell in cells)
    plain = (_MARKUP.sub("", _LITERAL.sub("`", text.replace("`", "'"))) for text in marked)
    return [" ".join(BARE_URL.sub("URL", text).replace(marks.BREAK, " ").split()) for text in plain]


def _sentences(text: str, language: Language) -> list[str]:
    """A full stop before a small letter ends an abbreviation."""
    return _split(text, f"(?:{language.sentence_end})(?!(?<=[.)] )[a-z])")


def _split(text: str, end: str) -> list[str]:
    """Cut after each match of `end` outside code. Joined, the pieces are the text again."""
    masked = _CODE.sub(lambda code: "X" * len(code[0]), text)
    cuts = sorted({0, *(match.end() for match in re.finditer(end, masked)), len(text)})
    return [text[start:stop] for start, stop in pairwise(cuts)]


def _halves(text: str) -> tuple[str, str]:
    """Cut near the middle: after a clause if one ends there, else after a word, else anywhere."""
    middle = len(text) // 2
    for end in (_CLAUSE_END, r"\s"):
        cut = min(accumulate(map(len, _split(text, end))), key=lambda cut: abs(cut - middle))
        if abs(cut - middle) < len(text) / 4:
            return text[:cut], text[cut:]
    return text[:middle], text[middle:]


def _paired(here: list[str], there: list[str], languages: Languages) -> Iterator[Passage]:
    ours, theirs = _shares(here, languages[0]), _shares(there, languages[1])
    if len(here) == len(there) and all(
        1 / _UNLIKE < one / other < _UNLIKE for one, other in zip(ours, theirs, strict=True)
    ):
        yield from (Passage(one.strip(), other.strip()) for one, other in zip(here, there, strict=True))
    elif cut := _common_cut(ours, theirs):
        yield from _paired(here[: cut[0]], there[: cut[1]], languages)
        yield from _paired(here[cut[0] :], there[cut[1] :], languages)
    else:
        yield Passage("".join(here).strip(), "".join(there).strip())


def _shares(sentences: list[str], language: Language) -> list[float]:
    sizes = [1 + language.size(sentence) for sentence in sentences]
    total = sum(sizes)
    return [size / total for size in sizes]


def _common_cut(ours: list[float], theirs: list[float]) -> tuple[int, int] | None:
    """After how many sentences each side has said most nearly the same share, if any is near enough."""
    our_ends, their_ends = list(accumulate(ours[:-1])), list(accumulate(theirs[:-1]))
    margin = len(our_ends) // 8  # in a long text, stay off the edges, so that the cuts go few levels deep
    slips = []
    for i in range(margin, len(our_ends) - margin):
        after = bisect_left(their_ends, our_ends[i])
        for j in range(max(after - 1, 0), min(after + 1, len(their_ends))):
            around = min(*ours[i : i + 2], *theirs[j : j + 2])
            slips.append((abs(our_ends[i] - their_ends[j]) / around, i + 1, j + 1))
    return min(slips)[1:] if slips and min(slips)[0] < _SLIP else None
