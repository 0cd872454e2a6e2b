"""Good answers that no page holds yet, kept in the git directory so that none is paid for twice."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from twinpage.runtime.regex import lazy_regex
from twinpage.store import state

_ANSWERS = "answers-1"
_LOG_NAME = lazy_regex(r"[0-9a-f]{8}\.jsonl")


class AnswerStore:
    """One log for each page, with a line for each answer. With no git directory, nothing is kept."""

    def __init__(self, directory: Path | None) -> None:
        self._directory = directory

    def answers(self, target: str) -> dict[str, str]:
        return _answers_in(file) if (file := self._file(target)) else {}

    def keep(self, target: str, name: str, answer: str) -> None:
        if file := self._file(target):
            state.append(file, [name, answer])

    def forget(self, target: str) -> None:
        if file := self._file(target):
            with suppress(OSError):
                file.unlink()

    def logs(self) -> dict[str, bytes]:
        """Return each page's log by its name, for another clone. Equal answers give equal logs."""
        files = self._directory.glob(f"{_ANSWERS}/*.jsonl") if self._directory else ()
        return {file.name: state.log_of(sorted(_answers_in(file).items())) for file in files}

    def add_log(self, name: str, data: bytes) -> None:
        """Take in one of another clone's `logs`."""
        if self._directory and _LOG_NAME.fullmatch(name):
            file = self._directory / _ANSWERS / name
            known = _answers_in(file)
            for line in state.values_in(data):
                match line:
                    case [str(key), str()] if key not in known:
                        state.append(file, line)

    def _file(self, target: str) -> Path | None:
        return self._directory and self._directory / _ANSWERS / f"{state.page_tag(target)}.jsonl"


def _answers_in(file: Path) -> dict[str, str]:
    found = {}
    for line in state.read_log(file):
        match line:
            case [str(name), str(answer)]:
                found[name] = answer
    return found


class Receipts:
    """Digests of the texts that `translate` has taken in or written, which it may therefore replace."""

    def __init__(self, directory: Path | None) -> None:
        self._directory = directory and directory / "receipts-1"
        self._read: dict[str, set[str]] = {}

    def add(self, tag: str, texts: Iterable[str]) -> None:
        """`tag` is the page's, from `page_tag`."""
        if self._directory and (digests := sorted(set(map(_digest, texts)) - self._digests(tag))):
            state.append(self._directory / f"{tag}.jsonl", " ".join(digests))
            self._read[tag].update(digests)

    def holds(self, tag: str, text: str) -> bool:
        return _digest(text) in self._digests(tag)

    def _digests(self, tag: str) -> set[str]:
        if tag not in self._read:
            lines = state.read_log(self._directory / f"{tag}.jsonl") if self._directory else []
            self._read[tag] = {digest for line in lines for digest in str(line).split()}
        return self._read[tag]


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
