"""The mutation path under real faults: contention, kills, full disks and other writers."""

import fcntl
import os
import signal
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from steadyhand import Hooks, Toolbox
from steadyhand.fs import LocalFileSystem, flock
from support.tools import run_python, start_python

BIG = b"first\n" + b"0123456789\n" * 820_000
# The process dies, for real, halfway through its Nth write of a whole file.
KILLED_MID_WRITE = """
writes, write = iter(range(1, 9)), os.write
def dying(descriptor, data):
    if next(writes) == int(sys.argv[1]):
        write(descriptor, data[: len(data) // 2 + 7])
        os.kill(os.getpid(), signal.SIGKILL)
    return write(descriptor, data)
os.write = dying
box.edit("f", "first", "the very first")
"""


def test_fifty_threads_lose_no_edit(file, tmp_path):
    file.write_text("END")
    with ThreadPoolExecutor(50) as pool:
        results = list(pool.map(lambda n: Toolbox(tmp_path).edit("f", "END", f"{n} END"), range(200)))
    assert {result.code for result in results} == {None}
    assert sorted(map(int, file.read_text().split()[:-1])) == list(range(200))


def race(program, folder, names):
    """Start a process for each name, and let them all go at once."""
    wait = "print(flush=True); sys.stdin.read()\n"
    processes = [start_python(wait + program, folder, name, stdin=-1) for name in names]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.close()
    outputs = []
    for process in processes:
        with process:
            outputs += process.stdout.read().splitlines()
    return outputs


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_five_processes_lose_no_edit_and_leave_no_lock_file(file, tmp_path, link):
    file.write_text("END")
    link(file, tmp_path / "g")
    program = "for n in range(40): print(box.edit(sys.argv[1], 'END', f'{os.getpid()}-{n} END').code)"
    assert race(program, tmp_path, "fgfgf") == ["None"] * 200
    assert len(set(file.read_text().split())) == 201
    assert sorted(os.listdir(tmp_path)) == ["f", "g"]


@pytest.mark.parametrize("toolbox", ["box", "Toolbox()"])
def test_a_process_forked_during_an_edit_does_not_wait_for_a_thread_that_it_lacks(file, tmp_path, toolbox):
    file.write_text("END")
    program = f"""
import threading
inside, forked = threading.Event(), threading.Event()
def linger(_):
    inside.set()
    forked.wait()
box = Toolbox(hooks=Hooks(before_mutate=linger))
threading.Thread(target=box.edit, args=("f", "END", "parent END")).start()
inside.wait()
child = os.fork()
forked.set()
if child == 0:
    signal.alarm(10)
    os._exit({toolbox}.edit("f", "END", "child END").is_error)
print(os.wait()[1])
"""
    assert (run_python(program, tmp_path), file.read_text()) == ((0, "0"), "parent child END")


def test_of_processes_that_write_a_new_file_exactly_one_creates_it(tmp_path):
    outputs = race("for n in range(30): print(box.write(f'{n}/f', sys.argv[1]).text)", tmp_path, "abcd")
    verbs = [line.split()[0] for line in outputs]
    assert (verbs.count("[created"), verbs.count("[overwrote")) == (30, 90)


def test_a_file_that_appears_during_the_plan_is_planned_on_again(open_box, file):
    seen = []

    def intrude(change):
        seen.append(change.before)
        file.write_text("theirs")

    assert open_box(hooks=Hooks(before_mutate=intrude)).write("f", "mine").text.startswith("[overwrote")
    assert seen == [None, b"theirs"]


def test_locking_files_in_opposite_orders_does_not_deadlock(tmp_path):
    (tmp_path / "a").touch(), (tmp_path / "b").touch()
    os.link(tmp_path / "a", tmp_path / "c")
    program = """
from steadyhand.fs import LocalFileSystem
for _ in range(200):
    with LocalFileSystem().lock(map(os.path.abspath, sys.argv[1])): pass
print("done")
"""
    assert race(program, tmp_path, ["abc", "cba"]) == ["done", "done"]


def test_a_lock_that_is_never_released_ends_in_an_error(box, file, monkeypatch):
    monkeypatch.setattr(flock, "PATIENCE", 0.05)
    file.write_text("a")
    with file.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert box.edit("f", "a", "b").code == "timeout"


@pytest.mark.parametrize("linked", [False, True])
def test_a_writer_who_takes_no_lock_is_not_overwritten(open_box, file, tmp_path, linked):
    file.write_text("aa")
    if linked:
        os.link(file, tmp_path / "g")
    box = open_box(hooks=Hooks(before_mutate=lambda _: file.write_text("zz") and None))
    assert box.edit("f", "aa", "b").code == "conflict"
    assert file.read_text() == "zz"
    assert len(os.listdir(tmp_path)) == 1 + linked


def test_kill_9_during_a_9_mb_edit_leaves_the_file_whole_and_unlocked(box, file, tmp_path):
    file.write_bytes(BIG)
    assert run_python(KILLED_MID_WRITE, tmp_path, 1)[0] == -signal.SIGKILL
    assert file.read_bytes() == BIG
    assert os.listdir(tmp_path) == ["f"] or sys.platform != "linux"
    assert not box.edit("f", "first", "next").is_error


@pytest.mark.parametrize("linked", [False, True])
def test_a_file_size_limit_leaves_the_file_whole(file, tmp_path, linked):
    file.write_text("a" + "." * 999)
    if linked:
        os.link(file, tmp_path / "g")
    program = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
print(box.edit("f", "a", "b" * 9000).code, box.write("f", "b" * 9000).code, box.write("d/n", "b" * 9000).code)
"""
    assert run_python(program, tmp_path) == (0, "no_space no_space no_space")
    assert file.read_text() == "a" + "." * 999
    assert len(os.listdir(tmp_path)) == 1 + linked


def test_hard_links_stay_one_file(box, file, tmp_path, state):
    file.write_text("a long line")
    os.link(file, tmp_path / "g")
    box.edit("f", "a long", "one")
    assert (tmp_path / "g").read_text() == "one line" and file.samefile(tmp_path / "g")
    assert not [path for path in state.rglob("*") if path.is_file()]


def test_an_error_while_rewriting_a_hard_link_restores_it(box, file, tmp_path, monkeypatch):
    file.write_text("old")
    os.link(file, tmp_path / "g")
    errors, truncate = [OSError(5, "Input/output error")], os.ftruncate

    def failing_once(*given):
        if errors:
            raise errors.pop()
        truncate(*given)

    monkeypatch.setattr(os, "ftruncate", failing_once)
    assert box.write("f", "much longer").code == "io_error"
    assert file.read_text() == "old"


@pytest.mark.parametrize("mended_by_hand", [False, True])
def test_the_next_mutation_undoes_a_crash_in_a_hard_link_but_not_a_repair(
    box, file, tmp_path, mended_by_hand
):
    file.write_bytes(BIG)
    (tmp_path / "far").mkdir()
    os.link(file, tmp_path / "far/g")
    run_python(KILLED_MID_WRITE, tmp_path, 2)
    assert file.read_bytes().startswith(b"the very first") and file.stat().st_size == len(BIG)
    expected = BIG.replace(b"9", b"8") if mended_by_hand else BIG
    if mended_by_hand:
        file.write_bytes(expected)
    assert not box.edit("far/g", "first", "next").is_error
    assert file.read_bytes() == expected.replace(b"first", b"next")


def test_mode_and_owner_are_kept_and_a_new_file_follows_the_umask(box, file, tmp_path):
    file.write_text("a")
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), file.stat().st_gid)
    os.chown(file, *owner)
    file.chmod(0o4750)
    box.edit("f", "a", "b")
    after = file.stat()
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (0o4750, *owner)
    box.write("ours", ""), (tmp_path / "plain").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_dangling_link_gets_its_target_and_stays_a_link(box, file, tmp_path):
    file.symlink_to("new/target")
    assert box.write("f", "a").text.startswith("[created")
    box.edit("f", "a", "b")
    assert file.is_symlink() and (tmp_path / "new/target").read_text() == "b"


def test_a_read_only_file_is_refused_even_to_root(box, file):
    file.write_text("a")
    file.chmod(0o444)
    for result in (box.edit("f", "a", "b"), box.write("f", "b")):
        assert result.code == "permission_denied" and "read-only" in result.text
    assert file.read_text() == "a"


def test_a_failure_to_stat_fails_the_call(open_box, file, monkeypatch):
    def broken(self, path):
        raise OSError(5, "Input/output error")

    file.write_text("a")
    box = open_box(trash=True)
    monkeypatch.setattr(LocalFileSystem, "lstat", broken)
    assert (box.write("f", "b").code, file.read_text()) == ("io_error", "a")
