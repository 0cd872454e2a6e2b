from support.pages import CHINESE, ENGLISH, SOURCE, change_source, start


def test_diff_shows_the_old_and_new_source_beside_the_translation(repo):
    change_source(start(repo))
    repo.commit()
    lines = [line.strip() for line in repo.twinpage("diff", SOURCE).out.splitlines()]
    assert lines[2:4] == [f"- {CHINESE[1]}", "+ 缓存保存在磁盘上，重启之后仍然有效。"]
    assert lines[-1] == ENGLISH[1]


def test_diff_says_so_when_the_earlier_text_is_out_of_reach(repo, tmp_path):
    change_source(start(repo))
    repo.commit()
    assert "earlier text is not in" in repo.clone(tmp_path / "shallow", "--depth=1").twinpage("diff").out


def test_diff_of_a_pair_in_sync_says_that(repo):
    assert start(repo).twinpage("diff").out == "No source has changed since it was translated.\n"
