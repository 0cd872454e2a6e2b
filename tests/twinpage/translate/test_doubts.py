"""With the `meaning` rule on, a doubted answer gets one more try and is never lost."""

import pytest

from support.inference import ON, stand_in
from support.model_server import ModelServer, rewritten, status
from support.translating import EN, ZH, round_trip, sent, start

SOURCE = "缓存在运行期间不可以删除。"
RIGHT, WRONG = "The cache cannot be deleted during a run.", "The cache can be deleted during a run."


@pytest.fixture(autouse=True)
def model(monkeypatch):
    return stand_in(monkeypatch)


def saying(text):
    return rewritten(lambda _: text)


@pytest.mark.parametrize(
    ("second", "written"),
    [
        (saying(RIGHT), RIGHT),
        (saying("The cache may be deleted during a run."), WRONG),
        (saying(f"{RIGHT} <script>go()</script>"), WRONG),
        (status(400), WRONG),
    ],
)
def test_the_second_answer_stands_only_if_it_is_better(repo, second, written):
    start(repo, f"{SOURCE}\n", None, extra=ON.replace("warning", "error"))
    with ModelServer(str, [saying(WRONG)], then=second) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, len(server.requests)) == (0, 2)
    assert "contradicts" in server.requests[1].segments[0]["problems"][0]
    assert repo.read(EN).endswith(f"{written}\n")
    assert ("meaning: " in run.err) == (written == WRONG)


def test_an_imported_answer_is_written_with_its_doubt_and_force_asks_again(repo):
    start(repo, f"{SOURCE}\n", None)
    run = round_trip(repo, "--meaning", answers={SOURCE: WRONG})
    assert run.code == 0 and f"{ZH}:1: meaning: " in run.err and WRONG in repo.read(EN)
    assert (sent(repo, "--force"), sent(repo, "--force", "--meaning")) == ([], [SOURCE])


def test_a_waived_doubt_is_recorded(repo):
    start(repo, f"{SOURCE}\n", None, extra=ON)
    assert round_trip(repo, "--waive", "meaning", answers={SOURCE: WRONG}).err == ""
    assert repo.findings() == []
