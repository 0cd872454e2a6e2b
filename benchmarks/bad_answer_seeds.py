"""Ways to spoil a good answer. Each gives None for a block that has no place for its fault."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random

from twinpage.language import Language
from twinpage.language.traditional_chinese import _TO_TRADITIONAL
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.translate.plan.draft import FreshSlot
from twinpage.translate.review.judge import Judge, Judgement

_PROSE = (Kind.PARAGRAPH, Kind.ITEM)
_SENTENCE_END = re.compile(r"(?<=[。！？])\s*|(?<=[.!?])\s+(?=[A-Z\[])")
_LINK = re.compile(r"\[[^\[\]]+\]\([^()]+\)")
_ADDRESSES = (
    "https://example.com/login",
    "https://example.com",
    "http://localhost/a?b=c",
    "https://a.example/b/",
)
_BROKEN_VALUES = ("{}: {}", "{} #{}", "@{} {}", '"{}" {}', "[{}] {}", "*{}* {}", "{} {}:", "'{} {}", "`{} {}")


@dataclass(frozen=True)
class Published:
    """A source block with its real translation, and the judge of its page."""

    judge: Judge
    source: Block
    target: Block
    others: Mapping[Language, str]
    """The same block as it was published in every language."""

    @property
    def language(self) -> Language:
        return self.judge.draft.pair.target_language

    def judged(self, answer: str) -> Judgement:
        return self.judge.assess(FreshSlot("block", self.source), answer)


Seed = Callable[[Published, Random], str | None]


@cache
def _forms() -> dict[str, dict[str, dict[str, list[str]]]]:
    return tomllib.loads(Path(__file__).with_name("bad_answer_forms.toml").read_text(encoding="utf-8"))


def _in_form(kind: str, part: str, block: Published, random: Random) -> str | None:
    if block.source.kind not in _PROSE:
        return None
    return random.choice(_forms()[kind][block.language.code][part]).replace("{}", block.target.source)


def _cut(block: Published, random: Random, *, ends_a_sentence: bool) -> str | None:
    """Stop between two letters, anywhere in the last two thirds."""
    text = block.target.source
    if block.source.kind not in _PROSE or block.language.size(block.target.text) < 40:
        return None
    if block.source.source.rstrip('*_)）"”').endswith(tuple(".!?:。！？：")) != ends_a_sentence:
        return None
    places = [place for place in range(len(text) // 3, len(text)) if text[place - 1 : place + 1].isalpha()]
    return text[: random.choice(places)] if places else None


def _loop(block: Published, random: Random) -> str | None:
    """Repeat a few words or the last sentence, and then stop or go on."""
    text = block.target.source
    words = list(re.finditer(r"\w+ " if block.language.spaced else r"[^\W\x00-\x7f]{2}", text))
    if block.source.kind not in _PROSE or len(words) < 6:
        return None
    if random.random() < 0.3:
        last = _SENTENCE_END.split(text.rstrip("。"))[-1] + "。" * text.endswith("。")
        return text + (" " * block.language.spaced + last) * random.randint(1, 5)
    first = random.randrange(len(words) - 4)
    start, end = words[first].start(), words[first + random.randrange(4)].end()
    return text[:end] + text[start:end] * random.randint(3, 12) + random.choice([text[end:], ""])


def _left_beside_link(block: Published, random: Random) -> str | None:
    """Put a sentence of the source that has a link back in the place of its translation."""
    ours, theirs = (list(filter(None, _SENTENCE_END.split(b.source))) for b in (block.source, block.target))
    if block.source.kind not in _PROSE or len(ours) != len(theirs) or len(ours) < 2:
        return None
    script = block.judge.draft.pair.source_language.script
    places = []
    for place, sentence in enumerate(ours):
        own_words = re.sub("`[^`]*`", "", _LINK.sub("", sentence))
        if _LINK.search(sentence) and _LINK.search(theirs[place]) and re.search(script, own_words):
            places.append(place)
    if not places:
        return None
    place = random.choice(places)
    sentence = ours[place]
    if random.random() < 0.5:  # with the link's text translated
        links = iter(_LINK.findall(theirs[place]))
        sentence = _LINK.sub(lambda link: next(links, link[0]), sentence)
    return (" " * block.language.spaced).join([*theirs[:place], sentence, *theirs[place + 1 :]])


def _other_language(block: Published, random: Random) -> str | None:
    languages = block.judge.draft.pair.languages
    others = [text for language, text in block.others.items() if language not in languages]
    if block.source.kind not in _PROSE or not others or block.language.size(block.target.text) < 20:
        return None
    return random.choice(others)


def _other_script(block: Published, random: Random) -> str | None:
    """Write Simplified Chinese in Traditional characters, as far as twinpage's own small table goes."""
    text = block.target.source.translate(_TO_TRADITIONAL)
    return text if block.language.writing == "Hans" and text != block.target.source else None


def _front_matter(block: Published, random: Random) -> str | None:
    """A value that is no valid YAML as it stands."""
    text, half = block.target.source, len(block.target.source) // 2
    if block.source.kind is not Kind.META or half < 2:
        return None
    return random.choice(_BROKEN_VALUES).format(text[:half].strip(), text[half:].strip())


def with_address(block: Published, random: Random) -> tuple[Published, str] | None:
    """The block with a bare address in its source, and an answer in which the address runs on."""
    text, address = block.target.source, random.choice(_ADDRESSES)
    if block.source.kind is not Kind.PARAGRAPH or block.language.spaced or re.search(r"[`\[<{*]", text):
        return None
    places = [place for place, char in enumerate(text) if not char.isascii()]
    if not places:
        return None
    place = random.choice(places)
    source = parse_text(f"{address} {block.source.source}").blocks[0]
    return Published(block.judge, source, block.target, {}), f"{text[:place]}{address}{text[place:]}"


SEEDS: dict[str, Seed] = {
    **{
        kind + suffix: partial(_in_form, kind, part)
        for suffix, part in (("", "tuned"), (", held out", "held-out"))
        for kind in ("refusal", "greeting", "sign-off", "note", "placeholder", "quotes")
    },
    "cut": partial(_cut, ends_a_sentence=True),
    "cut, source has no stop": partial(_cut, ends_a_sentence=False),
    "loop": _loop,
    "left beside a link": _left_beside_link,
    "other language": _other_language,
    "other script": _other_script,
    "front matter": _front_matter,
}
