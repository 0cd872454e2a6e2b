"""Keep the translator's answers in the git directory, so that none is paid for twice.

`AnswerStore` holds the good answers that are not in a page yet. `Receipts` remembers which texts came from
`translate`, to tell them from what a person wrote.
"""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from twinpage.runtime.regex import lazy_regex
from twinpage.store import state

_ANSWERS = "answers-1"
_RECEIPTS = "receipts-1"
_LOG_NAME = lazy_regex(r"[0-9a-f]{8}\.jsonl")


class AnswerStore:
    """The stored answers: one log for each page, one line for each answer.

    With no git directory, nothing is kept.
    """

    def __init__(self, directory: Path | None) -> None:
        self._folder = directory / _ANSWERS if directory else None

    def answers(self, target: str) -> dict[str, str]:
        """Return the answers that are stored for a page, by name."""
        file = self._log_file(target)
        return _read_answers(file) if file else {}

    def keep(self, target: str, name: str, answer: str) -> None:
        """Store an answer for a page. It replaces an earlier one of the same name."""
        if file := self._log_file(target):
            state.append(file, [name, answer])

    def forget(self, target: str) -> None:
        """Remove all the answers for a page."""
        if file := self._log_file(target):
            with suppress(OSError):
                file.unlink()

    def logs(self) -> dict[str, bytes]:
        """Return each page's log by its file name, for another clone. Equal answers give equal logs."""
        if self._folder is None:
            return {}
        logs = {}
        for file in self._folder.glob("*.jsonl"):
            logs[file.name] = state.encode_log(sorted(_read_answers(file).items()))
        return logs

    def add_log(self, name: str, data: bytes) -> None:
        """Add the answers in one of another clone's `logs`, except those that this clone has already."""
        if self._folder is None or not _LOG_NAME.fullmatch(name):
            return
        file = self._folder / name
        known = _read_answers(file)
        for line in state.decode_log(data):
            match line:
                case [str(answer_name), str()] if answer_name not in known:
                    state.append(file, line)

    def _log_file(self, target: str) -> Path | None:
        return self._folder / f"{state.page_tag(target)}.jsonl" if self._folder else None


def _read_answers(file: Path) -> dict[str, str]:
    answers = {}
    for line in state.read_log(file):
        match line:
            case [str(name), str(answer)]:
                answers[name] = answer
    return answers


class Receipts:
    """Digests of the texts that `translate` has taken in or written, which it may therefore replace.

    A page is named by its `state.page_tag`.
    """

    def __init__(self, directory: Path | None) -> None:
        self._folder = directory / _RECEIPTS if directory else None
        self._digests_by_tag: dict[str, set[str]] = {}

    def add(self, tag: str, texts: Iterable[str]) -> None:
        """Note that these texts of a page came from `translate`."""
        if self._folder is None:
            return
        known = self._load_digests(tag)
        new = {_digest(text) for text in texts} - known
        if new:
            state.append(self._folder / f"{tag}.jsonl", " ".join(sorted(new)))
            known.update(new)

    def holds(self, tag: str, text: str) -> bool:
        """Tell whether a text of a page came from `translate`."""
        return _digest(text) in self._load_digests(tag)

    def _load_digests(self, tag: str) -> set[str]:
        if tag not in self._digests_by_tag:
            lines = state.read_log(self._folder / f"{tag}.jsonl") if self._folder else []
            self._digests_by_tag[tag] = set()
            for line in lines:
                self._digests_by_tag[tag].update(str(line).split())
        return self._digests_by_tag[tag]


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
