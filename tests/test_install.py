"""Installed as users install it, outside the checkout: from a wheel or a git URL, with pip or uv.

The base install and each extra also run at the lowest versions that pyproject.toml allows.
"""

import json
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from support import landing
from support.model_server import ModelServer
from support.pages import SOURCE, change_source, start
from support.site import DESKTOP, Built, Reader, device, launched, served
from support.site_sample import RISKY, sample_project

pytestmark = pytest.mark.install

ROOT = Path(__file__).parent.parent
UV = Path(sys.executable).parent / "uv"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# Pinned here, since constraints.txt holds only what installs beside Material.
PROPERDOCS, MATERIALX = "properdocs==1.6.7", "mkdocs-materialx==10.2.2"

pinned_and_lowest = pytest.mark.parametrize("installer", ["uv", "uv-lowest"])


def run(*command, cwd=None, input=None):
    return subprocess.run(command, cwd=cwd, input=input, capture_output=True, encoding="utf-8", timeout=900)


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    succeed(UV, "build", "--python", sys.executable, "--out-dir", folder, ROOT)  # by way of the sdist
    return next(folder.glob("*.whl"))


def install(folder, installer, url, extra="", *options):
    """Returns the scripts folder of a new environment. The installer is "pip", "uv" or "uv-lowest"."""
    succeed(sys.executable, "-m", "venv", *(["--without-pip"] if installer != "pip" else []), folder / "env")
    python = folder / "env/bin/python"
    tool = (
        [UV, "pip", "install", "--python", python] if installer != "pip" else [python, "-m", "pip", "install"]
    )
    versions = lowest(extra) if installer == "uv-lowest" else ["--constraint", ROOT / "constraints.txt"]
    succeed(*tool, *options, *versions, f"twinpage{extra} @ {url}" if extra else url, cwd=folder)
    return python.parent


def lowest(extra):
    """A wheel's dependencies are not direct ones to uv, so each is named on the command line too."""
    requirements = PROJECT["dependencies"] + PROJECT["optional-dependencies"].get(extra.strip("[]"), [])
    assert all(">=" in requirement for requirement in requirements), "each needs a lower bound"
    return ["--resolution", "lowest-direct", *requirements]


def test_the_wheel_holds_every_file_of_both_packages(wheel):
    tracked = succeed("git", "ls-files", "src", "tools", cwd=ROOT).splitlines()
    expected = {path.partition("/")[2] for path in tracked}
    assert {"steadyhand/py.typed", "steadyhand/SKILL.md"} <= expected
    assert expected <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.parametrize(
    ("installer", "source"),
    [("pip", "wheel"), ("pip", "git"), ("uv", "wheel"), ("uv", "git"), ("uv-lowest", "wheel")],
)
def test_the_base_install_gates_another_repository_and_names_missing_extras(
    wheel, repo, tmp_path, installer, source
):
    url = wheel.as_uri() if source == "wheel" else f"git+{ROOT.as_uri()}"
    scripts = install(tmp_path, installer, url)
    start(repo).git("switch", "-qc", "topic")
    change_source(repo)
    repo.commit()
    gate = run(scripts / "land-pr", "--check", cwd=repo.root)
    assert (gate.returncode, gate.stderr) == (1, "") and f"{SOURCE}:3" in gate.stdout

    engine = "--engine", "openai", "--model", "any", "--base-url", "http://127.0.0.1:9/v1"
    refusal = run(scripts / "twinpage", "translate", *engine, cwd=repo.root)
    assert refusal.returncode == 2 and "pip install" in refusal.stderr and "[llm]" in refusal.stderr
    advice = shlex.split(refusal.stderr.partition("help:")[2])
    succeed(*([UV, *advice[1:]] if installer != "pip" else advice), "--dry-run", "--no-deps", cwd=tmp_path)
    refusal = run(scripts / "steadyhand", "mcp", cwd=repo.root, input="")
    assert refusal.returncode == 2 and "pip install" in refusal.stderr
    assert "[site]" in succeed(scripts / "twinpage", "init", "--site", "--skills", "--ci", cwd=repo.root)
    assert (repo.root / ".agents/skills/land-pr/SKILL.md").exists()


@pinned_and_lowest
def test_the_site_extra_builds_a_site(wheel, repo, tmp_path, installer):
    scripts = install(tmp_path, installer, wheel.as_uri(), "[site]")
    succeed(scripts / "twinpage", "init", "--site", cwd=start(repo).root)
    succeed(scripts / "mkdocs", "build", "--strict", cwd=repo.root)
    assert "淘汰策略" in repo.read("site/research/cache/index.html")


def test_properdocs_builds_the_same_pages_as_mkdocs(wheel, repo, tmp_path):
    scripts = install(tmp_path, "uv", wheel.as_uri(), "[site]", PROPERDOCS)
    succeed(scripts / "twinpage", "init", "--site", cwd=start(repo).root)
    for program in ("mkdocs", "properdocs"):
        succeed(scripts / program, "build", "--strict", "-f", "mkdocs.yml", "-d", program, cwd=repo.root)
    usual, proper = (Built(repo.root / program, []) for program in ("mkdocs", "properdocs"))
    assert "淘汰策略" in proper["research/cache"].article
    assert proper.urls == usual.urls
    assert [url for url in usual.urls if proper[url].article != usual[url].article] == []


@pytest.mark.parametrize("theme", ["materialx", "material"])
def test_materialx_builds_a_site_whose_search_works_in_each_language(wheel, tmp_path, theme, request):
    """It is installed as site.md says. Over Material's files, a user may also keep the old theme's name."""
    scripts = install(tmp_path, "uv", wheel.as_uri(), "[site]")
    if theme == "materialx":
        succeed(UV, "pip", "uninstall", "--python", scripts / "python", "mkdocs-material")
    pinned = "--constraint", ROOT / "constraints.txt"
    succeed(UV, "pip", "install", "--python", scripts / "python", *pinned, MATERIALX, PROPERDOCS)
    repo = sample_project(tmp_path / "sample")
    repo.replace("mkdocs.yml", "theme: material", f"theme: {theme}")
    succeed(scripts / "properdocs", "build", "--strict", "-f", "mkdocs.yml", cwd=repo.root)

    with served(repo.root / "site") as top, launched(request.getfixturevalue("chromium")) as browser:
        reader = Reader(browser.new_context(**device(DESKTOP)), top)
        reader.open("guide/install/")
        assert reader.search("算结") == ["guide/cache/"]
        assert reader.search("标签") == ["research/tags/"]
        assert RISKY in reader.page.locator(".md-search-result h1").inner_text()
        page = reader.open("en/guide/install/?compare")
        assert "安装步骤" in page.locator(".tp-compare").inner_text()
        assert reader.search("pip") == ["en/guide/install/"]
        assert reader.trouble == []


@pinned_and_lowest
def test_the_llm_extra_translates_with_each_sdk(wheel, repo, tmp_path, installer):
    scripts = install(tmp_path, installer, wheel.as_uri(), "[llm]")
    for engine in ("openai", "anthropic"):
        repo.commit("docs: add", {f"docs/zh/{engine}.md": "你好。\n"})
        with ModelServer({"你好。": "Hello."}) as server:
            succeed(scripts / "twinpage", "translate", *server.flags(engine), cwd=repo.root)
        assert repo.read(f"docs/en/{engine}.md") == "Hello.\n"


@pinned_and_lowest
def test_the_mcp_extra_serves_the_tools(wheel, tmp_path, installer):
    scripts = install(tmp_path, installer, wheel.as_uri(), "[mcp]")
    client = """
import asyncio, json, sys
from mcp import Client, StdioServerParameters, stdio_client

async def main():
    async with Client(stdio_client(StdioServerParameters(command=sys.argv[1], args=["mcp"]))) as client:
        print(json.dumps([tool.name for tool in (await client.list_tools()).tools]))

asyncio.run(main())
"""
    tools = json.loads(succeed(scripts / "python", "-c", client, scripts / "steadyhand", cwd=tmp_path))
    assert {"read", "write", "edit"} <= set(tools)


def test_the_lowest_versions_translate_land_and_release(wheel, repo, tmp_path):
    twinpage = install(tmp_path, "uv-lowest", wheel.as_uri()) / "twinpage"
    landing.feature(landing.start(repo))
    repo.replace(landing.NOTE_ZH, "30", "45")
    repo.commit()
    for command in (["land", *landing.engine(repo)[0]], ["release"]):
        gate = run(twinpage, *command, "--format", "json", cwd=repo.root)
        assert gate.returncode == 3, gate.stdout + gate.stderr
        succeed(twinpage, *command, "--confirm", json.loads(gate.stdout)["token"], cwd=repo.root)
        repo.git("switch", "-q", "main")
    assert "45 seconds" in repo.git("show", f"v0.2.0:{landing.NOTE_EN}")


def test_steadyhand_works_with_no_dependencies(wheel, tmp_path):
    scripts = install(tmp_path, "pip", wheel.as_uri(), "", "--no-deps")
    succeed(scripts / "steadyhand", "write", "a.txt", cwd=tmp_path, input="one\n")
    succeed(scripts / "steadyhand", "replace", "a.txt", "one", "two", cwd=tmp_path)
    assert (tmp_path / "a.txt").read_text() == "two\n"
