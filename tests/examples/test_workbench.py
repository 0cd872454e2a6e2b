"""The workbench, against a scripted model."""

import json
from contextlib import closing
from http.client import HTTPConnection
from itertools import islice
from urllib.parse import urlsplit

import pytest

from support.agent_model import BUGGY, FIX, example
from support.tools import is_running, pid_in, until

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.browser
def test_a_task_is_done_in_the_browser_shown_as_text_and_replayed(chromium, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    (tmp_path / "answer.sh").write_text(f"{BUGGY}echo '{MARKUP}'\n")
    command = "echo $$ > pid; until [ -e go ]; do sleep 0.02; done; sh answer.sh; exec sleep 999"
    script = [
        *FIX,
        (MARKUP, ("shell", {"action": "terminal_create", "name": MARKUP, "command": command})),
        ("", ("shell", {"command": "sleep 999"})),
    ]
    expect.set_options(timeout=60_000)
    with (
        example("workbench/server.py", "anthropic", script, tmp_path) as (server, _),
        sync_playwright() as driver,
    ):
        page = driver.chromium.launch(executable_path=chromium).new_page()
        errors = []
        page.on("pageerror", errors.append)
        page.goto(server.stdout.readline().strip())
        page.get_by_label("Message").fill("mend it")
        page.keyboard.press("Enter")
        expect(page.locator(".reply").last).to_have_text("It is mended.")
        expect(page.locator(".card.done")).to_have_count(3)
        expect(page.locator(".card pre").last).to_contain_text(f"42\n{MARKUP}")
        expect(page.locator("#file")).to_contain_text("6 * 7")

        page.get_by_label("Message").fill("serve it")
        page.get_by_role("button", name="Send").click()
        expect(page.locator(".terminal h3")).to_have_text(f"{MARKUP} · running")
        (tmp_path / "go").touch()
        expect(page.locator(".terminal pre")).to_have_text(f"42\n{MARKUP}")
        expect(page.locator(".card.running")).to_contain_text("[shell] sleep 999")
        page.get_by_role("button", name="Stop").click()
        expect(page.locator("#status")).to_have_text("ready")

        transcript = page.locator("#chat").text_content()
        page.reload()
        expect(page.locator("#chat")).to_have_text(transcript)
        assert "Cancelled." in transcript and page.locator("img").count() == 0 and errors == []
    assert until(lambda: not is_running(pid_in(tmp_path / "pid")))


def test_it_needs_its_token_host_and_origin_and_resumes_a_stream(tmp_path):
    (tmp_path / "root").mkdir()
    with example("workbench/server.py", "openai", [("abcd",)], tmp_path / "root") as (server, requests):
        address = urlsplit(server.stdout.readline().strip())
        assert address.hostname == "127.0.0.1"

        def ask(target, body=None, lines=None, **headers):
            with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
                connection.request("POST" if body else "GET", target, body, headers)
                with connection.getresponse() as response:
                    return response.status, b"".join(islice(response, lines)).decode()

        token = address.query
        for route in ("/", "/app.js", "/events", "/terminals", "/file"):
            assert ask(route)[0] == ask(f"{route}?token=wr%C3%B6ng")[0] == 403
        assert ask(f"/prompt?{token}", "hi", Host=f"other.example:{address.port}")[0] == 403
        assert ask(f"/prompt?{token}", "hi", Origin="http://other.example")[0] == 403
        assert "path escapes root" in ask(f"/file?{token}&path=../x")[1]

        assert ask(f"/prompt?{token}", "hi", Origin=f"http://{address.netloc}")[0] == 200
        stream = ask(f"/events?{token}", lines=8, **{"Last-Event-ID": "2"})[1]
        events = [json.loads(line[6:]) for line in stream.splitlines() if line.startswith("data: ")]
        assert events == [{"type": "text", "text": "cd"}, {"type": "idle"}] and len(requests) == 1
