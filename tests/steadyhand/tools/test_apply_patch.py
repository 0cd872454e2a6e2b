"""The apply_patch tool."""

import itertools
import re
import signal
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Environment, Hooks, Limits, Toolbox, Trash
from steadyhand.fs import LocalFileSystem, MemoryFileSystem
from steadyhand.text.matching import shared_ends
from support.tools import files_in, patch, plant, run_python, survey

TWINS = "def a():\n    x = 1\n    return x\n\ndef b():\n    x = 1\n    return x\n"
CLASSES = "class A:\n    def f(self):\n        pass\nclass B:\n    def f(self):\n        pass\n"


def update(before, body):
    fs = MemoryFileSystem({"/f": before.encode()})
    result = Toolbox(env=Environment(fs)).apply_patch(patch("*** Update File: f", body))
    return result, fs.read("/f").decode()


@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        ("a\nb\nc\n", " a\n-b\n+B\n c", "a\nB\nc\n"),
        ("\ufeffa\r\nb\r\n", "@@\n-a\n+x\n+y", "\ufeffx\r\ny\r\nb\r\n"),
        ("a\nb\r\nc\n", "@@\n a\n-b\n+x\n c\n+d", "a\nx\r\nc\nd\n"),
        ("a\nb", "@@\n b\n+c", "a\nb\nc"),
        ("a\nb", "@@\n-b\n\\ No newline at end of file\n+b", "a\nb\n"),
        ("a\n\nb\n", "@@\n a\n\n-b\n+c\n", "a\n\nc\n"),
        ("x\ny\nx\n", "@@\n-x\n+z\n*** End of File", "x\ny\nz\n"),
        ("a\n", "@@\n+b", "a\nb\n"),
        ("", "@@\n+b", "b\n"),
        ("a\nb\n", "@@ a\n+x", "a\nx\nb\n"),
        ("a\x0cb\u2028c\n", "@@ -1 +1 @@\n-a\x0cb\u2028c\n+d", "d\n"),
        (TWINS, "@@ def a():\n-    return x", TWINS.replace("    return x\n", "", 1)),
        (TWINS, "@@ def b\n-    return x", TWINS.removesuffix("    return x\n")),
        (CLASSES, "@@ class B:\n@@ def f(self):\n-        pass", CLASSES.removesuffix("        pass\n")),
        ("[a]\nk=0\np=1\n[b]\np=1\n", "@@ [a]\n-p=1\n+p=2", "[a]\nk=0\np=2\n[b]\np=1\n"),
        ("*** End Patch\nb\n", " *** End Patch\n-b", "*** End Patch\n"),
        ("*** Add File: x\nb\n", "@@\n *** Add File: x\n-b", "*** Add File: x\n"),
        ("-- a\n", "--- a\n+++ b", "++ b\n"),
        ("a\nb\nc\n", "@@ -0,0 +1 @@\n+x\n@@ -2,0 +4,2 @@\n+y\n+z", "x\na\nb\ny\nz\nc\n"),
        ("a\nb\n", "@@\n-a\n@@\n+c\n*** End of File", "b\nc\n"),
        ("a\n\na\n", "@@\n\n-a", "a\n\n"),
        ("@x\ndef a():\n  1\n", "@@ def a():\n @x\n def a():\n-  1\n+  2", "@x\ndef a():\n  2\n"),
        ("f() {\n  1\n}\n\ng() {\n}\n", "@@ f() {\n }\n+x\n \n g() {", "f() {\n  1\n}\nx\n\ng() {\n}\n"),
        (
            'def a():\n  s = """\nx\n"""\n# c\n  1\n',
            "@@ def a():\n-  1",
            'def a():\n  s = """\nx\n"""\n# c\n',
        ),
        ("# A\n```\n# c\n```\n## B\nx\n# C\nx\n", "@@ # A\n-x", "# A\n```\n# c\n```\n## B\n# C\nx\n"),
        ("def a():\n  1\ndef b():\n", "@@ def a():\n+x\n def b():", "def a():\n  1\nx\ndef b():\n"),
        ("Notes:\n\na\nb\na\n", "@@ Notes:\n-a", "Notes:\n\nb\na\n"),
        ("import a\nimport b\nx\n", "@@ import a\n-x", "import a\nimport b\n"),
        ("def a():\n  1\ndef b():\n", "@@ -3 +3 @@ def a():\n-def b():\n+c", "def a():\n  1\nc\n"),
    ],
)
def test_a_hunk_changes_its_lines_and_keeps_every_other_byte(before, body, after):
    result, found = update(before, body)
    assert (result.code, found) == (None, after)


@pytest.mark.parametrize(
    ("before", "body", "code", "words"),
    [
        (TWINS, "@@\n-    x = 1", "ambiguous", "hunk 1 fits 2 places, at lines 2, 6"),
        (CLASSES, "@@ def f(self):\n-        pass", "ambiguous", "lines 3, 6"),
        ("def f():\n  x\n  y\n  x\n", "@@ def f():\n-  x", "ambiguous", "lines 2, 4"),
        ("a\n\tb\n", "@@\n a\n-  b", "no_match", "whitespace"),
        ("a \n", "@@\n-a", "no_match", "does not match"),
        ("a\nb\n", "@@\n-b\n@@\n-a", "no_match", "hunk 2 fits only at line 1"),
        ("a\nb\n", "@@\n-a\n*** End of File", "no_match", "End of File"),
        ("a\n", "@@ def gone():\n-a", "no_match", "landmark"),
        ("a\n", "@@\na", "invalid_patch", "line 4"),
        ("a\n", "@@\n a", "invalid_patch", "no line that begins with - or +"),
        ("a\nb\n", "@@ -1,2 +1,3 @@\n+x", "no_match", "do not add up"),
        ("a\nb\n", "@@ -9,0 +10 @@\n+x", "no_match", "do not add up"),
        ("a\nb\n", "@@\n-a\n@@\n+x", "ambiguous", "End of File"),
        ("a\nb\n", "@@\n-a\n b\n@@\n a\n-b", "no_match", "hunk 2 fits only at line 1"),
        (
            "class A:\n  x\nclass B:\n  def f():\n    y\n",
            "@@ class A\n@@ def f\n-    y",
            "no_match",
            "landmark",
        ),
        ("a\0\n", "@@\n+b", "binary", "NUL"),
    ],
)
def test_a_hunk_that_does_not_fit_exactly_one_place_is_refused(before, body, code, words):
    result, found = update(before, body)
    assert (result.code, found) == (code, before) and words in result.text


@pytest.mark.parametrize(
    ("landmark", "before"),
    [
        ("def load():", "def load():\n  x\n\ndef save():\n  x\n"),
        ("def load", "def load(\n  a,\n):\n  x\ndef load_all():\n  x\n"),
        ("-2 +2 @@ def load():", "def load():\n  x\n\ndef save():\n  x\n"),
        ('@route("/a")', '@route("/a")\ndef a():\n  x\n@route("/b")\ndef b():\n  x\n'),
        ("void load()", "void load()\n{\n  x\n}\nvoid save()\n{\n  x\n}\n"),
        ("def load", "def load\n  x\nend\ndef save\n  x\nend\n"),
        ("load:", "load:\n- a\n  x\nsave:\n  x\n"),
        ("class A {", "class A {\npublic:\n  x\n};\nclass B {\npublic:\n  x\n};\n"),
        ("switch a", "switch a {\ncase 1:\n  x\n}\nnext:\n  x\n"),
        ("def load():", "def load():\n  '''\ntext \"\"\"\n'''\n  x\ndef save():\n  x\n"),
        ("[load]", "[load]\n  x\n[save]\n  x\n"),
        ("## Load", "## Load\n  x\n## Save\n  x\n"),
    ],
)
def test_a_hunk_that_is_sent_twice_stays_in_its_block(place, landmark, before):
    place.plant({"f": before})
    text = patch(f"*** Update File: f\n@@ {landmark}\n-  x\n+  y")
    assert [place.box.apply_patch(text).code for _ in range(2)] == [None, "no_match"]
    assert place.files() == {"f": before.replace("  x", "  y", 1).encode()}


@pytest.mark.parametrize(
    "empty",
    [
        "def load():",
        "if load:  # old",
        "def load\nend",
        "int load()\n{\n}",
        "async def load(): pass",
        "int load() { return 0; }",
    ],
)
def test_a_block_with_no_lines_left_does_not_take_in_the_next_one(empty):
    before = f"{empty}\n\ndef save():\n  x\n"
    result, after = update(before, f"@@ {empty.splitlines()[0]}\n-  x")
    assert (result.code, after) == ("no_match", before)


@pytest.mark.parametrize("hunks", ["@@ -1,0 +2 @@\n+import re", "@@\n import os\n@@\n+import re"])
def test_added_lines_go_where_line_numbers_or_a_hunk_of_context_put_them(place, hunks):
    place.plant({"f": "import os\n\nprint(re)\n"})
    assert place.box.apply_patch(patch("*** Update File: f", hunks)).code is None
    assert place.files() == {"f": b"import os\nimport re\n\nprint(re)\n"}


PLAIN = patch("*** Update File: f\n@@\n-a\n+A\n b\n@@\n-c\n+C", "*** Add File: g\n+new")


@pytest.mark.parametrize(
    "text",
    [
        re.sub(r"(?m)^\*.*", r"  \g<0> ", PLAIN),
        textwrap.indent(PLAIN, "    "),
        re.sub(r"(?m)^[*@]", r"\n\g<0>", PLAIN),
        re.sub(r"(?m)^[*@].*", r"\g<0>\n", PLAIN),
        PLAIN.replace("File: f", "File: f\n  "),
        f"apply_patch <<'EOF'\n{PLAIN}EOF\n",
        f"<<PATCH\n{PLAIN}PATCH".replace("\n", "\r\n"),
        f"```diff\n{PLAIN}```",
        PLAIN.replace("@@", "@@ @@"),
        PLAIN.replace("@@", "@@ ... @@"),
        PLAIN.replace("@@\n-c", "@@ b @@\n-c"),
        PLAIN.replace("+C", "+C\n@@"),
        PLAIN.replace(": f", ": f\n--- a/f\n+++ b/f").replace(
            ": g", ": g\n--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@"
        ),
        PLAIN.replace("-c", " b\n-c"),
        PLAIN.replace(" b\n", " b\n c\n").replace("-c", " b\n-c"),
    ],
    ids=itertools.count(),
)
def test_a_harmless_form_gives_what_the_plain_patch_gives(box, tmp_path, text):
    plant(tmp_path, {"f": "a\nb\nc\n"})
    result = box.apply_patch(text)
    assert files_in(tmp_path) == {"f": b"A\nb\nC\n", "g": b"new\n"}, result.text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_one_patch_adds_updates_moves_and_deletes(open_box, tmp_path, tmp_path_factory, ending):
    plant(tmp_path, {"run.sh": "old\n", "gone": "bye\n"})
    (tmp_path / "run.sh").chmod(0o751)
    trash = Trash(tmp_path_factory.mktemp("trash"))
    text = patch(
        "*** Add File: d/名 字\n+new",
        "*** Update File: run.sh\n*** Move to: bin/run\n@@\n-old\n+new",
        "*** Delete File: gone",
    )
    result = open_box(trash=trash).apply_patch(text.replace("\n", ending))
    assert result.text.startswith("[patched 4 files]\nA d/名 字\nR run.sh -> bin/run\nD gone\n[the trash has")
    assert files_in(tmp_path) == {"d/名 字": b"new\n", "bin/run": b"new\n"}
    assert (tmp_path / "bin/run").stat().st_mode & 0o777 == 0o751
    assert {trash.load(snapshot.id)[1] for snapshot in trash.list()} == {b"old\n", b"bye\n"}


@pytest.mark.parametrize(
    ("last", "code"),
    [
        ("*** Update File: b\n-wrong", "no_match"),
        ("*** Update File: missing\n-b", "not_found"),
        ("*** Update File: b\n*** Move to: a", "exists"),
        ("*** Update File: b\n*** Move to: ../b", "escapes_root"),
        ("*** Update File: locked\n-c", "permission_denied"),
        ("*** Add File: b\n+b", "exists"),
        ("*** Add File: out/new\n+b", "escapes_root"),
        ("*** Add File: secret\n+b", "refused"),
        ("*** Add File: n/" + "x" * 300 + "\n+b", "invalid_path"),
        ("*** Delete File: folder", "is_directory"),
        ("*** Remove File: b", "invalid_patch"),
    ],
    ids=lambda value: value[:30],
)
def test_when_the_last_section_fails_no_file_changes(tmp_path, last, code):
    root = tmp_path / "root"
    plant(root, {"a": "a\n", "b": "b\n", "locked": "c\n", "folder/f": ""})
    (root / "locked").chmod(0o444)
    (root / "out").symlink_to(tmp_path)
    before = survey(tmp_path)
    box = Toolbox(
        root=root, hooks=Hooks(before_mutate=lambda change: change.path.endswith("secret") and "no")
    )
    result = box.apply_patch(patch("*** Add File: new/f\n+f", "*** Update File: a\n-a\n+A", last))
    assert (result.code, survey(tmp_path)) == (code, before) and "nothing was written" in result.text


def test_a_patch_that_was_cut_short_is_refused(box):
    assert "cut short" in box.apply_patch("*** Begin Patch\n*** Add File: f\n+half").text


def test_a_file_that_takes_the_name_of_a_moved_one_leaves_that_alone(box, tmp_path):
    plant(tmp_path, {"a": "old\n"})
    assert not box.apply_patch(patch("*** Update File: a\n*** Move to: b", "*** Add File: a\n+new")).is_error
    assert files_in(tmp_path) == {"a": b"new\n", "b": b"old\n"}


def test_concurrent_patches_from_several_toolboxes_all_land(tmp_path):
    plant(tmp_path, {"a": "END\n", "b": "END\n"})
    together = threading.Barrier(6)

    def append(number):
        together.wait()
        sections = [f"*** Update File: {name}\n+{number}\n END" for name in ("ab", "ba")[number % 2]]
        return Toolbox(tmp_path).apply_patch(patch(*sections)).code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(append, range(6))) == {None}
    files = files_in(tmp_path)
    assert files["a"] == files["b"] and len(files["a"].split()) == 7


LINES = st.lists(st.sampled_from(["a", "b", "", " a", "@@", "+中", "*** End Patch", "\x0c"]), max_size=9)
TEXTS = st.builds(lambda lines, end: "\n".join(lines) + end, LINES, st.sampled_from(["", "\n"]))
TREES = st.dictionaries(st.sampled_from(["a", "b", "a/b", "a/c/d", "b/a", "名 字"]), TEXTS).map(
    lambda tree: {
        name: text for name, text in tree.items() if not any(name.startswith(f"{o}/") for o in tree)
    }
)


def section(name, old, new):
    """One hunk with all that is unchanged as context, which makes it fit only one place."""
    if new is None:
        return [f"*** Delete File: {name}"]
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text or "") for text in (old, new))
    kept = shared_ends(before, after)[0]
    rows = [" " + row for row in before[:kept]] + ["-" + row for row in before[kept:]]
    rows += ["+" + row for row in after[kept:]]
    body = [row[:-1] if row.endswith("\n") else row + "\n\\ No newline at end of file" for row in rows]
    return [f"*** {'Add' if old is None else 'Update'} File: {name}", *body]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TREES, TREES)
def test_a_patch_made_from_any_two_trees_turns_one_into_the_other(old, new):
    fs = MemoryFileSystem({f"/top/{name}": text.encode() for name, text in old.items()})
    fs.makedirs("/top")
    names = [name for name in sorted(old | new) if old.get(name) != new.get(name)]
    text = patch(*(line for name in names for line in section(name, old.get(name), new.get(name))))
    result = Toolbox("/top", env=Environment(fs)).apply_patch(text)
    assert result.is_error == (not names), result.text
    assert files_in("/top", fs) == {name: text.encode() for name, text in new.items()}


TEN = {f"d{number % 2}/{number}": "old\n" for number in range(8)}
TEN_PATCH = patch(
    *(f"*** Update File: {name}\n-old\n+new" for name in list(TEN)[:6]),
    "*** Delete File: d0/6",
    "*** Update File: d1/7\n*** Move to: moved/7",
    "*** Add File: new/deep/8\n+new",
    "*** Add File: d0/6/9\n+new",
)


def test_recovery_spares_a_file_changed_since_the_crash_and_says_so(box, tmp_path):
    plant(tmp_path, TEN)
    program = f"os.unlink = lambda _: os.kill(os.getpid(), 9)\nbox.apply_patch({TEN_PATCH!r})"
    assert run_python(program, tmp_path)[0] == -signal.SIGKILL
    plant(tmp_path, {"d0/0": "theirs\n"})
    result = box.read("d1/1")
    assert result.content == "old\n" and "taken back, but for d0/0" in result.text
    assert files_in(tmp_path) == dict.fromkeys(TEN, b"old\n") | {"d0/0": b"theirs\n"}


def test_a_patch_still_under_way_is_not_taken_for_a_crashed_one(tmp_path):
    class Watched(LocalFileSystem):
        def remove(self, path):
            Toolbox(tmp_path)
            super().remove(path)

    plant(tmp_path, TEN)
    assert not Toolbox(tmp_path, env=Environment(Watched())).apply_patch(TEN_PATCH).is_error
    assert sorted(files_in(tmp_path).values()) == [b"new\n"] * 8 + [b"old\n"]


def test_the_limit_on_a_patch_counts_bytes_and_not_characters(tmp_path):
    text = patch("*** Add File: f", "+" + "字" * 100)
    size = len(text.encode())
    assert Toolbox(tmp_path, limits=Limits(write_bytes=size - 1)).apply_patch(text).code == "too_large"
    assert files_in(tmp_path) == {}
    assert not Toolbox(tmp_path, limits=Limits(write_bytes=size)).apply_patch(text).is_error


def test_a_patch_with_a_lone_surrogate_is_refused(tmp_path):
    assert Toolbox(tmp_path).apply_patch(patch("*** Add File: f", "+\udc80")).code == "unencodable"
    assert files_in(tmp_path) == {}
