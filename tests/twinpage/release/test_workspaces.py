"""After a release a workspace is in step, as the real Cargo, uv and npm confirm without a network."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from support.landing import gate, refs, run

pytestmark = pytest.mark.long

CHANGELOG = "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A cache.\n\n## [0.4.0] - 2020-01-01\n"


def tool(repo, name, *args, folder="."):
    found = shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if found is None:
        pytest.skip(f"{name} is not installed; .ci/run installs it")
    caches = {"UV_CACHE_DIR": "uv", "npm_config_cache": "npm"}
    env = os.environ | {variable: str(repo.root.parent / cache) for variable, cache in caches.items()}
    env |= {"UV_PYTHON": sys.executable, "npm_config_audit": "false", "npm_config_update_notifier": "false"}
    command = [found, *args, "--offline"]
    done = subprocess.run(command, cwd=repo.root / folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write(repo, files, named=(), settings=""):
    config = f"[release]\nfiles = {json.dumps(list(named))}\n{settings}"
    common = {"CHANGELOG.md": CHANGELOG, ".gitignore": "node_modules\n", "twinpage.toml": config}
    for path, content in (common | files).items():
        repo.write(path, content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")
        if path.endswith("Cargo.toml"):
            repo.write(path.replace("Cargo.toml", "src/lib.rs"), "")


def release(repo, *args):
    """Commit and release. The dry run must have shown each file that the release changes."""
    repo.commit("chore: work")
    shown = re.findall(r"(?m)^\+\+\+ b/(.*)", run(repo, "release", *args, "--dry-run", code=0)["diff"])
    done = run(repo, "release", *args, "--confirm", gate(repo, "release", *args), code=0)
    assert sorted(shown) == repo.git("diff", "--name-only", "HEAD^").splitlines()
    return done


def refusal(repo, step):
    repo.commit("chore: work")
    before = repo.files(), refs(repo)
    blocked = run(repo, "release", code=1)[step]
    assert run(repo, "release", "--dry-run", code=1)[step] == blocked
    assert (repo.files(), refs(repo)) == before
    return blocked


def crate(name, version="{ workspace = true }", more=""):
    return f'[package]\nname = "{name}"\nversion = {version}\nedition = "2021"\n{more}'


def crates(repo, folder="."):
    """The crates that Cargo finds, if it accepts the lock as it is."""
    found = json.loads(tool(repo, "cargo", "metadata", "--format-version=1", "--locked", folder=folder))
    return sorted(f"{package['name']} {package['version']}" for package in found["packages"])


def test_cargo_resolves_every_kind_of_requirement_through_a_pre_release_to_the_final_one(repo):
    root = """
[workspace]
members = ["crates/*"]
exclude = ["crates/old", "fuzz"]

[workspace.package]
version = "0.4.0"  # not "0.4.0" for ever

[workspace.dependencies]
core = { path = "crates/core", version = "0.4" }

[patch.crates-io]
macros = { path = "crates/macros" }
"""
    cli = """
[dependencies]
core.workspace = true
earlier = { package = "core", path = "../old", version = "0.1.0" }
macros = "0.4.0"

[dev-dependencies.tool]
path = "../tool"
version = "0.4.0"

[target.'cfg(unix)'.build-dependencies]
inner = { path = "./../../inner/", version = ">=0.4.0, <0.5" }
"""
    files = {
        "Cargo.toml": root,
        "crates/core/Cargo.toml": crate("core"),
        "crates/macros/Cargo.toml": crate("macros"),
        "crates/cli/Cargo.toml": crate("cli", more=cli),
        "crates/old/Cargo.toml": crate("core", '"0.1.0"'),
        "crates/tool/Cargo.toml": crate(
            "tool",
            '"0.4.0"',
            '[dependencies]\nc = { package = "core", path = "../core", version = "=0.4.0" }',
        ),
        "inner/Cargo.toml": crate("inner"),
        "fuzz/Cargo.toml": crate(
            "fuzz", '"0.4.0"', '[dependencies]\ncore = { path = "../crates/core", version = "~0.4" }'
        ),
        "template/Cargo.toml": "{{ not TOML }}",
    }
    write(repo, files)
    for folder in (".", "fuzz"):
        tool(repo, "cargo", "generate-lockfile", folder=folder)
    assert '"core 0.4.0"' in repo.read("Cargo.lock")
    for args, new in ((("--pre", "rc"), "0.5.0-rc.1"), ((), "0.5.0")):
        assert "crates/tool/Cargo.toml (0.4.0)" in release(repo, *args)["workspace"]
        moved = [f"{name} {new}" for name in ("cli", "core", "inner", "macros")]
        assert crates(repo) == sorted([*moved, "core 0.1.0", "tool 0.4.0"])
        assert crates(repo, "fuzz") == [f"core {new}", "fuzz 0.4.0"]
    assert repo.read("Cargo.toml") == root.replace('= "0.4.0"', '= "0.5.0"').replace('"0.4"', '"0.5.0"')


@pytest.mark.parametrize(
    ("named", "moved"), [((), "app derive extra"), (["derive/Cargo.toml", "Cargo.lock"], "app derive")]
)
def test_crates_at_the_projects_version_move_with_it_unless_some_are_named(repo, named, moved):
    more = '[workspace]\nmembers = ["extra", "xtask"]\n[dependencies]\n'
    files = {
        "Cargo.toml": crate("app", '"0.4.0"', more + 'derive = { path = "derive", version = "=0.4.0" }\n'),
        "derive/Cargo.toml": crate("derive", '"0.4.0"'),
        "extra/Cargo.toml": crate(
            "extra", '"0.4.0"', '[dependencies]\napp = { path = "..", version = "0.4" }'
        ),
        "xtask/Cargo.toml": crate("xtask", '"0.1.0"'),
    }
    write(repo, files, named)
    tool(repo, "cargo", "generate-lockfile")
    release(repo)
    assert [each.split()[0] for each in crates(repo) if each.endswith("0.5.0")] == moved.split()


def test_a_named_crate_that_inherits_its_version_releases_its_workspace_in_any_folder(repo):
    files = {
        "rust/Cargo.toml": '[workspace]\nmembers = ["a", "b"]\npackage.version = "0.4.0"\n',
        "rust/a/Cargo.toml": crate("a"),
        "rust/b/Cargo.toml": crate("b", more='[dependencies]\na = { path = "../a", version = "0.4.0" }\n'),
    }
    write(repo, files, ["rust/a/Cargo.toml", "rust/b/Cargo.toml"])
    tool(repo, "cargo", "generate-lockfile", folder="rust")
    release(repo)
    assert crates(repo, "rust") == ["a 0.5.0", "b 0.5.0"]


def vendored(name, version, more=""):
    checksum = {"files": {}, "package": "0" * 64}
    manifest = crate(name, f'"{version}"', more)
    return {f"vendor/{name}/Cargo.toml": manifest, f"vendor/{name}/.cargo-checksum.json": checksum}


VENDOR = {".cargo/config.toml": '[source.crates-io]\nreplace-with = "v"\n[source.v]\ndirectory = "vendor"\n'}


def test_a_published_copy_of_a_crate_keeps_its_version_in_the_lock(repo):
    more = '[dependencies]\nbefore = { package = "app", version = "0.4.0" }\n'
    write(repo, {"Cargo.toml": crate("app", '"0.4.0"', more), **VENDOR, **vendored("app", "0.4.0")})
    tool(repo, "cargo", "generate-lockfile")
    release(repo)
    assert re.findall('"(app .*)"', repo.read("Cargo.lock")) == ["app 0.4.0"]
    assert crates(repo) == ["app 0.4.0", "app 0.5.0"]


def test_a_lock_that_only_cargo_can_mend_stops_the_release_until_prepare_does_that(repo):
    more = '[dev-dependencies]\nplugin = "1"\n[patch.crates-io]\napp = { path = "." }\n'
    published = vendored("app", "0.4.0") | vendored("plugin", "1.0.0", '[dependencies]\napp = "0.4"\n')
    write(repo, {"Cargo.toml": crate("app", '"0.4.0"', more), **VENDOR, **published})
    tool(repo, "cargo", "generate-lockfile")
    setting, config = re.search("prepare = .*", refusal(repo, "locks"))[0], repo.read("twinpage.toml")

    head = repo.commit("chore: prepare nothing", {"twinpage.toml": f'{config}prepare = "git status"\n'})
    stopped = run(repo, "release", "--confirm", gate(repo, "release"), code=1)
    assert "did not update Cargo.lock" in stopped["prepare"]
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "-s"), repo.git("tag")) == (head, "", "")

    repo.commit("chore: prepare", {"twinpage.toml": config + setting})
    run(repo, "release", "--confirm", gate(repo, "release"), code=0)
    assert crates(repo) == ["app 0.4.0", "app 0.5.0", "plugin 1.0.0"]


def test_a_member_that_cannot_be_read_stops_the_release(repo):
    root = '[workspace]\nmembers = ["*"]\npackage.version = "0.4.0"\n'
    write(repo, {"Cargo.toml": root, "a/Cargo.toml": crate("a"), "b/Cargo.toml": "[package"})
    assert "b/Cargo.toml" in refusal(repo, "version")


def project(name, requirements=(), more="", version="0.4.0"):
    table = f'[project]\nname = "{name}"\nversion = "{version}"\nrequires-python = ">=3.11"\n'
    return f"{table}dependencies = {json.dumps(list(requirements))}\n{more}"


UV = """
[dependency-groups]
dev = ["tool>=0.1"]

[tool.uv]
constraint-dependencies = ["cli<0.5"]

[tool.uv.workspace]
members = ["packages/*"]
exclude = ["packages/apart"]

[tool.uv.sources]
cli = { workspace = true, marker = "sys_platform == 'linux'" }
my-core = { workspace = true }
tool = { workspace = true }
"""


@pytest.mark.parametrize("named", [(), ("packages/core/pyproject.toml", "packages/cli/pyproject.toml")])
def test_uv_accepts_the_lock_and_each_requirement_admits_its_sibling(repo, named):
    apart = '[tool.uv.sources]\nmy-core = { path = "../core" }\n'
    files = {
        "pyproject.toml": project("app", ['My.Core[fast]==0.4.0; python_version > "3"'], UV),
        "packages/core/pyproject.toml": project("my_core", more="[project.optional-dependencies]\nfast = []"),
        "packages/cli/pyproject.toml": project("cli", ["my-core >=0.4.0, <0.5"]),
        "packages/tool/pyproject.toml": project("tool", ["my-core~=0.4.0"], version="0.1.0"),
        "packages/apart/pyproject.toml": project("apart", ["my-core==0.4.*"], apart),
    }
    write(repo, files, named)
    for folder in (".", "packages/apart"):
        tool(repo, "uv", "lock", folder=folder)
    assert 'specifier = "<0.5"' in repo.read("uv.lock")
    for args, new in ((("--pre", "rc"), "0.5.0rc1"), ((), "0.5.0")):
        release(repo, *args)
        for folder in (".", "packages/apart"):
            tool(repo, "uv", "lock", "--check", folder=folder)
        locked = {each["name"]: each["version"] for each in tomllib.loads(repo.read("uv.lock"))["package"]}
        assert locked == {"app": new, "cli": new, "my-core": new, "tool": "0.1.0"}
        assert [tomllib.loads(repo.read(path))["project"]["dependencies"] for path in files] == [
            [f'My.Core[fast]=={new}; python_version > "3"'],
            [],
            [f"my-core >={new}, <0.6"],
            [f"my-core~={new}"],
            ["my-core==0.5.*"],
        ]


def test_a_requirement_follows_a_member_whose_version_is_in_a_named_source_file(repo):
    files = {
        "pyproject.toml": project("app", ["core==0.4.0"], '[tool.uv.workspace]\nmembers = ["core"]\n'),
        "core/pyproject.toml": '[project]\nname = "core"\ndynamic = ["version"]\n',
        "core/src/core.py": '__version__ = "0.4.0"\n',
    }
    write(repo, files, ["core/src/core.py"])
    release(repo)
    assert '"core==0.5.0"' in repo.read("pyproject.toml")


def test_a_requirement_that_rules_the_new_version_out_stops_the_release(repo):
    root = project("app", ["core!=0.5.0"], '[tool.uv.workspace]\nmembers = ["core"]\n')
    write(repo, {"pyproject.toml": root, "core/pyproject.toml": project("core")})
    assert "pyproject.toml requires core !=0.5.0, which 0.5.0 would not meet" in refusal(repo, "version")


@pytest.mark.parametrize("requirement", ["core", "core==0.4.0"])
def test_poetrys_lock_follows_a_version_but_only_poetry_can_hash_a_new_requirement(repo, requirement):
    lock = (
        '[[package]]\nname = "core"\nversion = "0.4.0"\n[package.source]\ntype = "directory"\nurl = "core"\n'
    )
    root = project("app", [requirement], '[tool.poetry.dependencies]\ncore = { path = "core" }\n')
    files = {"pyproject.toml": root, "core/pyproject.toml": project("core"), "poetry.lock": lock}
    write(repo, files, ["core/pyproject.toml"])
    if requirement == "core":
        release(repo)
        assert repo.read("poetry.lock") == lock.replace("0.4.0", "0.5.0")
    else:
        assert 'prepare = "poetry lock' in refusal(repo, "locks")


def package(name, version="0.4.0", **tables):
    return {"name": name, "version": version, **tables}


@pytest.mark.parametrize(
    ("named", "lock_version"), [((), 3), (("libs/core/package.json", "libs/cli/package.json"), 2)]
)
def test_npm_installs_from_the_lock_and_would_write_the_same_one(repo, named, lock_version):
    root = {"private": True, "workspaces": ["./{libs,apps}/*/", "!libs/apart"]}
    files = {
        "package.json": root | {"name": "root", "devDependencies": {"@acme/core": "*", "cli": "~0.4.0"}},
        "libs/core/package.json": package("@acme/core"),
        "libs/cli/package.json": package("cli", dependencies={"@acme/core": "0.4.0"}),
        "apps/site/package.json": package(
            "site",
            "3.0.0",
            peerDependencies={"@acme/core": "^0.3.0 || ^0.4.0"},
            dependencies={"cli": "0.4.x"},
        ),
        "libs/apart/package.json": package("apart", dependencies={"cli": "0.4.0"}),
    }
    write(repo, files, named)
    tool(repo, "npm", "install", f"--lockfile-version={lock_version}")
    for args, new in ((("--pre", "rc"), "0.5.0-rc.1"), ((), "0.5.0")):
        release(repo, *args)
        tool(repo, "npm", "ci")
        tool(repo, "npm", "install")
        assert repo.git("status", "-s") == ""
        versions = [json.loads(repo.read(path)).get("version") for path in files]
        assert versions == [None, new, new, "3.0.0", "0.4.0"]
    assert json.loads(repo.read("libs/apart/package.json")) == files["libs/apart/package.json"]


def test_a_downloaded_package_that_shuts_the_new_version_out_stops_the_release(repo):
    packages = {
        "core": {"version": "0.4.0"},
        "node_modules/core": {"resolved": "core", "link": True},
        "node_modules/plugin": {"version": "1.0.0", "peerDependencies": {"core": "^0.4.0"}},
    }
    files = {"package.json": {"workspaces": ["core"]}, "core/package.json": package("core")}
    write(repo, files | {"package-lock.json": {"packages": packages}})
    assert "package-lock.json out of date" in refusal(repo, "locks")


PNPM_LOCK = """lockfileVersion: '9.0'

importers:

  libs/cli:
    dependencies:
      core:
        specifier: workspace:^@
        version: link:../core

  libs/site:
    dependencies:
      core:
        specifier: ^0.4.0
        version: 0.4.0
"""


def test_pnpms_lock_follows_a_linked_sibling_and_not_a_downloaded_one(repo):
    files = {
        "package.json": package("root"),
        "pnpm-workspace.yaml": "packages:\n  - libs/**\n",
        "pnpm-lock.yaml": PNPM_LOCK.replace("@", "0.4.0"),
        "libs/core/package.json": package("core"),
        "libs/cli/package.json": package(
            "cli", dependencies={"core": "workspace:^0.4.0", "root": "workspace:~"}
        ),
        "libs/site/package.json": package("site", dependencies={"core": "^0.4.0"}),
    }
    write(repo, files)
    release(repo)
    assert repo.read("pnpm-lock.yaml") == PNPM_LOCK.replace("@", "0.5.0")
    assert [
        json.loads(repo.read(f"libs/{name}/package.json"))["dependencies"] for name in ("cli", "site")
    ] == [
        {"core": "workspace:^0.5.0", "root": "workspace:~"},
        {"core": "^0.4.0"},
    ]


def two_packages(required):
    return {
        "package.json": {"workspaces": {"packages": ["*"]}},
        "core/package.json": package("core"),
        "cli/package.json": package("cli", dependencies={"core": required}),
    }


def test_buns_lock_follows(repo):
    lock = '{"workspaces": {"core": {"version": "@",}, "cli": {"dependencies": {"core": "^@",},},},}'
    write(repo, two_packages("^0.4.0") | {"bun.lock": lock.replace("@", "0.4.0")})
    release(repo)
    assert repo.read("bun.lock") == lock.replace("@", "0.5.0")


def test_a_modern_yarn_lock_stops_the_release_only_when_a_requirement_moves(repo):
    write(
        repo, two_packages("workspace:^0.4.0") | {"yarn.lock": "# Generated\n\n__metadata:\n  version: 8\n"}
    )
    assert "install --mode update-lockfile" in refusal(repo, "locks")
    repo.replace("cli/package.json", "^0.4.0", "^")
    release(repo)
    assert json.loads(repo.read("cli/package.json")) == package(
        "cli", "0.5.0", dependencies={"core": "workspace:^"}
    )


def test_without_a_workspace_named_packages_follow_each_other_but_not_their_own_published_copy(repo):
    files = {
        "package.json": package(
            "app", optionalDependencies={"linux": "0.4.0"}, devDependencies={"app": "0.4.0"}
        ),
        "npm/linux/package.json": package("linux"),
    }
    write(repo, files, ["npm/linux/package.json"])
    release(repo)
    expected = package(
        "app", "0.5.0", optionalDependencies={"linux": "0.5.0"}, devDependencies={"app": "0.4.0"}
    )
    assert json.loads(repo.read("package.json")) == expected


def test_a_yarn_lock_that_holds_a_copy_of_a_released_package_stops_the_release(repo):
    write(repo, two_packages("file:../core") | {"yarn.lock": '"core@file:core":\n  version "0.4.0"\n'})
    assert 'prepare = "yarn --cwd . install"' in refusal(repo, "locks")
