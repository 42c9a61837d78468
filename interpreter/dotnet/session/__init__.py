"""Types by the module that declares them."""


def _types(names: str) -> tuple[str, ...]:
    return tuple(f"System.Management.Automation.{name}" for name in names.split())


ATTRIBUTES = (
    "Alias AllowEmptyCollection AllowEmptyString AllowNull Parameter ValidateCount ValidateLength ValidateNotNull "
    "ValidateNotNullOrEmpty ValidatePattern ValidateRange ValidateScript ValidateSet"
)

TYPES: dict[str, tuple[str, ...]] = {
    "commands": _types(
        "CommandInfo CommandTypes AliasInfo ApplicationInfo CmdletInfo ExternalScriptInfo FilterInfo FunctionInfo "
        "ScriptInfo WorkflowInfo"
    ),
    "attributes": (
        "System.Attribute",
        *_types("RuntimeDefinedParameter RuntimeDefinedParameterDictionary"),
        *(f"{name}Attribute" for name in _types(ATTRIBUTES)),
    ),
    "jobs": (
        *_types("Job JobState JobStateInfo PSRemotingJob PSRemotingChildJob ContainerParentJob"),
        "Microsoft.PowerShell.ThreadJob.ThreadJob",
    ),
    "modules": _types("PSModuleInfo ModuleType"),
    "parameters": _types(
        "CommandParameterInfo CommandParameterSetInfo ParameterMetadata ParameterSetMetadata PSTypeName"
    ),
    "remoting": _types("Runspaces.PSSession"),
    "runspaces": _types(
        "PowerShell PowerShellAsyncResult PSDataStreams Runspaces.LocalRunspace Runspaces.RunspaceFactory "
        "Runspaces.RunspacePool Runspaces.SessionStateProxy"
    ),
    "verbs": _types("VerbInfo"),
    "console": ("System.ConsoleColor",),
}
