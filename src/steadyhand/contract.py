"""Tests that any back end must pass. Subclass them in a pytest module; nothing here imports pytest.

Provide two fixtures: `env`, the Environment under test, and `folder`, the real path of an empty folder in it.
"""

import errno
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from steadyhand.environment import Environment
from steadyhand.fs import Conflict, FileSystem
from steadyhand.shell import Command, Job
from steadyhand.tools.toolbox import Toolbox

__all__ = ["FileSystemContract", "ShellContract"]


class FileSystemContract:
    """The tests of a `FileSystem`, which is `env.fs`."""

    def test_a_file_holds_the_bytes_it_was_given(self, env: Environment, folder: str) -> None:
        path = f"{folder}/名 -x"
        data = bytes(range(256))
        env.fs.replace(path, data, None)
        stat = env.fs.lstat(path)
        assert stat and (stat.kind, stat.size) == ("file", 256)
        assert env.fs.listdir(folder) == ["名 -x"]
        with env.fs.open(path) as stream:
            assert stream.readline(100) == data[:11]
            assert stream.seek(-6, 2) == 250
            assert stream.read() == data[250:]

    def test_a_replacement_needs_the_expected_bytes(self, env: Environment, folder: str) -> None:
        path = f"{folder}/a"
        with _raises(Conflict):
            env.fs.replace(path, b"new", b"")
        env.fs.replace(path, b"old", None)
        for wrong in (None, b"", b"ol", b"olds", b"odd"):
            with _raises(Conflict):
                env.fs.replace(path, b"new", wrong)
        env.fs.replace(path, b"n", b"old")
        assert env.fs.read(path) == b"n"
        assert env.fs.listdir(folder) == ["a"]

    def test_a_replacement_keeps_the_mode(self, env: Environment, folder: str) -> None:
        env.fs.replace(f"{folder}/a", b"old", None, 0o751)
        env.fs.replace(f"{folder}/a", b"new", b"old")
        stat = env.fs.lstat(f"{folder}/a")
        assert stat and stat.mode == 0o751

    def test_a_read_only_file_is_left_alone(self, env: Environment, folder: str) -> None:
        env.fs.replace(f"{folder}/a", b"old", None, 0o444)
        with _raises(PermissionError):
            env.fs.replace(f"{folder}/a", b"new", b"old")
        with _raises(PermissionError):
            env.fs.remove(f"{folder}/a")
        assert env.fs.read(f"{folder}/a") == b"old"

    def test_what_is_absent_is_not_found(self, env: Environment, folder: str) -> None:
        assert env.fs.lstat(f"{folder}/a") is None
        for operation in (env.fs.read, env.fs.remove, env.fs.listdir, env.fs.readlink):
            with _raises(FileNotFoundError):
                operation(f"{folder}/a")
        with _raises(FileNotFoundError):
            env.fs.replace(f"{folder}/a/b", b"", None)

    def test_folders_are_made_listed_and_removed_when_empty(self, env: Environment, folder: str) -> None:
        assert env.fs.makedirs(f"{folder}/b/c") == [f"{folder}/b", f"{folder}/b/c"]
        env.fs.mkdir(f"{folder}/a")
        assert env.fs.listdir(folder) == ["a", "b"]
        with _raises(FileExistsError):
            env.fs.mkdir(f"{folder}/a")
        with _raises(IsADirectoryError):
            env.fs.read(f"{folder}/a")
        with _raises(OSError):
            env.fs.remove(f"{folder}/b")
        env.fs.remove(f"{folder}/a")
        assert env.fs.listdir(folder) == ["b"]

    def test_writing_through_a_link_keeps_the_link(self, env: Environment, folder: str) -> None:
        link = f"{folder}/link"
        env.fs.symlink(link, "target")
        env.fs.replace(link, b"one", None)
        env.fs.replace(link, b"two", b"one")
        assert env.fs.readlink(link) == "target"
        env.fs.remove(link)
        assert env.fs.listdir(folder) == ["target"]
        assert env.fs.read(f"{folder}/target") == b"two"

    def test_links_are_resolved_before_dots(self, env: Environment, folder: str) -> None:
        env.fs.makedirs(f"{folder}/a/b")
        env.fs.symlink(f"{folder}/link", f"{folder}/a/b")
        assert env.fs.resolve(f"{folder}/link/.././new") == f"{folder}/a/new"
        assert env.fs.resolve(f"{folder}/link", follow=False) == f"{folder}/link"

    def test_a_loop_of_links_is_refused(self, env: Environment, folder: str) -> None:
        env.fs.symlink(f"{folder}/a", "b")
        env.fs.symlink(f"{folder}/b", "a")
        with _raises(OSError, errno.ELOOP):
            env.fs.read(f"{folder}/a")

    def test_a_rename_takes_any_entry_and_replaces_none(self, env: Environment, folder: str) -> None:
        _create_files(env.fs, folder, {"d/a": b"1", "b": b"2"}, 0o444)
        env.fs.chmod(f"{folder}/d", 0o710)
        with _raises(FileExistsError):
            env.fs.rename(f"{folder}/d/a", f"{folder}/b")
        env.fs.rename(f"{folder}/b", f"{folder}/d/b")
        env.fs.rename(f"{folder}/d", f"{folder}/e")
        stat = env.fs.lstat(f"{folder}/e")
        assert stat and stat.mode == 0o710 and env.fs.listdir(folder) == ["e"]
        assert [env.fs.read(f"{folder}/e/{name}") for name in env.fs.listdir(f"{folder}/e")] == [b"1", b"2"]

    def test_concurrent_edits_all_land(self, env: Environment, folder: str) -> None:
        def append(number: int) -> str | None:
            with Toolbox(folder, env=env) as box:
                return box.edit("new/a", "END", f"{number}\nEND").code

        with Toolbox(folder, env=env) as box, ThreadPoolExecutor(8) as pool:
            assert not box.write("new/a", "END").is_error
            assert set(pool.map(append, range(12))) == {None}
        assert sorted(map(int, env.fs.read(f"{folder}/new/a").split()[:-1])) == list(range(12))

    def test_glob_and_grep_skip_what_is_ignored_binary_or_outside(
        self, env: Environment, folder: str
    ) -> None:
        files = {
            "top/.gitignore": b"*.log\n",
            "top/d/a": b"-\nx\n",
            "top/b": b"x\0",
            "top/c.log": b"x",
            "out": b"x",
        }
        _create_files(env.fs, folder, files)
        env.fs.symlink(f"{folder}/top/link", folder)
        with Toolbox(root=f"{folder}/top", env=env) as box:
            assert box.glob("**/*").paths == (".gitignore", "b", "d/a")
            assert box.grep("x", context=1).text == "d/a-1--\nd/a:2:x\n[skipped 1 binary file]"

    def test_a_move_keeps_bytes_modes_and_links_and_never_overwrites(
        self, env: Environment, folder: str
    ) -> None:
        _create_files(env.fs, folder, {"d/e/a": b"\xff", "taken": b""}, 0o751)
        env.fs.symlink(f"{folder}/d/link", "e")
        with Toolbox(root=folder, env=env) as box:
            assert (box.move("d/e/a", "taken").code, box.move("d", "n/m").code) == ("exists", None)
        stat = env.fs.lstat(f"{folder}/n/m/e/a")
        assert stat and stat.mode == 0o751 and env.fs.read(f"{folder}/n/m/link/a") == b"\xff"
        assert env.fs.listdir(folder) == ["n", "taken"]

    def test_a_patch_changes_all_its_files_or_none(self, env: Environment, folder: str) -> None:
        _create_files(env.fs, folder, {"a": b"1\r\n", "b": b"2\n"})
        patch = "*** Begin Patch\n*** Update File: a\n-1\n+3\n*** Delete File: {}\n*** End Patch"
        with Toolbox(root=folder, env=env, trash=False) as box:
            assert box.apply_patch(patch.format("missing")).code == "not_found"
            assert env.fs.read(f"{folder}/a") == b"1\r\n"
            assert box.apply_patch(patch.format("b")).code is None
        assert (env.fs.listdir(folder), env.fs.read(f"{folder}/a")) == (["a"], b"3\r\n")

    def test_undo_takes_back_what_was_deleted_and_created(self, env: Environment, folder: str) -> None:
        _create_files(env.fs, folder, {"d/a": b"old"}, 0o751)
        with Toolbox(root=folder, env=env, trash=False) as box:
            mark = box.checkpoint()
            assert (box.delete("d").code, box.write("n/b", "new").code) == (None, None)
            assert (env.fs.listdir(folder), box.changes(mark).paths) == (["n"], ("d/a", "n/b"))
            assert box.undo(mark).code is None
        stat = env.fs.lstat(f"{folder}/d/a")
        assert stat and stat.mode == 0o751 and env.fs.read(f"{folder}/d/a") == b"old"
        assert env.fs.listdir(folder) == ["d"]


class ShellContract:
    """The tests of a `Shell`, which is `env.shell`. Its logs are read through `env.fs`."""

    def test_the_streams_and_exit_code_are_kept_apart(self, env: Environment, folder: str) -> None:
        with _start_job(env, Command('cat; pwd -P; echo "$A" >&2; exit 3', folder, {"A": "it's $a"})) as job:
            assert job.wait(30) == 3
            assert env.fs.read(job.stdout) == f"{folder}\n".encode()
            assert job.stderr and env.fs.read(job.stderr) == b"it's $a\n"

    def test_the_streams_can_be_merged(self, env: Environment, folder: str) -> None:
        with _start_job(env, Command("echo 1; echo 2 >&2; echo 3", folder, merge_stderr=True)) as job:
            job.wait(30)
            assert (env.fs.read(job.stdout), job.stderr) == (b"1\n2\n3\n", None)

    def test_a_signal_ends_the_whole_command(self, env: Environment, folder: str) -> None:
        for name, code in (("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", 137)):
            with _start_job(env, Command("sh -c 'echo up; exec sleep 60'; echo next", folder)) as job:
                _wait_until_written(env.fs, job.stdout, b"up\n")
                assert job.wait(0) is None
                job.signal(name)
                assert job.wait(30) == code
                assert env.fs.read(job.stdout) == b"up\n"

    def test_a_child_outlives_the_shell_until_the_job_is_closed(self, env: Environment, folder: str) -> None:
        with _start_job(env, Command("(sleep 0.1; echo late; sleep 60) &", folder)) as job:
            assert job.wait(30) == 0
            _wait_until_written(env.fs, job.stdout, b"late\n")
            assert job.is_alive()
            job.close()
            assert env.fs.lstat(job.stdout) is None
            _wait_until(lambda: not job.is_alive())

    def test_a_long_log_keeps_its_head_and_tail(self, env: Environment, folder: str) -> None:
        command = Command("echo first; yes | head -n 2000000; echo last", folder, log_bytes=65536)
        with _start_job(env, command) as job:
            job.wait(30)
            log = env.fs.read(job.stdout)
            assert len(log) <= 65536 and log.startswith(b"first\n") and log.endswith(b"last\n")
            assert len(log) + job.dropped(job.stdout) == 4_000_011

    def test_opening_a_stream_by_name_loses_nothing(self, env: Environment, folder: str) -> None:
        text = "echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; echo 5 | tee /dev/stderr"
        with _start_job(env, Command(text, folder)) as job:
            job.wait(30)
            assert env.fs.read(job.stdout) == b"1\n3\n5\n"
            assert job.stderr and env.fs.read(job.stderr) == b"2\n4\n5\n"

    def test_input_is_sent_and_a_variable_is_unset(self, env: Environment, folder: str) -> None:
        command = Command('cat; echo "${HOME-unset}"', folder, unset=frozenset({"HOME"}), stdin=True)
        with _start_job(env, command) as job:
            job.send(b"sent\n")
            job.send(b"")
            assert (job.wait(30), env.fs.read(job.stdout)) == (0, b"sent\nunset\n")


def _create_files(fs: FileSystem, folder: str, files: dict[str, bytes], mode: int | None = None) -> None:
    for name, data in files.items():
        fs.makedirs(fs.paths.dirname(f"{folder}/{name}"))
        fs.replace(f"{folder}/{name}", data, None, mode)


def _start_job(env: Environment, command: Command) -> closing[Job]:
    assert env.shell, "this Environment has no shell"
    return closing(env.shell.start(command))


def _wait_until_written(fs: FileSystem, path: str, data: bytes) -> None:
    _wait_until(lambda: fs.read(path) == data)


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "waited 30 seconds in vain"
        time.sleep(0.01)


@contextmanager
def _raises(kind: type[OSError], number: int | None = None) -> Iterator[None]:
    try:
        yield
    except kind as error:
        assert number in (None, error.errno), f"expected errno {number}, got {error!r}"
    else:
        raise AssertionError(f"expected {kind.__name__}")
