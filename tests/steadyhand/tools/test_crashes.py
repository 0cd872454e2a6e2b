"""A change to several files that is killed part way is taken back whole."""

import os

import pytest

from support.tools import patch, run_python

FILES = {f"d{number % 2}/{number}": f"old\n{number}\n" for number in range(6)}
PATCH = patch(
    *(f"*** Update File: {name}\n-old\n+new" for name in ("d0/0", "d1/1")),
    "*** Delete File: d0/2",
    "*** Update File: d1/3\n*** Move to: moved/3\n-old\n+new",
    "*** Add File: d1/3\n+old\n+3",  # Just what it held before the move.
    "*** Add File: d0/2/deep/9\n+new",
)
# Forks once for each system call that changes the disk, and kills the child just before that call.
KILL_AT_EACH_STEP = """
import itertools, pathlib, tempfile
sys.path.insert(0, sys.argv[1])
from support.tools import plant, survey
from steadyhand.fs import atomic, journal, rename
atomic._NAMELESS *= sys.argv[2] == "nameless"
os.fsync = lambda descriptor: None  # A kill loses nothing that the kernel has.
FATAL = [(os, name) for name in "write link replace unlink mkdir rmdir chmod fchmod".split()]
FATAL += [(rename, "_rename_exclusively"), (journal, "_end")]

def killed_at(step, work):
    if (child := os.fork()) == 0:
        calls = itertools.count()
        for module, name in FATAL:
            def fatal(*given, real=getattr(module, name), **named):
                if next(calls) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(*given, **named)
            setattr(module, name, fatal)
        work()
        os._exit(0)
    return os.waitpid(child, 0)[1] != 0

def change():
    with Toolbox(root) as box:
        eval(CALL)

states = []
for step in itertools.count():
    root = pathlib.Path(str(step)).absolute()
    plant(root, FILES)
    (root / "d0/2").chmod(0o700)
    with tempfile.TemporaryDirectory(dir=OTHER) as other:
        old = survey(root), {}
        killed = killed_at(step, change)
        torn = (survey(root), survey(other)) != old
        killed_at(step % 7, Toolbox)  # The recovery may be killed too.
        Toolbox()
        states.append((torn, (survey(root), survey(other))))
    if not killed:
        break
new = states[-1][1]
print(new != old, all(state in (old, new) for _, state in states), sum(torn for torn, _ in states) > 3)
"""
SECOND_DISK = "/dev/shm" if os.path.isdir("/dev/shm") else None
needs_second_disk = pytest.mark.skipif(not SECOND_DISK, reason="there is no second disk")


@pytest.mark.parametrize(
    ("call", "drafts"),
    [
        (f"box.apply_patch({PATCH!r})", "nameless"),
        (f"box.apply_patch({PATCH!r})", "named"),
        ("box.replace('old', 'new', 'd0')", "nameless"),
        pytest.param("box.move('d1', other + '/n')", "nameless", marks=needs_second_disk),
    ],
    ids=["patch", "patch with named drafts", "replace", "move to another disk"],
)
def test_a_kill_at_each_step_leaves_all_old_or_all_new(tmp_path, request, state, call, drafts):
    program = f"FILES, CALL, OTHER = {FILES!r}, {call!r}, {SECOND_DISK!r}\n{KILL_AT_EACH_STEP}"
    assert run_python(program, tmp_path, request.config.rootpath / "tests", drafts) == (0, "True True True")
    assert not os.listdir(state / "steadyhand/journal")
