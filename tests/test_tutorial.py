"""The tutorial's commands run as printed, and print what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

from twinpage.markdown.parse.parser import parse

GUIDE = Path(__file__).parent.parent / "docs/guide"


def listings(language):
    blocks = parse((GUIDE / language / "tutorial.md").read_bytes()).blocks
    return [(block.label, block.text) for block in blocks if block.label in ("sh", "text")]


def test_both_languages_show_the_same_commands():
    assert listings("en") == listings("zh-CN")


def test_the_tutorial_goes_from_the_first_check_to_a_release(tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    folder, output, codes = tmp_path, "", []
    for kind, text in listings("en"):
        if kind == "text":
            assert all(part.strip("\n") in output for part in text.split("…")), output
            continue
        if token := re.search(r"--confirm (\w+)", output):
            text = text.replace("TOKEN", token[1])
        done = subprocess.run(
            ["sh", "-ec", text], cwd=folder, env=env, input="", capture_output=True, text=True
        )
        folder, output = tmp_path / "notes", done.stdout + done.stderr
        codes.append(done.returncode)
    assert codes == [0, 0, 1, 0, 3, 0, 3, 0], output
