"""The glob and grep tools, with ripgrep and without."""

import asyncio
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyhand import Limits, Match, Toolbox
from steadyhand.search import ripgrep
from support.tools import plant

needs_ripgrep = pytest.mark.skipif(not shutil.which("rg"), reason="ripgrep is not installed")
RUNAWAY = "(a+)+(?!a)(?!!)"


@pytest.fixture(params=["python", pytest.param("ripgrep", marks=needs_ripgrep)])
def engine(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setenv("PATH", "/nonexistent")


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("*.py", ".h.py a.py"),
        ("**/*.py", ".h.py a.py src/b.py src/x/c.py"),
        ("src/**", "src/b.py src/n[1].md src/x/c.py"),
        ("./src/*/?.py", "src/x/c.py"),
        ("**/[!a.]*.{py,txt}", "src/b.py src/x/c.py"),
        ("src/n\\[1].md", "src/n[1].md"),
        ("{top}/src/*.py", "src/b.py"),
        ("**/", "src/ src/x/"),
        ("src/b.py", "src/b.py"),
        ("none/*", ""),
        ("[z-a]", ""),
    ],
)
def test_glob_lists_what_a_pattern_names_in_order(box, tmp_path, pattern, found):
    plant(
        tmp_path, dict.fromkeys(["a.py", ".h.py", "src/b.py", "src/n[1].md", "src/x/c.py", ".git/d.py"], "")
    )
    result = box.glob(pattern.replace("{top}", str(tmp_path)))
    assert (result.code, " ".join(result.paths)) == (None, found)


def test_what_is_ignored_is_searched_only_when_it_is_asked_for(box, tmp_path, engine):
    plant(
        tmp_path, dict.fromkeys(["a.log", "keep.log", "build/f", "s/a.log", "s/b.log", ".ignore"], "x\n*\n")
    )
    plant(tmp_path, {".gitignore": "\ufeff*.log\r\n!keep.log\nbuild/\n", "s/.gitignore": "!a.log\n"})
    assert box.grep("x", glob="*.log").paths == ("keep.log", "s/a.log") and box.grep("x", "s").count == 1
    assert "build/f" in box.grep("x", ignored=True).paths and "a.log" in box.glob("*", ignored=True).paths
    assert box.grep("x", "a.log").count == box.grep("x", "build").count == 1


def test_no_link_leads_a_search_out_of_the_root_and_binaries_are_skipped(tmp_path, engine):
    root = tmp_path / "root"
    plant(
        tmp_path, {"outside/f": "x", "root/f": "x", "root/bin": "x\n\0", "root/late": "x\n" * 200_000 + "\0"}
    )
    for name, target in {"folder": "../outside", "file": "../outside/f", "loop": ".", "alias": "f"}.items():
        (root / name).symlink_to(target)
    with Toolbox(root=root) as box:
        assert (box.grep("x").paths, box.glob("**").paths) == (("f",), ("alias", "bin", "f", "late"))
        results = [box.grep("x", "folder"), box.grep("x", "file"), box.glob("folder/*"), box.glob("../*")]
        assert {result.code for result in results} == {"escapes_root"}
        assert "binary" in box.grep("x", "bin").text


def test_grep_counts_the_files_that_it_could_not_search(box, tmp_path, engine):
    text = "port 端口\n"
    plant(
        tmp_path,
        {"a": text, "gbk": text.encode("gbk"), "wide": text.encode("utf-16"), "x": b"\0", "y": b"\0"},
    )
    plant(tmp_path, {"cut short": "中".encode()[:2], "other": "中文 é 😀"})
    result = box.grep("端口")
    assert result.paths == ("a",) and result.notes[0] == "[skipped 2 binary files]"
    assert "in 3 files: cut short, gbk, wide; the host can name it in `encodings`" in result.notes[1]
    assert box.grep("port").paths == ("a", "gbk") and "in 1 file: wide;" in box.grep("port").text


def test_grep_shows_context_as_grep_does(box, tmp_path, engine):
    plant(
        tmp_path, {"a.py": "\ufeffhit\r\n2\r\nhit\r\n4\r\n5\r\n6\r\nhit", "b.py": "1\nhit\n", "c.md": "hit"}
    )
    result = box.grep("^hit$", glob="*.py", context=1)
    expected = "a.py:1:hit a.py-2-2 a.py:3:hit a.py-4-4 -- a.py-6-6 a.py:7:hit -- b.py-1-1 b.py:2:hit"
    assert result.text.split("\n") == expected.split()
    assert result.matches[-1] == Match("b.py", 2, "hit")
    assert box.grep("HIT", glob="!*.py", ignore_case=True).text == "c.md:1:hit"
    assert box.grep("h.t", literal=True).text == "[no matches]"


def test_following_the_offsets_gives_every_result_once(open_box, tmp_path, engine):
    plant(tmp_path, {f"{number:02}": "x\n" * 3 for number in range(9)} | {"long": "-\n" * 300_000 + "x"})
    box = open_box(limits=Limits(read_bytes=60))

    def follow(search, field):
        found, offset = [], 0
        while offset is not None:
            result = search(offset=offset, limit=8)
            found, offset = [*found, *getattr(result, field)], result.next_offset
        return found

    names = [f"{number:02}" for number in range(9)]
    assert follow(lambda **page: box.glob("*", **page), "paths") == [*names, "long"]
    lines = [Match(name, line, "x") for name in names for line in (1, 2, 3)] + [Match("long", 300_001, "x")]
    assert follow(lambda **page: box.grep("x", **page), "matches") == lines


def test_a_long_line_is_shown_around_its_match(box, file):
    file.write_text("a" * 9000 + "needle" + "b" * 9000)
    assert re.fullmatch(r"f:1:\[\.\.\.\] a{100}needleb{294} \[\.\.\.\]", box.grep("needle").text)


@pytest.mark.parametrize("pattern", ["f(", "[[:alpha:]]", "\\p{L}"])
def test_a_pattern_that_python_cannot_read_is_refused(box, pattern):
    assert box.grep(pattern).code == "invalid_pattern"


def test_a_runaway_pattern_ends_at_the_time_out_in_any_thread(open_box, file, engine):
    file.write_text("a" * 60 + "!")
    box = open_box(limits=Limits(search_timeout=0.5), tools=["grep"])
    assert asyncio.run(box.acall("grep", {"pattern": RUNAWAY})).code == "timeout"


def test_cancelling_a_runaway_search_frees_the_files(open_box, file):
    file.write_text("a" * 60 + "!")
    box = open_box(limits=Limits(search_timeout=600), tools="all")

    async def run():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(box.acall("grep", {"pattern": RUNAWAY}), 0.3)
        return await asyncio.wait_for(box.acall("grep", {"pattern": "!"}), 60)

    assert asyncio.run(run()).count == 1 and not box.write("f", "").is_error


def test_no_glob_backtracks_for_long(box, tmp_path):
    plant(tmp_path, {"a/" * 30 + "a" * 200: "", ".gitignore": "*a" * 30 + "b"})
    assert box.glob("**/a/" * 14 + "*a" * 30 + "b").paths == ()


PIECES = [
    *"aAks中é.$^ ",
    r"\w",
    r"\W",
    r"\d",
    r"\s",
    r"\S",
    r"\b",
    r"\ba",
    r"a\b",
    "[^a]",
    "[a-z]",
    "[é-中]",
    "(?=a)",
    "(?<!a)",
]
PIECES += [
    "(a|)",
    "(?i:k)",
    "(?i:É)",
    "(?a:\\w)",
    "(?:a|中)+",
    "a*",
    ".?",
    "\\d{2}",
    "(?P<g>.)(?P=g)",
    "\ufffd",
]
SAMPLES = [b"a", b"A a", "中é".encode(), "K ſ É".encode(), "²٣4".encode(), b"\xef\xbb\xbfa\r", b"\xff\xffa"]
SAMPLES += [b"", b"\x1c", "\u00a0\u212a".encode(), b"aa 12", b"k\rs", b"\xe4\xb8a"]


@needs_ripgrep
def test_ripgrep_is_used_and_never_hides_a_file_that_python_would_match(box, tmp_path):
    plant(tmp_path, {str(number): line + b"\n" for number, line in enumerate(SAMPLES)})
    workspace = box._runner.workspace
    assert ripgrep.find_candidates(workspace.walk(workspace.cwd), re.compile(r"aa \d"), None, False) == ["10"]
    assert ripgrep.find_candidates(workspace.walk(workspace.cwd), re.compile(r"\w 12$"), None, True) == [
        "10",
        "12",
        "6",
    ]

    @settings(derandomize=True, deadline=None, max_examples=60)
    @given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3, unique=True).map("".join), st.booleans())
    def check(pattern, ignore_case):
        regex = re.compile(pattern, re.IGNORECASE * ignore_case)
        lines = (line.decode("utf-8-sig", "replace").removesuffix("\r") for line in SAMPLES)
        expected = sorted(str(number) for number, line in enumerate(lines) if regex.search(line))
        assert list(box.grep(pattern, ignore_case=ignore_case).paths) == expected

    check()
