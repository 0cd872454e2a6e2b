"""Good answers that no page holds yet, kept in the git directory so that none is paid for twice."""

import json
from contextlib import suppress
from pathlib import Path

from twinpage.translate.plan import page_tag


class Store:
    """One file for each page and one line for each answer. Like a cache, it may be lost at any time."""

    def __init__(self, directory: Path | None) -> None:
        self._folder = directory / "answers-1" if directory else None

    def answers(self, target: str) -> dict[str, str]:
        found = {}
        with suppress(OSError):
            for line in self._file(target).read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that a kill cut short
                    name, answer = json.loads(line)
                    if isinstance(answer, str):
                        found[name] = answer
        return found

    def keep(self, target: str, name: str, answer: str) -> None:
        with suppress(OSError):
            file = self._file(target)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a", encoding="ascii") as stream:
                stream.write(f"\n{json.dumps([name, answer])}")

    def forget(self, target: str) -> None:
        with suppress(OSError):
            self._file(target).unlink()

    def _file(self, target: str) -> Path:
        if self._folder is None:
            raise FileNotFoundError("there is no git directory")
        return self._folder / f"{page_tag(target)}.jsonl"
