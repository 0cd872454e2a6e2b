"""The program that `Matcher` runs. It imports nothing of steadyhand, so that it starts at once."""

import marshal
import re
import signal
import sys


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
    """Return the text with every match replaced, and how many that changed.

    The pattern sees each line ending as LF. The endings are kept apart, and put back afterwards.
    """
    stored = block.decode(errors="surrogateescape")
    text = stored.replace("\r\n", "\n")
    endings = re.findall(r"\r?\n", stored)
    pieces = []
    new_endings = []
    done = 0  # The offset in `text` up to which `pieces` goes.
    line = 0  # The index of the line at that offset.
    count = 0
    for match in pattern.finditer(text):
        new = match.expand(template) if "\\" in template else template
        is_after_last_line = match.start() == len(text) and text.endswith("\n")
        if new == match[0] or is_after_last_line:
            continue
        first = line + text.count("\n", done, match.start())
        last = first + match[0].count("\n")
        # The new lines take the endings of those they replace, and then that of the line they are in.
        own_ending = endings[min(last, len(endings) - 1)] if endings else "\n"
        new_lines = new.count("\n")
        new_endings += endings[line:first]
        new_endings += (endings[first:last] + [own_ending] * new_lines)[:new_lines]
        pieces += [text[done : match.start()], new]
        done = match.end()
        line = last
        count += 1
    if not count:
        return b"", 0
    lines = "".join([*pieces, text[done:]]).split("\n")
    whole = "".join(map(str.__add__, lines, [*new_endings, *endings[line:], ""]))
    return whole.encode(errors="surrogateescape"), count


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
