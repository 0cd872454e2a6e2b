"""The program that `Matcher` runs. It imports nothing of steadyhand, so that it starts at once."""

import marshal
import re
import signal
import sys


def matching_lines(pattern: re.Pattern[str], block: bytes, most: int) -> list[tuple[int, int, str]]:
    """For each of the first `most` lines that match: its index, the column of the match, and its text."""
    lines = block.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
    found: list[tuple[int, int, str]] = []
    index = -1
    for match in filter(None, map(pattern.search, lines if block else [])):
        index = lines.index(match.string, index + 1)
        found.append((index, match.start(), match.string))
        if len(found) == most:
            break
    return found


def substitute(pattern: re.Pattern[str], block: bytes, template: str) -> tuple[bytes, int]:
    """The text with every match replaced, and how many that changed. The pattern sees each ending as LF."""
    stored = block.decode(errors="surrogateescape")
    text = stored.replace("\r\n", "\n")
    endings = re.findall(r"\r?\n", stored)
    pieces, new_endings = [], []
    done = line = count = 0
    for match in pattern.finditer(text):
        new = match.expand(template) if "\\" in template else template
        if new == match[0] or (match.start() == len(text) and text.endswith("\n")):  # No line begins there.
            continue
        first = line + text.count("\n", done, match.start())
        last = first + match[0].count("\n")
        # The new lines take the endings of those they replace, and then that of the line they are in.
        usual = endings[min(last, len(endings) - 1)] if endings else "\n"
        wanted = new.count("\n")
        new_endings += endings[line:first] + (endings[first:last] + [usual] * wanted)[:wanted]
        pieces += [text[done : match.start()], new]
        done, line, count = match.end(), last, count + 1
    if not count:
        return b"", 0
    lines = "".join([*pieces, text[done:]]).split("\n")
    whole = "".join(map(str.__add__, lines, [*new_endings, *endings[line:], ""]))
    return whole.encode(errors="surrogateescape"), count


def serve() -> None:
    alarm = getattr(signal, "alarm", lambda _: 0)  # Ends a runaway match even if the host has been killed.
    while size := sys.stdin.buffer.read(8):
        request = sys.stdin.buffer.read(int.from_bytes(size))
        job, source, flags, blocks, argument, seconds = marshal.loads(request)
        alarm(seconds)
        pattern = re.compile(source, flags)
        work = matching_lines if job == "match" else substitute
        answer = marshal.dumps([work(pattern, block, argument) for block in blocks])
        alarm(0)
        sys.stdout.buffer.write(len(answer).to_bytes(8) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
