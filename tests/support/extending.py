"""A copy of twinpage with a file added to it, as a contributor would add one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import twinpage
from support.repo import Run


class Extended:
    """A copy of the twinpage package, which runs in a process of its own."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(Path(twinpage.__file__).parent, folder / "twinpage")

    def add(self, path, code):
        file = self.folder / "twinpage" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(code, encoding="utf-8")

    def twinpage(self, repo, *args):
        done = subprocess.run(
            [sys.executable, "-m", "twinpage", *map(str, args)],
            cwd=repo.root,
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            capture_output=True,
            encoding="utf-8",
        )
        return Run(done.returncode, done.stdout, done.stderr)
