"""Read the answers in a work packet."""

import json

from twinpage.messages.errors import TwinpageError
from twinpage.translate.segment import VERSION


def read_answers(data: bytes, name: str) -> dict[str, str]:
    """The translations in the filled packet called `name`, by id. Segments left null are left out."""
    answers: dict[str, str] = {}
    for number, entry in enumerate(_entries(data, name), 1):
        where = f"segment {number} of {name}"
        if not isinstance(entry, dict) or not isinstance(key := entry.get("id"), str):
            raise TwinpageError(f'{where} has no "id"', "keep each id as it was exported")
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
        if answers.setdefault(key, answer) != answer:
            raise TwinpageError(
                f"{where} gives a second, different translation for the id {key!r}", "remove one of the two"
            )
    return answers


def _entries(data: bytes, name: str) -> list[object]:
    export_again = "fill in a packet written by `twinpage translate --export FILE`"
    try:
        packet = json.loads(data)
    except json.JSONDecodeError as error:
        raise TwinpageError(
            f"{name} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}",
            r"mend it and import it again; inside a string, write \" for a quote and \n for a line break",
        ) from None
    except UnicodeDecodeError:
        raise TwinpageError(f"{name} is not UTF-8", "save it as UTF-8 and import it again") from None
    except (RecursionError, ValueError):  # nested too deeply, or a number thousands of digits long
        packet = None
    if not isinstance(packet, dict) or not isinstance(entries := packet.get("segments"), list):
        raise TwinpageError(f'{name} is not a work packet: it has no list of "segments"', export_again)
    if (version := packet.get("version", VERSION)) != VERSION:
        raise TwinpageError(
            f"{name} is a packet of version {version!r}, and this twinpage reads version {VERSION}",
            f"upgrade twinpage, or {export_again}",
        )
    return entries
