"""Running workflows with act: no Docker, and stand-ins for the actions that it would fetch."""

import json
import os
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
OUR_ACTION = "example/twinpage@v1"

_CHECKOUT = """
git init -q .
git remote add origin "${FORGE_URL/TOKEN/$TOKEN}"
if [[ -n "$FORGE_FOLDER" ]]; then git config "url.$FORGE_FOLDER.insteadOf" "$FORGE_URL"; fi
if [[ "$DEPTH" == 0 ]]; then git fetch -q origin; else git fetch -q --depth "$DEPTH" origin; fi
git switch -q "${REF:-main}"
if [[ "$GITHUB_EVENT_NAME" == pull_request ]]; then
  git fetch -q origin refs/pull/1/head
  git switch -q --detach
  git -c user.name=Forge -c user.email=forge@example.com merge -q --no-ff --no-edit FETCH_HEAD
fi
"""
_SETUP_PYTHON = """
dirname "$PYTHON" >> "$GITHUB_PATH"
echo "python-path=$PYTHON" >> "$GITHUB_OUTPUT"
"""
_QUICK_PYTHON = """#!/bin/sh
# Answers `python -I -m venv FOLDER` with the tests' own twinpage, and a pip that does nothing.
mkdir -p "$4/bin" && ln -s {twinpage} "$4/bin/twinpage" && ln -s "$(which true)" "$4/bin/pip"
"""


class Act:
    """Runs workflows against a forge.

    `url` is the forge's clone URL, with TOKEN where the job's token goes. `folder` may stand in for it.
    """

    def __init__(self, program, home, url, token, folder=""):
        self._program = program
        self._home = home
        self.token = token
        self._forge = {"FORGE_URL": url, "FORGE_FOLDER": str(folder)}
        self.python = home / "bin" / "python"
        """Set it to a real one to have twinpage really installed."""
        self.python.parent.mkdir(parents=True)
        self.python.write_text(_QUICK_PYTHON.format(twinpage=Path(sys.executable).with_name("twinpage")))
        self.python.chmod(0o755)

    def run(self, workflow, event, payload, secrets=(), variables=()):
        """Run a workflow for one event, and return the exit code and the log."""
        (self._home / "event.json").write_text(json.dumps(payload))
        command = [self._program, event, "-W", workflow, "-e", self._home / "event.json"]
        command += ["-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"]
        command += ["--no-cache-server", "--no-skip-checkout", "--action-offline-mode"]
        for name, folder in self._actions().items():
            command += ["--local-repository", f"{name}={folder}"]
        for name, value in {"GITHUB_TOKEN": self.token, **dict(secrets)}.items():
            command += ["--secret", f"{name}={value}"]
        for name, value in dict(variables).items():
            command += ["--var", f"{name}={value}"]
        # Like a runner, the job has no token and no git identity but what the workflow gives it.
        env = {name: value for name, value in os.environ.items() if name.startswith(("PATH", "PIP_", "SSL_"))}
        env |= {"HOME": str(self._home), "ACT_DISABLE_VERSION_CHECK": "1"}
        env["DOCKER_HOST"] = f"unix://{self._home}/no-docker"
        done = subprocess.run(command, cwd=workflow.parents[2], env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def _actions(self):
        """Write a stand-in for each action that the workflows use, and return its folder by its name."""
        given = {
            "REF": "${{ inputs.ref }}",
            "DEPTH": "${{ inputs.fetch-depth }}",
            "TOKEN": "${{ inputs.token }}",
        }
        defaults = {"ref": "", "fetch-depth": "1", "token": "${{ github.token }}"}
        key_as_token = 'echo "token=$KEY" >> "$GITHUB_OUTPUT"'
        return {
            "actions/checkout@v5": self._action("checkout", _CHECKOUT, given | self._forge, defaults),
            "actions/setup-python@v6": self._action(
                "python", _SETUP_PYTHON, {"PYTHON": str(self.python)}, {}, "python-path"
            ),
            "actions/create-github-app-token@v2": self._action(
                "app", key_as_token, {"KEY": "${{ inputs.private-key }}"}, {"private-key": ""}, "token"
            ),
            OUR_ACTION: self._our_action(),
        }

    def _action(self, name, script, env, inputs, output=None):
        action = {
            "name": name,
            "inputs": {key: {"default": value} for key, value in inputs.items()},
            "outputs": {output: {"value": f"${{{{ steps.only.outputs.{output} }}}}"}} if output else {},
            "runs": {
                "using": "composite",
                "steps": [{"id": "only", "shell": "bash", "env": env, "run": script}],
            },
        }
        return self._folder_with(name, yaml.safe_dump(action))

    def _our_action(self):
        """Copy only action.yml, since act would copy the whole repository with its virtual environment."""
        return self._folder_with("twinpage", (ROOT / "action.yml").read_text())

    def _folder_with(self, name, action):
        folder = self._home / "actions" / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "action.yml").write_text(action)
        return folder
