"""Tell one installation of twinpage from another, so that no cache outlives the code that filled it."""

import hashlib
import importlib.util
import os

_PACKAGE_FOLDER = os.path.dirname(os.path.dirname(__file__))


def code_stamp() -> str:
    """Return a digest of the installed code. A version number would miss an install from git or by path."""
    files = []
    for folder, _, names in os.walk(_PACKAGE_FOLDER):
        files += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    parser = importlib.util.find_spec("pyromark")
    if parser and parser.origin:
        files.append(parser.origin)
    times = [(file, os.stat(file).st_mtime_ns) for file in sorted(files)]
    return hashlib.sha1(ascii(times).encode()).hexdigest()
