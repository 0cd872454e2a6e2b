"""Detection on real projects."""

import tarfile

import pytest

from support.repo import Repo

pytestmark = pytest.mark.corpora


@pytest.mark.parametrize(
    ("archive", "source", "targets", "is_sure"),
    [
        ("nano-docs.bundle", "zh-CN", "en", True),
        ("rslib-docs.bundle", "en", "zh-CN", True),
        ("vitepress-docs.bundle", "en", "es fa ja ko pt ru zh-CN", True),
        ("opentelemetry.tar.gz", "en", "es fr ja zh-CN", True),
        ("fastapi.tar.gz", "en", "zh-CN", True),
        ("dolphinscheduler.tar.gz", "en", "zh-CN", False),
        ("ant-design.tar.gz", "zh-CN", "en", False),
        ("mmengine.tar.gz", "zh-CN", "en", False),
    ],
)
def test_a_corpus_gives_its_source_and_all_its_languages(corpora, repo, archive, source, targets, is_sure):
    if archive.endswith(".bundle"):
        repo.git("clone", "-q", str(corpora / archive), "clone")
        repo = Repo(repo.root / "clone")
    else:
        with tarfile.open(corpora / archive) as files:
            files.extractall(repo.root, filter="data")
    project = repo.project()
    assert {pair.source_language.code for pair in project.pairs} == {source}
    assert {pair.target_language.code for pair in project.pairs} == set(targets.split())
    assert (project.detection.doubt is None, project.detection.unchecked) == (is_sure, ())
