"""Debt is translated when it is asked for, and stays in the record when it is not."""

import pytest

from support.translating import ANSWERS, BANNER, EN, SOURCE, TARGET, ZH, bring_back, export, round_trip, sent

PLAIN = TARGET.replace(f"{BANNER}\n\n", "")


@pytest.mark.parametrize(
    ("old", "new"),
    [("缓存可以删除。", "日志写入 `app.log`。"), ("- 运行", "- 解压\n- 运行"), ("- 下载\n", "")],
    ids=["changed", "added", "removed"],
)
def test_debt_outlasts_a_run_that_skips_it_and_is_paid_by_one_that_does_not(repo, old, new):
    repo.commit(files={ZH: SOURCE, EN: PLAIN})
    repo.commit(files={ZH: SOURCE.replace(old, new)})
    assert repo.twinpage("init").code == 0
    repo.commit()
    debt = [(finding["rule"], finding["severity"]) for finding in repo.findings()]
    assert debt == [("stale", "warning")]
    repo.replace(ZH, "30", "45")

    assert sent(repo, "--skip-debt") == ["超时为 45 秒。"]
    run = bring_back(repo, export(repo, "--skip-debt"), lambda segment: ANSWERS[segment["source"]])
    assert (run.code, repo.read(EN)) == (0, PLAIN.replace("30", "45"))
    assert [(finding["rule"], finding["severity"]) for finding in repo.findings()] == debt

    assert round_trip(repo).code == 0
    assert repo.findings() == []
