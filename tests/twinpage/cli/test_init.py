from support.pages import RECORD, pair_files, start


def test_init_counts_the_findings_of_an_untidy_repository_and_points_to_base(repo):
    repo.commit("docs: add", pair_files() | {f"docs/research/zh-CN/{n}.md": "# 标题\n" for n in range(40)})
    run = repo.twinpage("init")
    assert run.code == 0
    assert "docs/*/zh-CN/**/*.md -> docs/*/en/**/*.md  (generated, 41 pairs)" in run.out
    assert ["missing", "40", "errors"] in [line.split() for line in run.out.splitlines()]
    assert "--base main" in run.out and len(run.out.splitlines()) < 15


def test_init_again_writes_nothing(repo):
    before = start(repo).files()
    assert "Nothing to write." in repo.twinpage("init").out
    assert repo.files() == before


def test_a_dry_run_shows_the_diff_and_writes_nothing(repo):
    before = start(repo, recorded=False).files()
    assert RECORD in repo.twinpage("init", "--dry-run").out
    assert repo.files() == before


def test_a_repository_with_no_pages_yet_gets_a_site_with_a_recorded_home_page(repo):
    repo.commit("chore: begin")
    assert repo.twinpage("init", "--site").code == 0
    [pair] = repo.project().pairs
    assert (repo.root / f".twinpage/{pair.target}.sync").exists() and (repo.root / "mkdocs.yml").exists()
    assert repo.findings() == []
