"""Types by the module that declares them."""

_AUTOMATION = "System.Management.Automation"

TYPES: dict[str, tuple[str, ...]] = {
    "code_text": (f"{_AUTOMATION}.Language.CodeGeneration",),
    "delegates": (
        "System.Delegate",
        "System.Action",
        "System.Comparison`1",
        "System.Converter`2",
        "System.Predicate`1",
        *(f"System.Action`{count}" for count in range(1, 5)),
        *(f"System.Func`{count}" for count in range(1, 6)),
    ),
    "interlocked": ("System.Threading.Interlocked",),
    "member_infos": tuple(
        f"{_AUTOMATION}.PS{name}"
        for name in (
            "AliasProperty",
            "MemberInfo",
            "MemberSet",
            "MemberTypes",
            "Method",
            "MethodInfo",
            "NoteProperty",
            "Property",
            "PropertyInfo",
            "PropertySet",
            "ScriptMethod",
            "ScriptProperty",
        )
    ),
    "primitives": (f"{_AUTOMATION}.LanguagePrimitives",),
    "psobjects": (
        f"{_AUTOMATION}.PSObject",
        f"{_AUTOMATION}.PSObject+View",
        f"{_AUTOMATION}.PSObject+BaseView",
        f"{_AUTOMATION}.PSMemberInfoIntegratingCollection",
    ),
    "references": (f"{_AUTOMATION}.PSReference",),
    "runtime_types": (
        "System.Type",
        "System.Activator",
        "System.Reflection.RuntimeMethodInfo",
        "System.Reflection.RuntimePropertyInfo",
    ),
}
