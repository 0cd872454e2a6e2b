"""The `command` engine: a program of the user's that reads a packet and prints it filled."""

import asyncio
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from twinpage.engines.protocol import EngineError, Remedy, Reply, Request
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import quote, redact
from twinpage.runtime.processes import kill_group

_MEGABYTE = 2**20
_MOST_OUTPUT = 16 * _MEGABYTE
_STDOUT = 1
_STDERR = 2
_GRACE_PERIOD = 2.0
"""Seconds to go on reading once the program has exited, if something that it started holds its pipes."""


@dataclass(frozen=True, slots=True)
class CommandEngine:
    """A program that is run once for each request, with no shell and in a process group of its own."""

    arguments: tuple[str, ...]
    directory: Path
    secrets: frozenset[str] = field(repr=False)

    async def ask(self, request: Request) -> Reply:
        """Run the program on the request's packet, and return what it prints."""
        status, output, errors = await self._run(request.packet().encode())
        name = quote(self.arguments[0], self.secrets)
        if status != 0:
            ending = f"exited with status {status}" if status > 0 else f"was ended by signal {-status}"
            reason = f"{name} {ending}"
            error_lines = redact(errors.decode(errors="replace"), self.secrets).strip().splitlines()
            if error_lines:
                reason += f": {quote(error_lines[-1], self.secrets)}"
            raise EngineError(reason, Remedy.NONE)
        try:
            return Reply(output.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise EngineError(f"{name} printed text that is not UTF-8", Remedy.NONE) from None

    async def _run(self, packet: bytes) -> tuple[int, bytes, bytes]:
        """Return the program's exit status, its output and its error output."""
        # From a file, the program may read its input late, in part or never, and nothing blocks.
        with tempfile.TemporaryFile() as stdin:
            stdin.write(packet)
            stdin.seek(0)
            try:
                transport, collector = await asyncio.get_running_loop().subprocess_exec(
                    _OutputCollector, *self.arguments, stdin=stdin, cwd=self.directory, start_new_session=True
                )
            except (OSError, ValueError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise TwinpageError(
                    f"cannot run {quote(self.arguments[0], self.secrets)}: {cause}",
                    "name a program on PATH, or give its path from the project's root; no shell is involved",
                ) from None
        try:
            await collector.finished.wait()
        finally:
            kill_group(transport.get_pid())  # or it would go on spending after a time-out
            await collector.exited.wait()
            transport.close()
        if collector.flooded:
            raise EngineError(f"the command printed more than {_MOST_OUTPUT // _MEGABYTE} MB", Remedy.NONE)
        status = transport.get_returncode() or 0
        return status, bytes(collector.printed[_STDOUT]), bytes(collector.printed[_STDERR])


class _OutputCollector(asyncio.SubprocessProtocol):
    """Collects what the program prints, up to the limit."""

    def __init__(self) -> None:
        self.printed = {_STDOUT: bytearray(), _STDERR: bytearray()}
        self.flooded = False
        self.exited = asyncio.Event()
        self.finished = asyncio.Event()
        """Set once there is nothing more to read: the pipes closed, time ran out, or the limit was passed."""

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self.printed[fd]) > _MOST_OUTPUT:
            self.flooded = True
            self.finished.set()
        else:
            self.printed[fd] += data

    def process_exited(self) -> None:
        self.exited.set()
        asyncio.get_running_loop().call_later(_GRACE_PERIOD, self.finished.set)

    def connection_lost(self, exc: Exception | None) -> None:
        self.finished.set()
