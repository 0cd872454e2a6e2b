"""Properties of judging, on pages made of repeated and unrepeated blocks."""

from hypothesis import given, settings
from hypothesis import strategies as st

from twinpage.markdown.parse.parser import parse_text
from twinpage.project.modes import GENERATED
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group
from twinpage.sync.decision import decide
from twinpage.sync.matching import match_record
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.record import RecordEntry
from twinpage.sync.recording import record_as_accepted, record_groups
from twinpage.sync.verdicts import STALE

PAIR = Pair("zh.md", "en.md", GENERATED)
seeded = settings(derandomize=True, max_examples=150, deadline=None)
topics = st.lists(st.integers(0, 11), max_size=9)


def document(wording, numbers):
    markers = ("", "## ", "- ")
    return parse_text("".join(f"{markers[n % 3]}{wording.format(n)}\n\n" for n in numbers))


def chinese(numbers):
    return document("这里讲第 {} 件事。", numbers)


def english(numbers):
    return document("This is about matter {}.", numbers)


def in_step(numbers):
    return record_groups(
        [Group((a,), (b,)) for a, b in zip(chinese(numbers).blocks, english(numbers).blocks, strict=True)]
    )


def states(record, source, target):
    return {verdict.state for verdict in match_record(record, source.blocks, target.blocks, PAIR.languages)}


@seeded
@given(topics, topics, topics)
def test_every_block_is_in_exactly_one_verdict(recorded, here, there):
    source, target = chinese(here), english(there)
    verdicts = match_record(in_step(recorded), source.blocks, target.blocks, PAIR.languages)
    assert sorted(b.line for v in verdicts for b in v.source) == [b.line for b in source.blocks]
    assert sorted(b.line for v in verdicts for b in v.target) == [b.line for b in target.blocks]


@seeded
@given(topics, topics)
def test_whatever_is_accepted_is_in_sync(here, there):
    source, target = chinese(here), english(there)
    assert states(record_as_accepted(PAIR, source, target), source, target) <= {"synced"}


@seeded
@given(topics, topics)
def test_any_change_to_the_source_alone_is_stale_and_history_keeps_it_so(before, after):
    source, target = chinese(after), english(before)
    record = in_step(before)
    assert bool(states(record, source, target) & STALE) == (before != after)
    past = Past([PairVersion(chinese(before), target), PairVersion(source, target)])
    for pair in (PAIR, Pair("zh.md", "en.md")):
        assert any(verdict.state in STALE for verdict in decide(pair, None, past)) == (before != after)


@seeded
@given(topics, topics)
def test_any_change_to_the_target_alone_is_an_edit_and_never_stale(before, after):
    found = states(in_step(before), chinese(before), english(after)) - {"synced"}
    assert found == ({"edited"} if before != after else set())


def test_the_union_of_two_records_holds_either_translation():
    source, one, other = chinese([3]), english([3]), document("That is about matter {}.", [3])
    union = tuple(
        RecordEntry((source.blocks[0].fingerprint,), (t.blocks[0].fingerprint,)) for t in (one, other)
    )
    assert states(union, source, one) == states(union, source, other) == {"synced"}
