"""Splitting a command line."""

import pytest

from twinpage.runtime.processes import split_command


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\tools\python.exe ..\scripts\fill.py", [r"C:\tools\python.exe", r"..\scripts\fill.py"]),
        (r'"C:\Program Files\x.exe" .\.venv\a', [r"C:\Program Files\x.exe", r".\.venv\a"]),
        ("\\\\server\\share\\x.exe C:\\out\\", [r"\\server\share\x.exe", "C:\\out\\"]),
        (r"""a\ b \"c\" 'd\e f' \$g \\n""", ["a b", '"c"', r"d\e f", "$g", r"\n"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes_and_an_escape_still_escapes(line, words):
    assert split_command(line) == tuple(words)
