"""Read a work packet, and say clearly what is wrong with one that someone has mistyped."""

import json
from typing import Any, NamedTuple

from twinpage.messages.errors import TwinpageError
from twinpage.translate.packet.contents import VERSION

_EXPORT_AGAIN = "fill in a packet written by `twinpage translate --export FILE`"


class Packet(NamedTuple):
    """A work packet as it stands in its file."""

    data: bytes | None
    """The file's content, or None if there is no such file yet."""
    fields: dict[str, Any]
    answers: dict[str, str]
    """The translations that are filled in, by id."""

    @classmethod
    def parse(cls, data: bytes, name: str) -> "Packet":
        """Parse the content of the file called `name`. Raises TwinpageError if it is no valid packet."""
        fields = _parse_fields(data, name)
        return cls(data, fields, _collect_answers(fields["segments"], name))

    @property
    def ids(self) -> list[str]:
        return [entry["id"] for entry in self.fields["segments"]]


def read_answers(data: bytes, name: str) -> dict[str, str]:
    """Return the translations in the packet called `name`, by id. Segments left null are left out."""
    return Packet.parse(data, name).answers


def _parse_fields(data: bytes, name: str) -> dict[str, Any]:
    try:
        fields = json.loads(data)
    except json.JSONDecodeError as error:
        raise TwinpageError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}",
            r"mend it and import it again; inside a string, write \" for a quote and \n for a line break",
        ) from None
    except UnicodeDecodeError:
        raise TwinpageError(f"{name} is not UTF-8", "save it as UTF-8 and import it again") from None
    except (RecursionError, ValueError):  # nested too deeply, or a number thousands of digits long
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("segments"), list):
        raise TwinpageError(f'{name} is not a work packet: it has no list of "segments"', _EXPORT_AGAIN)
    version = fields.get("version", VERSION)
    if version != VERSION:
        raise TwinpageError(
            f"{name} is a packet of version {version!r}, and this twinpage reads version {VERSION}",
            f"upgrade twinpage, or {_EXPORT_AGAIN}",
        )
    return fields


def _collect_answers(entries: list[object], name: str) -> dict[str, str]:
    answers: dict[str, str] = {}
    for number, entry in enumerate(entries, 1):
        where = f"segment {number} of {name}"
        if not isinstance(entry, dict) or not isinstance(entry.get("id"), str):
            raise TwinpageError(f'{where} has no "id"', "keep each id as it was exported")
        segment_id = entry["id"]
        answer = entry.get("translation")
        if answer is None:
            continue
        if not isinstance(answer, str):
            raise TwinpageError(
                f'the "translation" in {where} is not a string',
                "write it in quotes, or null to leave it open",
            )
        if any("\ud800" <= character <= "\udfff" for character in answer):
            raise TwinpageError(
                f'the "translation" in {where} holds half of a surrogate pair', r"mend its \u escape"
            )
        if answers.setdefault(segment_id, answer) != answer:
            raise TwinpageError(
                f"{where} gives a second, different translation for the id {segment_id!r}",
                "remove one of the two",
            )
    return answers
