"""Types by the module that declares them."""


def _types(names: str) -> tuple[str, ...]:
    return tuple(f"System.Management.Automation.{name}" for name in names.split())


TYPES: dict[str, tuple[str, ...]] = {
    "commands": _types(
        "CommandInfo CommandTypes AliasInfo ApplicationInfo CmdletInfo ExternalScriptInfo FilterInfo FunctionInfo "
        "ScriptInfo WorkflowInfo"
    ),
    "console": ("System.ConsoleColor",),
}
