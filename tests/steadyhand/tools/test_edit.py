"""The edit tool."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Environment, Limits, Toolbox
from steadyhand.fs import MemoryFileSystem

BOM = "\ufeff"


def test_success_is_one_line_that_says_where(box, file):
    file.write_text("a\nb\nc b\nb\n")
    assert box.edit("f", "a\n", "z\n").text == "[edited f: replaced 1 occurrence at line 1]"
    result = box.edit("f", "b", "y", replace_all=True)
    assert (result.text, result.is_error) == ("[edited f: replaced 3 occurrences, first at line 2]", False)
    assert file.read_text() == "z\ny\nc y\ny\n"


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("a.*b axb", ".*", r"\1$&", r"a\1$&b axb"),
        ("one\ntwo\nthree\n", "two", "", "one\n\nthree\n"),
        (BOM + "a\nb", "a", "x", BOM + "x\nb"),
        ("a\r\nb\r\nc\r\n", "a\nb", "x\ny\r\nz", "x\r\ny\r\nz\r\nc\r\n"),
        ("a\r\nb\r\n", "a", "x\ny", "x\r\ny\r\nb\r\n"),
        ("a\r\nb\r\n", "\nb", "\nx\ny", "a\r\nx\r\ny\r\n"),
        ("a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"),
        ("a\r\nb\nb", "\nb", "", "a\r\nb"),
        ("a\r\na\rb", "a\r", "", "a\r\nb"),
        ("a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"),
        ("a\r\nb|a\nb", "a\nb", "x\ny", "a\r\nb|x\ny"),
        ("a\rb\x0c\u2028c", "b", "x", "a\rx\x0c\u2028c"),
    ],
)
def test_only_the_match_changes(box, file, before, old, new, after):
    file.write_bytes(before.encode())
    assert not box.edit("f", old, new).is_error
    assert file.read_bytes() == after.encode()


def test_the_line_is_right_far_into_a_large_file(box, file):
    file.write_text("\n" * 1_000_000 + "a\n\n")
    assert box.edit("f", "a", "b").text.endswith("at line 1000001]")


def test_replace_all_takes_non_overlapping_matches_of_one_pass(box, file):
    file.write_bytes(b"aaaaa|x\ny|x\r\ny")
    assert "2 occurrences" in box.edit("f", "aa", "b", replace_all=True).text
    assert "1 occurrence" in box.edit("f", "x\ny", "z", replace_all=True).text
    assert file.read_bytes() == b"bba|z|x\r\ny"


@pytest.mark.parametrize(
    ("before", "old", "new", "code", "words"),
    [
        (b"a\nb\n", "x\ny", "z", "no_match", "no match for old_text. Read"),
        (b"a\r\nb\r\n", "x\ny", "z", "no_match", "CRLF retry was tried"),
        (b"a\r\nb\r\nc", "a\r\nb\nc", "z", "no_match", "CRLF retry did not apply"),
        (b"a\r\nb\nc", "a\nb\nc", "z", "no_match", "line endings"),
        (b"\xef\xbb\xbfa", BOM + "a", "z", "no_match", "no match"),
        (b"aaa", "aa", "b", "ambiguous", "2 matches for old_text, at line 1"),
        (b"x\n\nx\nx", "x", "b", "ambiguous", "3 matches for old_text, at lines 1, 3, 4"),
        (b"x\n" * 5000, "x", "b", "ambiguous", "5000 matches"),
        (b"a", "a", "a", "identical", "identical"),
        (b"a\r\nb", "a\r\nb", "a\nb", "identical", "use write"),
        (b"a", "", "b", "empty_old_text", "use write"),
        (b"a" + b"\n" * 200_000 + b"\xe4\xb8", "a", "b", "invalid_utf8", "line 200001"),
        (b"a" + b"\n" * 200_000 + b"\0", "a", "b", "binary", "NUL"),
        ("a".encode("utf-16"), "a", "b", "binary", "UTF-16"),
        (b"a", "a", "\ud800", "unencodable", "U+D800"),
        (b"a", "a", "\0", "unencodable", "NUL"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_each_refusal_has_its_code_and_changes_nothing(box, file, before, old, new, code, words):
    file.write_bytes(before)
    result = box.edit("f", old, new)
    assert (result.is_error, result.code) == (True, code)
    assert words in result.text and "nothing was written" in result.text
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "old", "cause"),
    [
        ("\tif x:  \n\t\tgo()", "    if x:\n        go()", "whitespace"),
        ("say(“hi”)", 'say("hi")', "curly quotes"),
        ("a\u00a0= 1", "a = 1", "no-break spaces"),
        ("你好，世界", "你好,世界", "full-width punctuation"),
        ("cafe\u0301 au lait", "caf\u00e9 au", "Unicode composition"),
        ("Port = 1", "port = 1", "letter case"),
        ("a = 1\nb = 2", "9001\ta = 1\n9002\tb = 2", "a pasted line-number prefix"),
        ("a = ‘1’", "9001:a8c7:a  = '1'", "a pasted line-number prefix and whitespace and curly quotes"),
    ],
)
def test_a_near_miss_is_named_by_line_and_cause_but_not_applied(box, file, line, old, cause):
    before = "填充 text, more\n" * 9000 + line + "\nend\n"
    file.write_text(before, encoding="utf-8")
    assert f"line 9001, not applied: it differs in {cause}." in box.edit("f", old, "x").text
    assert file.read_text(encoding="utf-8") == before


def test_a_miss_points_to_a_matching_first_line(box, file):
    file.write_text("\ndef run():\n    return 1\n")
    assert "first line is at line 2" in box.edit("f", "def run():\n    return 2", "x").text


def test_the_size_limit_is_ten_million_bytes_unless_set(box, open_box, file):
    file.write_bytes(b"x" * 9_999_999 + b"a")
    assert not box.edit("f", "a", "bb").is_error
    assert box.edit("f", "bb", "c").code == "too_large"
    assert not open_box(limits=Limits(edit_bytes=11_000_000)).edit("f", "bb", "c").is_error
    assert box.edit("f", "x", "y" * 1000, replace_all=True).code == "too_large"


def test_unicode_matching_is_opt_in_declared_and_keeps_the_rest_of_the_line(box, open_box, file):
    file.write_bytes(f"{BOM}e\u0301\r\ne\u0301（甲），“cafe\u0301”\u00a0x\r\ny；“乙”\r\n".encode())
    old, folding = '"caf\u00e9" x\ny', open_box(match="unicode")
    assert box.edit("f", old, "z").code == "no_match"
    assert folding.edit("f", old, "z").text.endswith("at line 2, matched after Unicode folding]")
    assert file.read_bytes() == f"{BOM}e\u0301\r\ne\u0301（甲），z；“乙”\r\n".encode()
    assert "NFC" in str(folding.schemas()) and "NFC" not in str(box.schemas())


@pytest.mark.parametrize(
    ("before", "old", "code"),
    [
        ("“a” “a”", '"a"', "ambiguous"),
        ("“q\u0301", '"q', "no_match"),
        ("a，b", "a,b", "no_match"),
        ("“a” q" + "\u0301" * 100, '"a"', "no_match"),
    ],
)
def test_unicode_matching_refuses_what_it_cannot_map_to_one_place(open_box, file, before, old, code):
    file.write_bytes(before.encode())
    assert open_box(match="unicode").edit("f", old, "x", replace_all=True).code == code
    assert file.read_bytes() == before.encode()


def test_an_exact_match_wins_over_a_folded_one(open_box, file):
    file.write_bytes('“a” "a"'.encode())
    assert "folding" not in open_box(match="unicode").edit("f", '"a"', "x").text
    assert file.read_bytes() == "“a” x".encode()


TEXT = st.lists(st.sampled_from([*"a \t\r\n中“é\x0c", "\r\n", "e\u0301", BOM, "😀"]), max_size=12).map(
    "".join
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXT, TEXT, TEXT, st.booleans())
def test_untouched_bytes_stay(head, tail, new, fold):
    fs = MemoryFileSystem({"/f": f"{head}<‘>{tail}".encode()})
    box = Toolbox(env=Environment(fs), match="unicode" if fold else "exact")
    assert not box.edit("f", "<'>" if fold else "<‘>", f"[{new}]").is_error
    after = fs.read("/f").decode()
    assert after.startswith(head + "[") and after.endswith("]" + tail)
    assert after[len(head) + 1 : -len(tail) - 1] in (new, new.replace("\r\n", "\n").replace("\n", "\r\n"))
