import pytest

from twinpage.errors import TwinpageError, Unreadable
from twinpage.sync.record import Entry, read_record, write_record

A, B, C, D = (letter * 16 for letter in "abcd")

VERSION_1 = f"""\
twinpage-sync 1

{A} = {B} {C}

- = {D}

{B} = {A} reordered waive code,link-language
"""
ENTRIES = (
    Entry((A,), (B, C)),
    Entry((), (D,)),
    Entry((B,), (A,), True, frozenset({"code", "link-language"})),
)


def test_version_1_is_read_and_written_as_published():
    assert read_record(VERSION_1.encode(), "x") == ENTRIES
    assert write_record(ENTRIES).decode() == VERSION_1


def test_a_record_checked_out_on_windows_reads_the_same():
    assert read_record(VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"), "x") == ENTRIES


def test_a_conflict_reads_as_the_union_of_both_sides():
    ours, base, theirs = f"{A} = {B}\n\n{D} = {D}", f"{C} = {C}", f"{A} = {C}\n\n{D} = {D}"
    text = (
        f"twinpage-sync 1\n\n<<<<<<< HEAD\n{ours}\n||||||| base\n{base}\n=======\n{theirs}\n>>>>>>> topic\n"
    )
    assert read_record(text.encode(), "x") == (Entry((A,), (B,)), Entry((D,), (D,)), Entry((A,), (C,)))


def test_a_newer_record_asks_for_an_upgrade():
    with pytest.raises(TwinpageError, match=r"x\.sync was written by a newer twinpage") as raised:
        read_record(b"twinpage-sync 2\n\nanything at all\n", "x.sync")
    assert not isinstance(raised.value, Unreadable)


@pytest.mark.parametrize(
    ("text", "line"), [("", 1), (f"{A} = {B}\n", 1), ("twinpage-sync 1\n\nabc = def\n", 3)]
)
def test_a_damaged_record_names_its_line(text, line):
    with pytest.raises(Unreadable) as raised:
        read_record(text.encode(), "x")
    assert raised.value.line == line
