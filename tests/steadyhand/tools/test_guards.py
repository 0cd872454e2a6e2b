"""What keeps a write from losing something unseen: another's change, a format, an encoding."""

import pytest

from steadyhand import Environment, Limits, Refusal, Toolbox, replace_text
from support.tools import files_in, patch, plant, survey


@pytest.mark.parametrize("limits", [Limits(), Limits(edit_bytes=2)], ids=["small file", "large file"])
def test_a_guarded_write_is_refused_until_the_changed_file_is_read_again(open_box, file, limits):
    box = open_box(limits=limits)
    file.write_text("old")
    box.read("f"), box.write("other", "")
    file.write_text("theirs")
    assert (box.write("f", "mine").code, file.read_text()) == ("conflict", "theirs")
    box.read("f")
    assert [box.write("f", text).text for text in ("1", "2")] == ["[overwrote f: 1 byte]"] * 2


def test_an_unguarded_write_says_what_it_lost(open_box, file):
    box = open_box(guard_writes=False, trash=False)
    box.write("f", "old")
    file.write_text("theirs")
    assert "a change that was not read, which is now gone" in box.write("f", "mine").text


def test_a_change_stays_guarded_until_all_of_the_file_is_shown(place):
    box, old = place.box, "".join(f"line {n}\n" for n in range(30))
    place.plant({"a": old, "other": ""})
    box.read("a"), place.save("a", old + "theirs\n"), box.read("a", limit=1)
    results = [box.write("a", old), box.delete("a"), box.move("other", "a", overwrite=True)]
    assert {result.code for result in results} == {"conflict"} and "offset=2" in results[0].text
    assert place.files()["a"].endswith(b"theirs\n")
    box.read("a", offset=2)
    assert box.write("a", "mine").text == "[overwrote a: 4 bytes]"


def test_writing_back_a_page_is_refused_until_every_page_is_shown_across_edits_and_moves(place):
    box = place.box
    place.plant({"a": "\ufeff" + "".join(f"第 {n} 行\r\n" for n in range(4500))})
    page = box.read("a").content
    assert box.write("a", page).code == "conflict"
    box.edit("a", "第 7 行", "seven\nand more"), box.move("a", "b"), box.read("b", offset=4002)
    assert "offset=2002" in box.write("b", page).text and place.files()["b"].endswith("4499 行\r\n".encode())
    box.read("b", offset=2002)
    result = box.write("b", page)
    assert (result.code, result.snapshot_id) == (None, None)


@pytest.mark.parametrize("theirs", [b"x" * 20_000, b"\0", b"\xff"], ids=["cut", "binary", "garbled"])
def test_a_file_that_can_no_longer_be_shown_is_not_overwritten_but_can_go_to_the_trash(box, file, theirs):
    box.write("f", "old"), file.write_bytes(theirs), box.read("f")
    assert box.write("f", "x").is_error
    box.restore(box.delete("f").snapshot_id)
    assert file.read_bytes() == theirs


@pytest.mark.parametrize(
    "call",
    [
        ("write", "d/a.png", "x"),
        ("delete", "d"),
        ("move", "b", "d/a.png", True),
        ("apply_patch", patch("*** Delete File: d/a.png", "*** Add File: d/a.png\n+x")),
    ],
    ids=lambda call: call[0],
)
def test_a_file_that_was_never_read_goes_to_the_trash_and_the_result_says_how_to_restore_it(place, call):
    files = {"d/a.png": b"\x89PNG\0", "d/c": b"c"}
    place.plant({**files, "b": ""})
    result = getattr(place.box, call[0])(*call[1:])
    assert "to restore: " in result.text and result.snapshot_id in result.text
    assert place.box.restore(result.snapshot_id).code is None and files.items() <= place.files().items()


def test_the_default_trash_takes_nothing_that_was_shown_or_quoted(box, tmp_path, state):
    plant(tmp_path, {"a": "1\n2\n3\n", "b": "1\n"})
    box.read("b"), box.write("b", "2"), box.delete("b")
    box.edit("a", "1", "x"), box.apply_patch(patch("*** Update File: a\n*** Move to: c\n-2"))
    assert files_in(tmp_path) == {"c": b"x\n3\n"} and not (state / "steadyhand/trash").exists()


def test_a_file_in_another_encoding_is_not_written_back_with_replacement_characters(place):
    data = "端口 = 1\n".encode("gbk")
    place.plant({"f": data})
    shown = place.box.read("f").content
    another = Toolbox(root=place.top, env=Environment(place.fs))
    for result in (place.box.write("f", shown), place.box.write("f", " = 2\n"), another.write("f", shown)):
        assert result.code == "invalid_utf8" and "encodings" in result.text
    assert place.files() == {"f": data}


def test_no_file_tool_changes_what_belongs_to_git(place):
    box = place.box
    place.plant({".git/config": "a\n", "sub/.git": "gitdir: ../store", "hook": "x"})
    place.plant(dict.fromkeys(["store/HEAD", "store/objects/o", "store/refs/r"], ""))
    place.lower.symlink(f"{place.top}/link", ".git")
    before = survey(place.top, place.fs)
    paths = [
        ".git/hooks/pre-commit",
        "link/hooks/x",
        ".GIT/config",
        "sub/.git",
        "new/.git/x",
        "store/hooks/x",
    ]
    results = [box.write(path, "x") for path in paths]
    results += [
        box.edit(".git/config", "a", "b"),
        box.delete(".git"),
        box.delete("sub"),
        box.move(".git", "g"),
    ]
    results += [box.move("hook", ".git/hooks/x"), box.apply_patch(patch("*** Add File: .git/x\n+x"))]
    assert {result.code for result in results} == {"permission_denied"}
    assert survey(place.top, place.fs) == before and box.read(".git/config").content == "a\n"
    assert {box.write(path, "x").code for path in (".gitignore", ".github/x", "a.git")} == {None}
    assert Toolbox(root=f"{place.top}/.git", env=Environment(place.fs)).write("hooks/x", "").code is None


def test_our_own_changes_are_no_conflict_but_do_not_hide_another(open_box, tmp_path):
    box = open_box()
    box.write("f", "a\n"), box.edit("f", "a", "b"), box.apply_patch(patch("*** Update File: f\n-b\n+c"))
    assert not box.write("f", "d\n").is_error
    plant(tmp_path, {"f": "d\ntheirs\n", "x": ""})
    assert not box.edit("f", "d", "e").is_error and not box.move("f", "h").is_error
    assert not box.apply_patch(patch("*** Update File: h\n*** Move to: g\n-e\n+E")).is_error
    results = [box.write("g", ""), box.delete("g"), box.move("x", "g", True)]
    results.append(box.apply_patch(patch("*** Delete File: g")))
    assert {result.code for result in results} == {"conflict"}
    assert (tmp_path / "g").read_text() == "E\ntheirs\n"


@pytest.mark.parametrize(
    ("data", "read", "written"),
    [
        (b"a\r\n", "CRLF line endings", "had CRLF line endings, and now has LF"),
        (b"\xef\xbb\xbfa\n", "a BOM", "had a BOM, and now has none"),
    ],
)
def test_read_names_the_format_and_write_says_how_it_changed(box, file, data, read, written):
    file.write_bytes(data)
    assert read in box.read("f").text and written in box.write("f", "b\n").text
    assert box.read("f").notes == box.write("f", "c\n").notes == ()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-be"])
def test_a_file_in_a_named_encoding_works_with_every_tool_and_keeps_its_bytes(open_box, tmp_path, encoding):
    plant(tmp_path, {"old/f.txt": "乗\\\r\n端口\r\n".encode(encoding), "old/new.txt": "端口"})
    box = open_box(encodings={"new.txt": "utf-8", "old/*.txt": encoding})
    mark = box.checkpoint()
    assert box.read("old/f.txt").text.startswith(f"1\t乗\\\n2\t端口\n[the file has the encoding {encoding}")
    assert box.grep("端口").text == "old/f.txt:2:端口\nold/new.txt:1:端口"
    assert box.edit("old/f.txt", "\\", "/").count == 1  # In GBK, the second byte of 乗 is a backslash.
    box.apply_patch(patch("*** Update File: old/f.txt\n 端口\n+地址")), box.write("old/g.txt", "中")
    assert (tmp_path / "old/f.txt").read_bytes() == "乗/\r\n端口\r\n地址\r\n".encode(encoding)
    assert (tmp_path / "old/g.txt").read_bytes() == "中".encode(encoding) and "+地址" in box.changes(
        mark
    ).diff


@pytest.mark.parametrize(
    ("encoding", "data", "new", "code"),
    [
        ("gbk", b"a", "😀", "unencodable"),
        ("gbk", b"a\xff", "b", "invalid_encoding"),
        ("cp932", b"a\x87\x90", "b", "invalid_encoding"),  # A character with two codes.
    ],
)
def test_an_edit_that_an_encoding_cannot_keep_is_refused(open_box, file, encoding, data, new, code):
    file.write_bytes(data)
    assert (open_box(encodings={"*": encoding}).edit("f", "a", new).code, file.read_bytes()) == (code, data)


def test_the_edit_function_works_without_a_file():
    assert replace_text("a\r\nb\r\nc\r\n", "\nb", "") == "a\r\nc\r\n"
    assert replace_text(b"\nb\r\nb\nb", "\nb", "\\1", replace_all=True) == b"\\1\r\nb\\1"
    with pytest.raises(Refusal, match="2 matches"):
        replace_text("aa", "a", "b")
