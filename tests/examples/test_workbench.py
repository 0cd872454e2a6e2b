"""The workbench in Chromium, against a scripted model. The tests share one server, and each starts a chat."""

import re
import shlex
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from steadyhand.fs import LocalFileSystem
from support.agent_model import BUGGY, FIX, Reply, example
from support.site import launched
from support.tools import is_running, pid_in, until

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"
SLEEP = ("", ("shell", {"command": "sleep 999"}))


@pytest.fixture(scope="module")
def bench(chromium, tmp_path_factory):
    expect.set_options(timeout=30_000)
    root = tmp_path_factory.mktemp("root").resolve()
    with example("workbench/server.py", "openai", [], root) as (server, model), launched(chromium) as browser:
        context = browser.new_context()
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto(server.stdout.readline().strip())
        yield SimpleNamespace(root=root, model=model, page=page, errors=errors)


@pytest.fixture
def page(bench):
    """Every test also shows that no script threw, and that no text became markup."""
    yield bench.page
    assert bench.page.locator("img").count() == 0 and bench.errors == []


@pytest.fixture
def send(bench, page):
    """Give a function that types a message and scripts the model's replies. Afterwards, start a new chat."""

    def send(text, *script):
        bench.model.script += script
        page.get_by_label("Message").fill(text)
        page.keyboard.press("Enter")

    yield send
    with page.expect_response(re.compile("/new")):
        page.get_by_role("button", name="New chat").click()
    expect(page.locator("#chat")).to_be_empty()
    for left in page.request.get(page.url.replace("/?", "/terminals?")).json():
        page.request.post(page.url.replace("/?", f"/terminals/remove?id={left['id']}&"))
    expect(page.locator(".terminal")).to_have_count(0)
    bench.model.script.clear()
    bench.model.requests.clear()


def expect_reply(page, text):
    expect(page.locator(".reply").last).to_have_text(text)
    expect(page.locator("#status")).to_have_text("ready")


def terminal(name, command):
    """Return a tool call that starts a background terminal."""
    return "shell", {"action": "terminal_create", "name": name, "command": command}


def wait_for_file(name):
    """Return a shell command that waits until the test has made this file."""
    return f"until [ -e {name} ]; do sleep 0.02; done"


def test_a_task_is_done_shown_as_text_and_replayed(bench, page, send):
    (bench.root / "answer.sh").write_text(f"{BUGGY}echo '{MARKUP}'\n")
    send(MARKUP, *FIX[:-1], Reply(MARKUP, reasoning=f"Why {MARKUP}"))
    expect_reply(page, MARKUP)
    expect(page.locator(".card.done")).to_have_count(3)
    expect(page.locator(".output").last).to_contain_text(f"42\n{MARKUP}")
    expect(page.locator("#file")).to_contain_text("6 * 7")
    page.get_by_text("Reasoning").click()
    expect(page.get_by_text(f"Why {MARKUP}")).to_be_visible()

    transcript = page.locator("#chat").text_content()
    page.reload()
    expect(page.locator("#chat")).to_have_text(transcript)


def test_messages_sent_during_a_turn_show_as_waiting_and_stop_does_not_start_them(bench, page, send):
    send("first", SLEEP, ("Third answered.",), ("Second answered.",))
    expect(page.locator(".card.running")).to_be_visible()
    send("second")
    send("never")
    expect(page.locator("#waiting .badge")).to_have_text(["waiting", "waiting"])
    page.locator("#stop").click()
    expect(page.locator(".card.cancelled")).to_be_visible()
    page.reload()
    expect(page.locator("#waiting .badge")).to_have_text(["not sent", "not sent"])
    expect(page.locator("#status")).to_have_text("ready")
    assert len(bench.model.requests) == 1

    send("third")
    expect_reply(page, "Third answered.")
    page.locator("#waiting li", has_text="never").get_by_text("Remove").click()
    expect(page.locator("#waiting .text")).to_have_text(["second"])
    page.get_by_text("Send now").click()
    expect_reply(page, "Second answered.")
    expect(page.locator(".prompt")).to_have_text(["first", "third", "second"])
    expect(page.locator("#waiting")).to_be_hidden()


def test_a_replay_joins_each_reply_and_measures_the_page_by_the_frame(page, send):
    steps = [Reply("word " * 200, [("read", {"path": "absent"})], pieces=20)] * 40
    send("talk", *steps, ("The end.",))
    expect_reply(page, "The end.")
    page.add_init_script("""{
        const { get } = Object.getOwnPropertyDescriptor(Element.prototype, "scrollHeight");
        window.measured = window.painted = 0;
        const counted = { get() { measured++; return get.call(this); } };
        Object.defineProperty(Element.prototype, "scrollHeight", counted);
        (function count() { painted++; requestAnimationFrame(count); })();
    }""")
    page.reload()
    expect_reply(page, "The end.")
    expect(page.locator(".reply").last).to_be_in_viewport()
    measured, frames = page.evaluate("[measured, painted]")
    assert 0 < measured <= 2 * frames
    assert page.locator(".reply").first.evaluate("reply => reply.childNodes.length") == 1


def test_a_command_that_fails_gets_a_red_card_that_shows_all_of_it(page, send):
    command = f"true {'x' * 3000} the-end\nexit 1"
    send("run", ("", ("shell", {"command": command})), ("It failed.",))
    expect(page.locator(".card.failed .badge")).to_have_text("exit code 1")
    assert page.locator(".card dd").inner_text() == command


def test_a_write_that_stop_came_too_late_for_shows_as_done(bench, page, send):
    file = bench.root / "late.txt"
    file.write_text("old")
    send("read", ("", ("read", {"path": "late.txt"})), ("Read.",))
    expect_reply(page, "Read.")
    calls = [("write", {"path": name, "content": "new"}) for name in ("late.txt", "never.txt")]
    with LocalFileSystem().lock([str(file)]):
        send("write", ("", *calls), ("I see.",))
        expect(page.locator(".card.running")).to_be_visible()
        for _ in range(2):
            with page.expect_response(re.compile("/cancel")):
                page.locator("#stop").click()
    expect(page.locator(".notice").first).to_have_text("Cancelled.")
    expect(page.locator(".card .badge")).to_have_text(["done", "done"])
    assert file.read_text() == "new" and not (bench.root / "never.txt").exists()
    send("well?")
    expect_reply(page, "I see.")
    told = [message["content"] for message in bench.model.requests[-1]["messages"][-3:-1]]
    assert "late.txt" in told[0] and "cancelled" not in told[0] and "cancelled" in told[1]


def test_the_preview_goes_to_the_change_and_pages_through_a_large_file(bench, page, send):
    (bench.root / "big.txt").write_text("".join(f"line {n} {'.' * 150}\n" for n in range(1, 5001)))
    edit = {"path": "big.txt", "old_text": "line 4000 ", "new_text": "changed "}
    send("edit", ("", ("edit", edit)), ("Edited.",))
    expect(page.locator(".marked")).to_contain_text("changed")
    expect(page.locator(".marked")).to_be_in_viewport()
    for shown in ("4400–4899", "4900–5000"):
        page.get_by_role("button", name="Later").click()
        expect(page.locator("#path")).to_have_text(f"big.txt · lines {shown}")
    expect(page.get_by_role("button", name="Later")).to_be_disabled()
    page.get_by_label("Go to line").fill("2500")
    page.keyboard.press("Enter")
    expect(page.locator(".marked")).to_contain_text("line 2500 ")
    page.get_by_role("button", name="Earlier").click()
    expect(page.locator(".row").first).to_contain_text("line 1900 ")
    page.locator(".card summary").click()
    expect(page.locator(".marked")).to_contain_text("changed")


def test_a_running_terminal_stays_in_view_and_can_be_stopped_then_killed(bench, page, send):
    stubborn = f"trap '' TERM; echo $$ > pid; echo '{MARKUP}'; exec sleep 999"
    noisy = f"{wait_for_file('go')}; seq 5000; exit 3"
    send("start", ("", terminal("old", noisy), terminal(MARKUP, stubborn)), ("Started.",), ("Noted.",))
    expect_reply(page, "Started.")
    (bench.root / "go").touch()
    expect_reply(page, "Noted.")
    notice = page.locator(".card.failed")
    expect(notice).to_contain_text("exit code 3")
    assert notice.bounding_box()["height"] < 50
    notice.click()
    assert notice.bounding_box()["height"] < 300

    expect(page.locator(".terminal.finished h3")).to_have_text("old · exit code 3")
    running = page.locator(".terminal.running")
    expect(running.locator("pre")).to_have_text(MARKUP)
    expect(running).to_be_in_viewport(ratio=1)
    with page.expect_response(re.compile("/stop")):
        running.get_by_role("button", name="Stop").click()
    pid = pid_in(bench.root / "pid")
    assert is_running(pid)
    running.get_by_role("button", name="Kill").click()
    expect(page.locator(".card.cancelled .badge")).to_have_text("stopped")
    expect(running).to_have_count(0)
    until(lambda: not is_running(pid))
    page.locator(".terminal", has_text="old").get_by_role("button", name="Remove").click()
    expect(page.locator(".terminal")).to_have_count(1)
    assert len(bench.model.requests) == 3


def test_a_failed_send_is_told_in_view_and_the_message_is_kept(page, send):
    send("talk", ("line\n" * 200,))
    expect(page.locator(".reply")).to_be_visible()
    page.route("**/prompt?*", lambda route: route.abort(), times=1)
    send("keep me")
    expect(page.get_by_role("alert")).to_contain_text("The message was not sent.")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Message")).to_have_value("keep me")
    send("keep me", ("Got it.",))
    expect_reply(page, "Got it.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_new_chat_ends_the_turn_and_forgets_the_conversation(bench, page, send):
    send("refused", 400)
    expect(page.locator(".error")).to_contain_text("start a new chat")
    send("old", SLEEP, ("Hello.",))
    expect(page.locator(".card.running")).to_be_visible()
    page.get_by_role("button", name="New chat").click()
    expect(page.locator("#chat")).to_be_empty()
    send("new")
    expect_reply(page, "Hello.")
    assert bench.model.requests[-1]["messages"][1:] == [{"role": "user", "content": "new"}]
    page.reload()
    expect(page.locator("#chat > *")).to_have_text(["new", "Hello."])


def test_send_and_stop_work_with_more_tabs_open_than_a_browser_has_connections(page, send):
    with ExitStack() as opened:
        tabs = [opened.enter_context(page.context.new_page()) for _ in range(7)]
        for tab in tabs:
            tab.goto(page.url)
            expect(tab.locator("#status")).to_have_text("ready")
        send("sleep", SLEEP)
        expect(tabs[-1].locator(".card.running")).to_be_visible()
        tabs[-1].locator("#stop").click()
        for tab in (page, *tabs):
            expect(tab.locator(".card .badge")).to_have_text(["cancelled"])


def test_a_page_that_lost_the_server_says_so_and_catches_up(page, send):
    send("one", ("First.",))
    expect_reply(page, "First.")
    with page.route("**/events?*", lambda route: route.abort()):
        expect(page.locator("#status")).to_have_text("disconnected")
        with page.expect_response(re.compile("/prompt")):
            send("two", ("Second.",))
    expect_reply(page, "Second.")
    expect(page.locator("#chat > *")).to_have_text(["one", "First.", "two", "Second."])


def test_a_reload_keeps_the_draft_of_its_own_tab_until_it_is_sent(bench, page, send):
    box = page.get_by_label("Message")
    draft = f"第一行\n{MARKUP}"
    box.fill(draft)
    for _ in range(2):
        page.reload()
        expect(box).to_have_value(draft)
    with page.context.new_page() as other:
        other.goto(page.url)
        expect(other.locator("#status")).to_have_text("ready")
        expect(other.get_by_label("Message")).to_have_value("")
    send(draft, ("Got it.",))
    expect_reply(page, "Got it.")
    page.reload()
    expect_reply(page, "Got it.")
    expect(box).to_have_value("")


def test_a_terminal_that_exits_during_a_reply_leaves_it_whole_and_gets_a_reply_of_its_own(bench, page, send):
    slow = Reply("It builds.", pause=threading.Event())
    send("build", ("", terminal("build", wait_for_file("built"))), slow, ("It is built.",))
    expect(page.locator(".reply")).to_have_text("It bu")
    (bench.root / "built").touch()
    expect(page.locator(".card .badge").last).to_have_text("exit code 0")
    slow.pause.set()
    for _ in ("live", "replayed"):
        expect(page.locator(".reply")).to_have_text(["It builds.", "It is built."])
        expect(page.locator(".notice:has(+ .reply)")).to_contain_text("a terminal has exited")
        page.reload()


def test_a_terminal_of_an_old_chat_ends_in_its_pane_and_leaves_the_new_chat_alone(bench, page, send):
    send("old", ("", terminal("earlier", wait_for_file("over"))), ("Started.",))
    expect_reply(page, "Started.")
    page.get_by_role("button", name="New chat").click()
    expect(page.locator("#chat")).to_be_empty()
    send("one", ("First.",))
    expect_reply(page, "First.")
    (bench.root / "over").touch()
    expect(page.locator(".terminal", has_text="earlier")).to_contain_text("exit code 0")
    send("two", ("Second.",))
    expect(page.locator("#chat > *")).to_have_text(["one", "First.", "two", "Second."])
    assert "Terminal" not in str(bench.model.requests[-1]["messages"])


def test_a_running_command_shows_its_output_and_stop_keeps_it(bench, page, send):
    command = (
        f"seq 100; printf '\\033[31m%s\\n' '{MARKUP}' >&2; {wait_for_file('more')}; echo later; sleep 999"
    )
    send("run", ("", ("shell", {"command": command, "timeout": 999})))
    live = page.locator(".live")
    expect(live).to_contain_text(f"100\n{MARKUP}")
    (bench.root / "more").touch()
    page.reload()
    expect(live).to_contain_text(f"100\n{MARKUP}\nlater")
    expect(live).to_be_in_viewport(ratio=1)
    page.wait_for_function("() => document.querySelector('.live').scrollTop > 0")

    page.locator("#stop").click()
    for _ in ("live", "replayed"):
        kept = page.locator(".card.cancelled .output")
        expect(kept).to_contain_text(f"100\n{MARKUP}\nlater\n[cancelled by the user]")
        expect(kept).to_be_visible()
        expect(live).to_have_count(0)
        page.reload()


def test_a_command_that_went_to_the_background_shows_both_streams_in_order(bench, page, send):
    command = f"seq -f 'warning %g' 900 >&2; {wait_for_file('serve')}; "
    command += "echo one; echo two >&2; echo three; sleep 999"
    send("serve", ("", ("shell", {"command": command, "timeout": 0.05})), ("Serving.",))
    expect_reply(page, "Serving.")
    (bench.root / "serve").touch()
    pane = page.locator(".terminal", has_text="seq -f")
    expect(pane.locator("pre")).to_have_text(re.compile("warning 900\none\ntwo\nthree$"))
    pane.get_by_role("button", name="Stop").click()
    expect(page.locator(".card.cancelled .output")).to_have_text(re.compile("one\ntwo\nthree$"))


def test_a_terminal_is_not_called_stopped_until_its_child_has_ended(bench, page, send):
    on_term = f"echo saving; {wait_for_file('saved')}; echo saved; exit"
    child = f"trap '{on_term}' TERM; echo $$ > child; {wait_for_file('never')}"
    send("start", ("", terminal("db", f"sh -c {shlex.quote(child)}; true")), ("Started.",))
    pid = pid_in(bench.root / "child")
    pane = page.locator(".terminal")
    pane.get_by_role("button", name="Stop").click()
    expect(pane.locator("pre")).to_contain_text("saving")
    page.reload()
    expect_reply(page, "Started.")
    expect(pane.locator("h3")).to_have_text("db · stopping")
    expect(pane.get_by_role("button", disabled=False)).to_have_text(["Kill"])
    assert is_running(pid) and page.locator(".card.cancelled").count() == 0

    (bench.root / "saved").touch()
    expect(pane.locator("h3")).to_have_text("db · stopped")
    expect(page.locator(".card.cancelled .output")).to_contain_text("saving\nsaved")
    assert not is_running(pid) and len(bench.model.requests) == 2


def test_a_terminal_whose_shell_left_a_child_stays_open_and_can_be_stopped(bench, page, send):
    send(
        "start",
        ("", terminal("web", f"{wait_for_file('fork')}; sleep 999 & echo $! > web")),
        ("Up.",),
        ("Noted.",),
    )
    expect_reply(page, "Up.")
    (bench.root / "fork").touch()
    expect_reply(page, "Noted.")
    assert "left processes running" in bench.model.requests[-1]["messages"][-1]["content"]
    pane = page.locator(".terminal.running")
    expect(pane.locator("h3")).to_have_text("web · exit code 0, left processes running")
    pane.get_by_role("button", name="Stop").click()
    expect(page.locator(".card .badge")).to_have_text(
        ["in the background", "exit code 0, left processes running", "stopped"]
    )
    assert not is_running(pid_in(bench.root / "web"))


def click_twice(page, button, between):
    """A double click, slow enough for the page to change under the pointer."""
    button.click()
    between()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_double_click_on_stop_neither_kills_nor_stops_another_terminal(bench, page, send):
    stubborn = terminal("stubborn", "trap '' TERM; echo $$ > stubborn; exec sleep 999")
    send("start", ("", stubborn, terminal("meek", "sleep 999")), ("Started.",))
    pid = pid_in(bench.root / "stubborn")
    titles = page.locator(".terminal h3")
    expect(titles).to_have_text(["stubborn · running", "meek · running"])
    stop = page.get_by_role("button", name="Stop").and_(page.locator(".terminal button"))
    click_twice(page, stop.last, lambda: expect(titles.last).to_have_text("meek · stopped"))
    page.reload()
    expect(titles).to_have_text(["stubborn · running", "meek · stopped"])

    stop.dblclick()
    expect(titles.first).to_have_text("stubborn · stopping")
    page.mouse.down()  # A third press, too late to count as part of the double click.
    page.mouse.up()
    page.reload()
    expect(titles.first).to_have_text("stubborn · stopping")
    assert is_running(pid)


def test_a_double_click_removes_only_one_waiting_message(page, send):
    send("first", SLEEP)
    expect(page.locator(".card.running")).to_be_visible()
    texts = page.locator("#waiting .text")
    for count, text in enumerate(["keep", "drop"], 1):
        send(text)
        expect(texts).to_have_count(count)
    click_twice(page, page.locator("#waiting button").last, lambda: expect(texts).to_have_count(1))
    send("last")
    expect(texts).to_have_text(["keep", "last"])
