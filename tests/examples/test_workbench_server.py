"""The workbench's server, without a browser."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from support.agent_model import example
from support.tools import is_running, pid_in, until


def test_it_needs_its_token_host_and_origin_sends_what_was_missed_and_leaves_nothing_running(tmp_path):
    (tmp_path / "root").mkdir()
    with example("workbench/server.py", "openai", [("abcd",)], tmp_path / "root") as (server, model):
        address = urlsplit(server.stdout.readline().strip())
        assert address.hostname == "127.0.0.1"

        def ask(target, body=None, **headers):
            with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
                connection.request("POST" if body else "GET", target, body, headers)
                with connection.getresponse() as response:
                    return response.status, response.read().decode()

        token = address.query
        for route in ("/", "/app.js", "/events", "/terminals", "/file"):
            assert ask(route)[0] == ask(f"{route}?token=wr%C3%B6ng")[0] == 403
        for route in ("/prompt", "/cancel", "/new", "/release", "/withdraw"):
            assert ask(route, "hi")[0] == 403
        for action in ("stop", "kill", "remove"):
            assert ask(f"/terminals/{action}", "hi")[0] == 403
            assert ask(f"/terminals/{action}?{token}&id=none", " ")[0] == 409
        assert ask(f"/prompt?{token}", " ")[0] == 400
        assert ask(f"/prompt?{token}", "hi", Host=f"other.example:{address.port}")[0] == 403
        assert ask(f"/prompt?{token}", "hi", Origin="http://other.example")[0] == 403
        assert "path escapes root" in ask(f"/file?{token}&path=../x")[1]

        (tmp_path / "root" / "crlf").write_bytes(b"a\r\n\r\nb\r\n")
        (tmp_path / "root" / "wide").write_text("中" * 5000)
        assert json.loads(ask(f"/file?{token}&path=crlf")[1])["lines"] == ["a", "", "b"]
        assert json.loads(ask(f"/file?{token}&path=wide")[1])["lines"] == ["中" * 1365 + " …"]

        assert ask(f"/prompt?{token}", "hi", Origin=f"http://{address.netloc}")[0] == 200
        until(lambda: "idle" in ask(f"/events?{token}")[1])
        missed = json.loads(ask(f"/events?{token}&after=2")[1])
        assert missed["events"] == [{"type": "text", "text": "cd"}, {"type": "idle"}] and missed["last"] == 4
        assert json.loads(ask(f"/events?{token}&after=4")[1])["events"] == []
        assert len(model.requests) == 1

        terminal = {"action": "terminal_create", "command": "echo $$ > pid; exec sleep 999"}
        model.script += [("", ("shell", terminal)), ("Started.",)]
        ask(f"/prompt?{token}", "serve")
        pid = pid_in(tmp_path / "root" / "pid")
    until(lambda: not is_running(pid))
