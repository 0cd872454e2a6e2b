"""What counts as text: UTF-8 with no NUL, or a file in an encoding that the host has named."""

import codecs

from steadyhand.errors import Refusal

BOM = codecs.BOM_UTF8
_CHUNK = 1 << 16
_CONVERT = "Convert it first, for example with iconv, or have the host name its encoding in `encodings`."


def body_start(data: bytes) -> int:
    """Where the text begins. A BOM is no part of it."""
    return len(BOM) if data.startswith(BOM) else 0


def line_number_at(data: bytes, offset: int) -> int:
    line = 1
    for start in range(0, offset, _CHUNK):  # `replace` hops between newlines; `count` tests each byte.
        piece = data[start : min(start + _CHUNK, offset)]
        line += len(piece) - len(piece.replace(b"\n", b""))
    return line


def encode(text: str, name: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise Refusal(
            "unencodable",
            f"{name} cannot be encoded as UTF-8: character {error.start + 1} is the lone surrogate "
            f"U+{ord(text[error.start]):04X}. Remove it, or send the whole character.",
        ) from None


def encode_text(text: str, name: str) -> bytes:
    """Encode what is to go into a text file."""
    if "\0" in text:
        raise Refusal("unencodable", f"{name} holds a NUL, which would make the file binary. Remove it.")
    return encode(text, name)


def refuse_binary(data: bytes) -> None:
    """Judge a file by the whole of it, or by its start."""
    if wide := detect_wide_encoding(data):
        raise Refusal("binary", f"the file is {wide}, not UTF-8. {_CONVERT}")
    if (offset := data.find(b"\0")) >= 0:
        raise Refusal(
            "binary", f"the file is binary (NUL at byte {offset}). Use a program made for its format."
        )


def require_text(data: bytes) -> None:
    refuse_binary(data)
    if data.isascii():
        return
    start, view = 0, memoryview(data)
    try:
        while start < len(data):  # In pieces, which stay in the processor's cache.
            end = start + _CHUNK
            start += codecs.utf_8_decode(view[start:end], "strict", end >= len(data))[1]
    except UnicodeDecodeError as error:
        raise Refusal(
            "invalid_utf8",
            f"the file is not valid UTF-8 (line {line_number_at(data, start + error.start)}), so this could "
            f"damage it. {_CONVERT}",
        ) from None


def is_utf8(data: bytes) -> bool:
    try:
        require_text(data)
    except Refusal:
        return False
    return True


def to_displayed(data: bytes, encoding: str | None) -> bytes:
    """A file's text in UTF-8, only to look at."""
    return data.decode(encoding, "replace").encode(errors="replace") if encoding else data


def to_editable(data: bytes, encoding: str | None) -> bytes:
    """A file's text in UTF-8, if `to_stored` would give back its very bytes."""
    if encoding:
        try:
            text = data.decode(encoding)
            problem = None if text.encode(encoding) == data else "would not keep its bytes in"
            data = text.encode()
        except UnicodeError:
            problem = "is not valid"
        if problem:
            raise Refusal(
                "invalid_encoding",
                f"the file {problem} {encoding}, which `encodings` names for it. Ask the user which it has.",
            )
    require_text(data)
    return data


def to_stored(data: bytes, encoding: str | None) -> bytes:
    try:
        return data.decode().encode(encoding) if encoding else data
    except UnicodeEncodeError as error:
        raise Refusal(
            "unencodable",
            f"the file is in {encoding}, which has no U+{ord(error.object[error.start]):04X}. "
            "Use another character.",
        ) from None


def trim_partial_characters(data: bytes) -> bytes:
    """A piece cut out of UTF-8, without the part of a character at either end."""
    start = next((i for i, byte in enumerate(data[:4]) if byte & 0xC0 != 0x80), 0)
    return data[start : codecs.utf_8_decode(data, "replace", False)[1]]


def detect_wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    even, odd = data[0:64:2], data[1:64:2]
    if len(odd) > 3 and any(not any(high) and all(low) for high, low in ((even, odd), (odd, even))):
        return "UTF-16 without a BOM"
    return None
