"""What a translator is told besides the block: instructions, words to avoid, and the project's examples."""

import json

import twinpage
from support.model_server import ModelServer
from support.translating import (
    ANSWERS,
    EN,
    RECORD,
    TARGET,
    ZH,
    configuration,
    export,
    round_trip,
    sent,
    start,
)
from twinpage.markdown.parse import parser
from twinpage.sync.comparison import Comparer
from twinpage.translate.packet.contents import build_packet, format_packet
from twinpage.translate.plan.guidance import Guidance
from twinpage.translate.segment import Example, WorkSegment

ASKED = '[translate.instructions]\nen = "Spell as in Britain."\nja = "Be polite."\n'
AVOID = '[translate.avoid]\nen = ["deleted"]\n'
NEW = "旧的缓存可以删除。"


def examples(packet):
    return [each["translation"] for segment in packet["segments"] for each in segment.get("examples", ())]


def add_pages(repo, pages):
    """Commit and accept pairs, each given as its name, its Chinese and its English."""
    for name, chinese, english in pages:
        repo.write(f"docs/zh-CN/{name}.md", f"{chinese}\n")
        repo.write(f"docs/en/{name}.md", f"{english}\n")
    assert repo.twinpage("accept", "docs").code == 0
    repo.commit()


def test_every_request_has_the_instructions_and_an_avoided_word_is_refused_with_the_reason(repo):
    start(repo, target=None, extra=ASKED + AVOID)
    with ModelServer(ANSWERS) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, len(server.requests), repo.git("status", "--porcelain")) == (1, 3, "")
    for request in server.requests:
        told = request.body["messages"][0]["content"]
        assert "Spell as in Britain." in told and '["deleted"]' in told and "Be polite." not in told
    assert "“deleted”" in server.requests[1].segments[0]["problems"][0]


def test_after_a_word_is_listed_force_redoes_its_block_alone(repo):
    start(repo, extra=AVOID)
    assert sent(repo, "--force") == ["缓存可以删除。"]
    run = round_trip(repo, "--force", answers={"缓存可以删除。": "The cache may be removed."})
    assert (run.code, repo.read(EN), repo.findings()) == (0, TARGET.replace("deleted", "removed"), [])


def test_a_packet_in_two_languages_says_which_instructions_are_for_which(repo):
    layout = configuration().replace("/en/", "/{lang}/") + 'target-languages = ["en", "ja"]\n'
    repo.commit(files={"twinpage.toml": ASKED + layout, ZH: NEW})
    english, japanese = export(repo)["instructions"].splitlines()[-2:]
    assert "`en`" in english and english.endswith("Spell as in Britain.")
    assert "`ja`" in japanese and japanese.endswith("Be polite.")


def test_a_python_translator_gets_all_three(repo):
    start(repo, extra=ASKED + '[translate.avoid]\nen = ["simply"]\n').write("docs/zh-CN/new.md", NEW)
    given = []
    twinpage.translate(repo.root, translator=lambda all: given.extend(all) or ["Old caches may be deleted."])
    [segment] = given
    assert (segment.instructions, segment.avoid) == ("Spell as in Britain.", ("simply",))
    assert segment.examples == ({"source": "缓存可以删除。", "translation": "The cache may be deleted."},)


def test_an_accepted_correction_comes_before_nearer_blocks_that_translate_wrote(repo):
    answers = {f"旧的缓存可以删除 {n} 次。": f"The old cache may be deleted {n} times." for n in range(2, 9)}
    start(repo, "\n\n".join([*answers, "缓存可以删除。"]), target=None)
    assert round_trip(repo, answers=answers).code == 0
    repo.replace(EN, "The cache may be deleted.", "The store may be purged.")
    repo.twinpage("accept", ZH)
    repo.write("docs/zh-CN/new.md", NEW)
    first, *others = examples(export(repo))
    assert first == "The store may be purged." and len(others) == 2


def test_what_is_stale_sent_again_or_against_the_settings_is_no_example(repo):
    start(repo, mode="translated", extra=AVOID + '[glossary]\n"目录" = "folder"\n')
    add_pages(
        repo,
        [
            ("stale", "新的缓存可以删除。", "The new cache may be removed."),
            ("term", "缓存目录可以删除。", "The cache directory may be removed."),
            ("good", "缓存文件可以删除。", "The cache files may be removed."),
        ],
    )
    repo.replace("docs/zh-CN/stale.md", "新的", "过期的")
    repo.write("docs/zh-CN/new.md", NEW)
    assert examples(export(repo, "docs/zh-CN/new.md")) == ["The cache files may be removed."]
    assert examples(export(repo, "--all", "docs/zh-CN/good.md")) == []


def test_another_page_whose_record_cannot_be_read_does_not_stop_the_work(repo):
    start(repo).write(RECORD, "twinpage-sync 999\n")
    repo.write("docs/zh-CN/new.md", NEW)
    assert sent(repo, "docs/zh-CN/new.md") == [NEW]


def test_a_mirrored_pair_gives_examples_the_way_round_that_is_asked(repo):
    start(repo, mode="mirrored").write(EN, f"{TARGET}\nThe old cache may be deleted.\n")
    assert examples(export(repo))[0] == "缓存可以删除。"


def test_the_nearest_page_among_many_is_found_without_parsing_them(repo, monkeypatch):
    start(repo, mode="translated")
    pages = [(f"a{n}", f"第 {n} 个任务可以运行。", f"Job {n} may be run.") for n in range(14)]
    add_pages(repo, [*pages, ("z/far", "快照每天轮换。", "Snapshots are rotated every day.")])
    parsed, parse = [], parser.parse
    monkeypatch.setattr(parser, "parse", lambda *given: parsed.append(given[1]) or parse(*given))
    project = repo.project()
    [segment] = Guidance(project, Comparer(project)).add_to([WorkSegment("a", ZH, "快照可以轮换。")])
    assert segment.examples[0].translation == "Snapshots are rotated every day."
    assert len(parsed) == 10


def test_a_request_has_a_few_examples_of_a_bounded_size_and_each_once():
    def shown(length):
        shared = Example("共" * length, "s" * length, by_person=True, nearness=0.1)
        segments = []
        for n in range(25):
            own = Example(f"{n}".ljust(length, "例"), "e" * length, by_person=False, nearness=n / 25)
            segments.append(WorkSegment(str(n), ZH, NEW, examples=(shared, own)))
        return "".join(each[0] for each in examples(json.loads(format_packet(build_packet(segments)))))

    assert (shown(10), shown(400)) == ("seeee", "se")
