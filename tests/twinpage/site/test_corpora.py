"""Pages that were written for Sphinx, MkDocs and VitePress."""

import subprocess
import tarfile

import pytest

from support.site import raw_syntax, render
from twinpage.project.tree import WorkTree

pytestmark = pytest.mark.corpora


@pytest.mark.parametrize("name", ["mmengine", "fastapi", "vitepress"])
def test_no_prose_shows_the_syntax_of_a_box_or_a_formula(corpora, tmp_path, name):
    if name == "vitepress":
        subprocess.run(["git", "clone", "-q", corpora / "vitepress-docs.bundle", tmp_path], check=True)
    else:
        with tarfile.open(corpora / f"{name}.tar.gz") as archive:
            archive.extractall(tmp_path, filter="data")
    tree = WorkTree(tmp_path, None)
    texts = {path: tree.read(path).decode() for path in tree.paths if path.endswith(".md")}
    pages = {path: text for path, text in texts.items() if raw_syntax(text.replace("<", ""))}
    assert len(pages) > 40
    left = {path: raw_syntax(render(text, path=path, tree=tree)) for path, text in pages.items()}
    assert {path: found for path, found in left.items() if found} == {}
