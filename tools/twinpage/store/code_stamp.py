"""Tell one installation of twinpage from another, so that no cache outlives the code that filled it."""

import hashlib
import importlib.util
import os


def code_stamp() -> str:
    """A digest of the installed code. A version number would miss an install from git or by path."""
    walk = os.walk(os.path.dirname(os.path.dirname(__file__)))
    files = [f"{folder}/{name}" for folder, _, names in walk for name in names if name.endswith(".py")]
    parser = importlib.util.find_spec("pyromark")
    files += [parser.origin] if parser and parser.origin else []
    times = [(file, os.stat(file).st_mtime_ns) for file in sorted(files)]
    return hashlib.sha1(ascii(times).encode()).hexdigest()
