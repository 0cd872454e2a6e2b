"""The patch and shell tools of the OpenAI Agents SDK."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from steadyhand.text.patch import MOVE, parse_section
from steadyhand.tools import apply_patch, shell
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result
from steadyhand.tools.schema import Schema, object_schema
from steadyhand.tools.toolbox import Toolbox

if TYPE_CHECKING:
    import agents

_TEXT: Schema = {"type": "string"}
_REFUSED = 126  # The shells' exit code for a command that could not be run.


def apply_patch_tool(box: Toolbox, **options: Any) -> "agents.ApplyPatchTool":
    """Return the SDK's `ApplyPatchTool`, backed by a Toolbox. `options` go to its constructor.

    The SDK sends one file at a time, and each is changed wholly or not at all.
    """
    import agents

    parameters = object_schema(["action", "file"], action=_TEXT, file=_TEXT, diff=_TEXT, move_to=_TEXT)
    tool = replace(apply_patch.build_tool(), parameters=parameters, run=_apply)

    async def apply(action: str, operation: agents.ApplyPatchOperation) -> agents.ApplyPatchResult:
        diff = None if action == "Delete" else operation.diff
        arguments = {"action": action, "file": operation.path, "diff": diff, "move_to": operation.move_to}
        result = await box._runner.arun(tool, arguments)
        return agents.ApplyPatchResult("failed" if result.is_error else "completed", result.text)

    class Editor:
        async def create_file(self, operation: agents.ApplyPatchOperation) -> agents.ApplyPatchResult:
            return await apply("Add", operation)

        async def update_file(self, operation: agents.ApplyPatchOperation) -> agents.ApplyPatchResult:
            return await apply("Update", operation)

        async def delete_file(self, operation: agents.ApplyPatchOperation) -> agents.ApplyPatchResult:
            return await apply("Delete", operation)

    return agents.ApplyPatchTool(editor=Editor(), **options)


def _apply(call: Call, action: str, file: str, diff: str = "", move_to: str = "") -> Result:
    call.guard_writes = True
    body = diff.replace("\r\n", "\n").split("\n")
    if move_to:
        body.insert(0, f"{MOVE} {move_to}")
    # The SDK's own editor puts added lines with no context after the previous hunk, or else at the top.
    section = replace(parse_section(action, file, body), appends=False)
    return apply_patch.apply_sections(call, [section])


def shell_tool(box: Toolbox, **options: Any) -> "agents.ShellTool":
    """Return the SDK's `ShellTool`, backed by a Toolbox. `options` go to its constructor.

    Its protocol has no terminals, so a command is killed at its time-out.
    """
    import agents

    workspace = box._runner.workspace
    if workspace.terminals is None:
        raise ValueError("this Toolbox has no shell: give it an Environment that has one")
    tool = shell.build_tool(workspace.terminals, workspace.limits, background=False)

    async def execute(request: agents.ShellCommandRequest) -> agents.ShellResult:
        action = request.data.action
        timeout = (action.timeout_ms or 0) / 1000
        outputs = []
        for command in action.commands:
            result = await box._runner.arun(tool, {"command": command, "timeout": timeout})
            outputs.append(_to_shell_output(command, result))
            if result.is_error:
                break
        return agents.ShellResult(outputs, action.max_output_length)

    return agents.ShellTool(executor=execute, **options)


def _to_shell_output(command: str, result: Result) -> "agents.ShellCommandOutput":
    import agents

    if result.exit_code is None and not result.timed_out:
        return agents.ShellCommandOutput("", result.text, agents.ShellCallOutcome("exit", _REFUSED), command)
    outcome = agents.ShellCallOutcome("timeout" if result.timed_out else "exit", result.exit_code)
    return agents.ShellCommandOutput(result.stdout, result.stderr + "\n".join(result.notes), outcome, command)
