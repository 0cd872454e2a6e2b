"""The `openai` engine against a real model server.

It starts `transformers serve` on a loopback port. Set that up outside the clone; the first run downloads the
model, about 270 MB, and a run takes several minutes:

    python -m venv ~/model-server
    ~/model-server/bin/pip install torch "transformers[serving]"
    TWINPAGE_TRANSFORMERS=~/model-server/bin/transformers make test-model

The model cannot translate Chinese. This shows that the protocol works and that bad output is refused.
"""

import os
import re
import shutil
import socket
import subprocess
import time

import httpx
import pytest

pytestmark = pytest.mark.model

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONFIG = """\
[translate]
max-tokens = 200
batch-size = 1
concurrency = 1

[[pairs]]
source = "zh-CN/*.md"
target = "en/*.md"
mode = "generated"
"""
PAGE = "# 第 3 步：调用 `fit`\n\n把 `lr` 设为 0.01，训练 250 轮，详见[手册](https://example.com/manual)。\n"


@pytest.fixture
def base_url(tmp_path):
    program = shutil.which(os.environ.get("TWINPAGE_TRANSFORMERS", "transformers"))
    assert program, "set TWINPAGE_TRANSFORMERS to the `transformers` program; see the top of this file"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path / "server.log"
    options = f"--host 127.0.0.1 --port {port} --device cpu --dtype float32 --default-seed 0".split()
    with log.open("wb") as output:
        server = subprocess.Popen(
            [program, "serve", MODEL, *options],
            stdout=output,
            stderr=output,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
    try:
        deadline = time.monotonic() + 600  # the first run downloads the model
        while not is_up(f"http://127.0.0.1:{port}/health"):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_model_that_cannot_translate_is_heard_out_and_refused(repo, base_url):
    repo.commit(files={"twinpage.toml": CONFIG, "zh-CN/train.md": PAGE})
    before = repo.files()

    run = repo.twinpage("translate", "--base-url", base_url, "--model", MODEL, env={"OPENAI_API_KEY": None})

    said = run.out + run.err
    print(said)
    assert run.code == 1
    assert "zh-CN/train.md" in said
    assert repo.files() == before
    # The token counts are the server's, so the requests were understood and the replies read.
    usage = re.search(r"(\d+) requests, [1-9][\d,]* tokens in, [1-9][\d,]* tokens out", said)
    assert usage and int(usage[1]) >= 3
