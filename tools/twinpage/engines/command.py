"""The `command` engine: a program of the user's that reads a packet and prints it filled."""

import asyncio
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from twinpage.engines.protocol import EngineError, Remedy, Reply, Request
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import quote, redact
from twinpage.runtime.processes import kill_group

MOST_OUTPUT = 16 * 2**20
_LAST_OUTPUT = 2.0
"""Seconds to go on reading once the program has exited, if something that it started holds its pipes."""


@dataclass(frozen=True, slots=True)
class CommandEngine:
    arguments: tuple[str, ...]
    directory: Path
    secrets: frozenset[str] = field(repr=False)

    async def ask(self, request: Request) -> Reply:
        status, output, errors = await self._run(request.packet().encode())
        name = quote(self.arguments[0], self.secrets)
        if status != 0:
            last_words = redact(errors.decode(errors="replace"), self.secrets).strip().splitlines()[-1:]
            ending = f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"
            reason = ": ".join([f"{name} {ending}", *(quote(line, self.secrets) for line in last_words)])
            raise EngineError(reason, Remedy.NONE)
        try:
            return Reply(output.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise EngineError(f"{name} printed text that is not UTF-8", Remedy.NONE) from None

    async def _run(self, packet: bytes) -> tuple[int, bytes, bytes]:
        # From a file, the program may read its input late, in part or never, and nothing blocks.
        with tempfile.TemporaryFile() as stdin:
            stdin.write(packet)
            stdin.seek(0)
            try:
                transport, run = await asyncio.get_running_loop().subprocess_exec(
                    _OutputCollector, *self.arguments, stdin=stdin, cwd=self.directory, start_new_session=True
                )
            except (OSError, ValueError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise TwinpageError(
                    f"cannot run {quote(self.arguments[0], self.secrets)}: {cause}",
                    "name a program on PATH, or give its path from the project's root; no shell is involved",
                ) from None
        try:
            await run.over.wait()
        finally:
            kill_group(transport.get_pid())  # or it would go on spending after a time-out
            await run.exited.wait()
            transport.close()
        if run.flooded:
            raise EngineError(f"the command printed more than {MOST_OUTPUT >> 20} MB", Remedy.NONE)
        return transport.get_returncode() or 0, bytes(run.printed[1]), bytes(run.printed[2])


class _OutputCollector(asyncio.SubprocessProtocol):
    """Collects what the program prints, up to the limit."""

    def __init__(self) -> None:
        self.printed = {1: bytearray(), 2: bytearray()}
        self.flooded = False
        self.exited = asyncio.Event()
        self.over = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self.printed[fd]) > MOST_OUTPUT:
            self.flooded = True
            self.over.set()
        else:
            self.printed[fd] += data

    def process_exited(self) -> None:
        self.exited.set()
        asyncio.get_running_loop().call_later(_LAST_OUTPUT, self.over.set)

    def connection_lost(self, exc: Exception | None) -> None:
        self.over.set()
