"""The program that `Matcher` runs. It imports nothing of steadyhand, so that it starts at once."""

import marshal
import re
import signal
import sys
from collections.abc import Iterator


def find_matching_lines(pattern: re.Pattern[str], block: bytes, max_hits: int) -> list[tuple[int, int, str]]:
    """Return the index, the column of the match and the text of the first `max_hits` lines that match."""
    lines = block.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
    hits: list[tuple[int, int, str]] = []
    index = -1
    # `filter` and `map` pass over the lines that do not match without running any Python code.
    for match in filter(None, map(pattern.search, lines if block else [])):
        index = lines.index(match.string, index + 1)
        hits.append((index, match.start(), match.string))
        if len(hits) == max_hits:
            break
    return hits


def substitute(pattern: re.Pattern[str], block: bytes, template: str) -> tuple[bytes, int]:
    """Return the text with every match replaced, and the number of replacements. With none, it is empty.

    A file may mix LF and CRLF, and each line must keep its own. So the pattern runs on a copy that has only
    LF, while a list of the real endings is edited in step with it. At the end the two are joined again.
    """
    stored = block.decode(errors="surrogateescape")
    text = stored.replace("\r\n", "\n")
    old_endings = re.findall(r"\r?\n", stored)
    pieces = []
    new_endings = []
    offset = 0  # How much of `text` has been dealt with.
    line = 0  # The index of the line at that offset.
    count = 0
    for match, replacement in _find_replacements(pattern, text, template):
        first_line = line + text.count("\n", offset, match.start())
        last_line = first_line + match[0].count("\n")
        pieces += [text[offset : match.start()], replacement]
        new_endings += old_endings[line:first_line]
        new_endings += _choose_endings(old_endings, first_line, last_line, replacement.count("\n"))
        offset = match.end()
        line = last_line
        count += 1
    if not count:
        return b"", 0
    pieces.append(text[offset:])
    new_endings += old_endings[line:]
    return _put_back_endings("".join(pieces), new_endings).encode(errors="surrogateescape"), count


def _find_replacements(
    pattern: re.Pattern[str], text: str, template: str
) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each match that the template would change, with its new text."""
    for match in pattern.finditer(text):
        replacement = match.expand(template) if "\\" in template else template
        # `^` and `$` also match after the final newline, where there is no line.
        is_after_last_line = match.start() == len(text) and text.endswith("\n")
        if replacement != match[0] and not is_after_last_line:
            yield match, replacement


def _choose_endings(endings: list[str], first_line: int, last_line: int, count: int) -> list[str]:
    """Return `count` endings for the text that replaces a match on these lines.

    The endings inside the match are used first. Any more are like that of the line in which it ends.
    """
    usual_ending = endings[min(last_line, len(endings) - 1)] if endings else "\n"
    return (endings[first_line:last_line] + [usual_ending] * count)[:count]


def _put_back_endings(text: str, endings: list[str]) -> str:
    """Replace each LF of the text with the next of these endings."""
    return "".join(map(str.__add__, text.split("\n"), [*endings, ""]))


def serve() -> None:
    """Answer each request on standard input, until that is closed."""
    alarm = getattr(signal, "alarm", lambda _: 0)  # Ends a runaway match even if the host has been killed.
    while size := sys.stdin.buffer.read(8):
        request = sys.stdin.buffer.read(int.from_bytes(size))
        job, source, flags, blocks, argument, seconds = marshal.loads(request)
        alarm(seconds)
        pattern = re.compile(source, flags)
        work = find_matching_lines if job == "match" else substitute
        answer = marshal.dumps([work(pattern, block, argument) for block in blocks])
        alarm(0)
        sys.stdout.buffer.write(len(answer).to_bytes(8) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
