import pytest

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.sync.record import RecordEntry, read_record, write_record

A, B, C, D = (letter * 16 for letter in "abcd")

VERSION_1 = f"""\
twinpage-sync 1

{A} = {B} {C}

- = {D}

{B} = {A} reordered waive code,link-language
"""
ENTRIES = (
    RecordEntry((A,), (B, C)),
    RecordEntry((), (D,)),
    RecordEntry((B,), (A,), True, frozenset({"code", "link-language"})),
)


def test_debt_holds_the_source_that_was_stale():
    text = f"twinpage-sync 3\n\n{A} = {B} debt {C}\n\n- = - debt {D}\n\n{C} = {D} debt -\n".encode()
    record = read_record(text, "x")
    assert [(entry.source, entry.seen[0]) for entry in record] == [((A,), (C,)), ((), (D,)), ((C,), ())]
    assert write_record(record) == text


def test_debt_may_also_hold_a_target_that_was_ahead():
    text = f"twinpage-sync 3\n\n{A} = {B} ahead {C}\n\n- = - ahead {D} waive code\n".encode()
    record = read_record(text, "x")
    assert [entry.seen for entry in record] == [((A,), (C,)), ((), (D,))]
    assert write_record(record) == text


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_version_is_read_and_written_as_version_3(version):
    assert read_record(VERSION_1.replace("sync 1", f"sync {version}").encode(), "x") == ENTRIES
    assert write_record(ENTRIES).decode() == VERSION_1.replace("sync 1", "sync 3")


def test_a_record_checked_out_on_windows_reads_the_same():
    assert read_record(VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"), "x") == ENTRIES


def test_a_conflict_reads_as_the_union_of_both_sides():
    ours, base, theirs = f"{A} = {B}\n\n{D} = {D}", f"{C} = {C}", f"{A} = {C}\n\n{D} = {D}"
    text = (
        f"twinpage-sync 1\n\n<<<<<<< HEAD\n{ours}\n||||||| base\n{base}\n=======\n{theirs}\n>>>>>>> topic\n"
    )
    assert read_record(text.encode(), "x") == (
        RecordEntry((A,), (B,)),
        RecordEntry((D,), (D,)),
        RecordEntry((A,), (C,)),
    )


def test_a_newer_record_asks_for_an_upgrade():
    with pytest.raises(TwinpageError, match=r"x\.sync was written by a newer twinpage") as raised:
        read_record(b"twinpage-sync 4\n\nanything at all\n", "x.sync")
    assert not isinstance(raised.value, Unreadable)


@pytest.mark.parametrize(
    ("text", "line"), [("", 1), (f"{A} = {B}\n", 1), ("twinpage-sync 1\n\nabc = def\n", 3)]
)
def test_a_damaged_record_names_its_line(text, line):
    with pytest.raises(Unreadable) as raised:
        read_record(text.encode(), "x")
    assert raised.value.line == line
