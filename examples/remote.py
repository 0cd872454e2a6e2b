"""The file tools on another Linux machine, through any program that runs a shell command there.

    box = Toolbox("/srv/app", env=Environment(RemoteFileSystem(["ssh", "build-host"])))

It is kept short to be read. Each operation is one command, so let ssh share a connection (ControlMaster).
Unlike the local one, it fetches a file whole, splits hard links, and locks only against other threads.
"""

import errno
import hashlib
import io
import os
import shlex
import subprocess
from typing import BinaryIO

from steadyhand.fs import Conflict, FileSystem, NotRegularFile, Stat

KINDS = {"-": "file", "d": "directory", "l": "link"}  # By the first letter of a mode such as `-rw-r--r--`.
ERRORS = {os.strerror(number): number for number in errno.errorcode}  # By the message that a command prints.
CONFLICT = 99  # The exit code by which the scripts below say that someone else has changed the path.

# Arguments: the path, the digest it must have (empty: it must be absent), the mode, the digest of the input.
REPLACE = """
draft=$(mktemp -p "$(dirname "$1")" .steadyhand-XXXXXX) || exit
trap 'rm -f "$draft"' EXIT
cat > "$draft" && [ "$(sha256sum < "$draft")" = "$4  -" ] && chmod "$3" "$draft" && sync "$draft" || exit
if [ -z "$2" ]; then ln "$draft" "$1" || exit 99
else [ "$(sha256sum < "$1")" = "$2  -" ] || exit 99; mv -f "$draft" "$1"; fi
"""


class RemoteFileSystem(FileSystem):
    """Files reached through `prefix`, a command that runs its last argument in a shell.

    `FileSystem` says what each method must do.
    """

    def __init__(self, prefix: list[str]) -> None:
        self._prefix = prefix

    def lstat(self, path: str) -> Stat | None:
        try:
            output = self._run('stat -c "%A %s %a %.9Y" "$1"', path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        permissions, size, mode, modified = output.decode().split()
        nanoseconds = int(modified.replace(".", ""))
        return Stat(KINDS.get(permissions[0], "other"), int(size), int(mode, 8), nanoseconds)

    def readlink(self, path: str) -> str:
        return os.fsdecode(self._run('readlink -nv "$1"', path))

    def listdir(self, path: str) -> list[str]:
        names = self._run('find "$1/" -mindepth 1 -maxdepth 1 -printf "%f\\0"', path)
        return sorted(os.fsdecode(names).split("\0")[:-1])

    def open(self, path: str) -> BinaryIO:
        stat = self.lstat(self.resolve(path))
        if stat and stat.kind == "other":
            raise NotRegularFile(path)
        return io.BytesIO(self._run('cat "$1"', path))

    def replace(self, path: str, data: bytes, expected: bytes | None, mode: int | None = None) -> None:
        path = self.resolve(path)
        stat = self._require_writable(path)
        if stat:
            mode = stat.mode
        elif not mode:
            mode = 0o644
        self._run(REPLACE, path, _digest(expected), f"{mode:o}", _digest(data), data=data)

    def remove(self, path: str) -> None:
        stat = self._require_writable(path)
        self._run('rmdir "$1"' if stat and stat.kind == "directory" else 'rm "$1"', path)

    def mkdir(self, path: str) -> None:
        self._run('mkdir "$1"', path)

    def symlink(self, path: str, target: str) -> None:
        self._run('ln -sT -- "$2" "$1"', path, target)

    def rename(self, source: str, destination: str) -> None:
        if self.lstat(destination):
            raise FileExistsError(errno.EEXIST, "File exists", destination)
        # With -n, some versions of mv report no failure when the name has been taken since.
        self._run('mv -nT "$1" "$2" || exit; [ ! -e "$1" ] && [ ! -L "$1" ] || exit 99', source, destination)

    def chmod(self, folder: str, mode: int) -> None:
        self._run('chmod "$2" "$1"', folder, f"{mode:o}")

    def home(self) -> str:
        return os.fsdecode(self._run('printf %s "$HOME"', "~"))

    def _require_writable(self, path: str) -> Stat | None:
        """Refuse a read-only file, as a rename over it or `rm` would not. Return the path's status."""
        stat = self.lstat(path)
        if stat and stat.kind == "file" and not stat.mode & 0o222:
            raise PermissionError(errno.EACCES, "File is read-only", path)
        return stat

    def _run(self, script: str, path: str, *arguments: str, data: bytes = b"") -> bytes:
        """Run a script with `path` as $1 and `data` as its input. Return its output, or raise its error."""
        command = shlex.join(["env", "LC_ALL=C", "sh", "-c", script, "sh", path, *arguments])
        done = subprocess.run([*self._prefix, command], input=data, capture_output=True, timeout=60)
        if done.returncode == CONFLICT:
            raise Conflict(path)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().rpartition(": ")[2]
            raise OSError(ERRORS.get(reason, errno.EIO), reason, path)
        return done.stdout


def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()
