"""What counts as text: UTF-8 with no NUL, or a file in an encoding that the host has named."""

import codecs

from steadyhand.errors import Refusal

BOM = codecs.BOM_UTF8
_CHUNK = 1 << 16
_CONVERT = "Convert it first, for example with iconv, or have the host name its encoding in `encodings`."


def body_start(data: bytes) -> int:
    """Return the offset at which the text begins. A BOM is no part of it."""
    return len(BOM) if data.startswith(BOM) else 0


def line_number_at(data: bytes, offset: int) -> int:
    """Return the number, from 1, of the line that holds the byte at `offset`."""
    line = 1
    for start in range(0, offset, _CHUNK):  # `replace` hops between newlines; `count` tests each byte.
        piece = data[start : min(start + _CHUNK, offset)]
        line += len(piece) - len(piece.replace(b"\n", b""))
    return line


def encode(text: str, name: str) -> bytes:
    """Encode text as UTF-8. `name` is what a refusal calls it."""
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
    """Refuse a file that holds a NUL or is UTF-16 or UTF-32. `data` may be only its start."""
    if wide := detect_wide_encoding(data):
        raise Refusal("binary", f"the file is {wide}, not UTF-8. {_CONVERT}")
    if (offset := data.find(b"\0")) >= 0:
        raise Refusal(
            "binary", f"the file is binary (NUL at byte {offset}). Use a program made for its format."
        )


def require_text(data: bytes) -> None:
    """Refuse a file that is binary, or not valid UTF-8."""
    refuse_binary(data)
    if data.isascii():
        return
    start = 0
    view = memoryview(data)
    try:
        while start < len(data):  # In pieces, which stay in the processor's cache.
            end = start + _CHUNK
            _, consumed = codecs.utf_8_decode(view[start:end], "strict", end >= len(data))
            start += consumed
    except UnicodeDecodeError as error:
        raise Refusal(
            "invalid_utf8",
            f"the file is not valid UTF-8 (line {line_number_at(data, start + error.start)}), so this could "
            f"damage it. {_CONVERT}",
        ) from None


def is_utf8(data: bytes) -> bool:
    """Return whether `require_text` would accept the data."""
    try:
        require_text(data)
    except Refusal:
        return False
    return True


def to_displayed(data: bytes, encoding: str | None) -> bytes:
    """Convert a file's text to UTF-8 for display. Bytes that do not fit its encoding become U+FFFD."""
    return data.decode(encoding, "replace").encode(errors="replace") if encoding else data


def to_editable(data: bytes, encoding: str | None) -> bytes:
    """Convert a file's text to UTF-8 for an edit. Refuses unless `to_stored` would give back its bytes."""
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
    """Convert UTF-8 text to the file's own encoding, where None stands for UTF-8."""
    try:
        return data.decode().encode(encoding) if encoding else data
    except UnicodeEncodeError as error:
        raise Refusal(
            "unencodable",
            f"the file is in {encoding}, which has no U+{ord(error.object[error.start]):04X}. "
            "Use another character.",
        ) from None


def trim_partial_characters(data: bytes) -> bytes:
    """Remove the part of a character from either end of a piece that was cut out of UTF-8."""
    start = 0
    for index, byte in enumerate(data[:4]):
        if not 0x80 <= byte < 0xC0:  # Those only continue a character.
            start = index
            break
    _, end = codecs.utf_8_decode(data, "replace", False)
    return data[start:end]


def detect_wide_encoding(data: bytes) -> str | None:
    """Return a name for the encoding if the data looks like UTF-16 or UTF-32, or else None."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    # In ASCII text, every other byte of UTF-16 is NUL.
    even = data[0:64:2]
    odd = data[1:64:2]
    is_big_endian = not any(even) and all(odd)
    is_little_endian = not any(odd) and all(even)
    if len(odd) > 3 and (is_big_endian or is_little_endian):
        return "UTF-16 without a BOM"
    return None
