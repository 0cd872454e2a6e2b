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


def serve() -> None:
    alarm = getattr(signal, "alarm", lambda _: 0)  # Ends a runaway match even if the host has been killed.
    while size := sys.stdin.buffer.read(8):
        source, flags, blocks, most, seconds = marshal.loads(sys.stdin.buffer.read(int.from_bytes(size)))
        alarm(seconds)
        pattern = re.compile(source, flags)
        answer = marshal.dumps([matching_lines(pattern, block, most) for block in blocks])
        alarm(0)
        sys.stdout.buffer.write(len(answer).to_bytes(8) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
