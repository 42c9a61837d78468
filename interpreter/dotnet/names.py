"""From a type's name, as scripts write it, to the type."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module

from interpreter import ambient
from interpreter.dotnet import GROUPS, core
from interpreter.dotnet.types import TYPES_BY_KEY, NetType, check_name_length

_AUTOMATION = "System.Management.Automation"
ACCELERATORS = {
    "array": "System.Array",
    "bigint": "System.Numerics.BigInteger",
    "bool": "System.Boolean",
    "byte": "System.Byte",
    "char": "System.Char",
    "cultureinfo": "System.Globalization.CultureInfo",
    "datetime": "System.DateTime",
    "decimal": "System.Decimal",
    "double": "System.Double",
    "float": "System.Single",
    "guid": "System.Guid",
    "hashtable": "System.Collections.Hashtable",
    "int": "System.Int32",
    "ipaddress": "System.Net.IPAddress",
    "long": "System.Int64",
    "mailaddress": "System.Net.Mail.MailAddress",
    "nullstring": f"{_AUTOMATION}.Language.NullString",
    "ordered": "System.Collections.Specialized.OrderedDictionary",
    "powershell": f"{_AUTOMATION}.PowerShell",
    "pscredential": f"{_AUTOMATION}.PSCredential",
    "psobject": f"{_AUTOMATION}.PSObject",
    "pscustomobject": f"{_AUTOMATION}.PSObject",
    "psmoduleinfo": f"{_AUTOMATION}.PSModuleInfo",
    "psaliasproperty": f"{_AUTOMATION}.PSAliasProperty",
    "psnoteproperty": f"{_AUTOMATION}.PSNoteProperty",
    "psscriptmethod": f"{_AUTOMATION}.PSScriptMethod",
    "psscriptproperty": f"{_AUTOMATION}.PSScriptProperty",
    "psvariable": f"{_AUTOMATION}.PSVariable",
    "ref": f"{_AUTOMATION}.PSReference",
    "regex": "System.Text.RegularExpressions.Regex",
    "runspacefactory": f"{_AUTOMATION}.Runspaces.RunspaceFactory",
    "sbyte": "System.SByte",
    "scriptblock": f"{_AUTOMATION}.ScriptBlock",
    "securestring": "System.Security.SecureString",
    "semver": f"{_AUTOMATION}.SemanticVersion",
    "short": "System.Int16",
    "string": "System.String",
    "switch": f"{_AUTOMATION}.SwitchParameter",
    "timespan": "System.TimeSpan",
    "type": "System.Type",
    "uint": "System.UInt32",
    "ulong": "System.UInt64",
    "uri": "System.Uri",
    "ushort": "System.UInt16",
    "version": "System.Version",
    "void": "System.Void",
    "wildcardpattern": f"{_AUTOMATION}.WildcardPattern",
    "x509certificate": "System.Security.Cryptography.X509Certificates.X509Certificate",
    "xml": "System.Xml.XmlDocument",
} | {
    name.lower(): f"{_AUTOMATION}.{name}Attribute"
    for name in (
        "Alias",
        "Parameter",
        "ValidateNotNullOrEmpty",
        "ValidatePattern",
        "ValidateRange",
        "ValidateScript",
        "ValidateSet",
    )
}
_ABBREVIATIONS = {full: short for short, full in reversed(ACCELERATORS.items())}
_ARRAY_SUFFIX = re.compile(r"\[(,*)\]$")

_built_in: dict[str, NetType] = {}


@cache
def families() -> dict[str, tuple[str, str]]:
    """The full name and the module of every declared type, by its lower-case name."""
    return {
        name.lower(): (name, f"interpreter.dotnet.{group}.{module}")
        for group in GROUPS
        for module, names in import_module(f"interpreter.dotnet.{group}").TYPES.items()
        for name in names
    }


def load_family(key: str) -> None:
    if key in families():
        import_module(families()[key][1])


def find_type(name: str, namespaces: tuple[str, ...] = (), own: dict[str, NetType] | None = None) -> NetType | None:
    """The type that `[name]` means, where the script is `using` those namespaces and defines `own` types."""
    session = ambient.current()
    defined = (session.job.types if session else {}) | (own or {})
    if defined and (key := name.lower()) in defined:
        return defined[key]
    may_be_defined = defined and ("[" in name or f"{key}attribute" in defined)
    if not may_be_defined and name in _built_in:
        return _built_in[name]
    found = _find(name, namespaces, defined)
    if found and not may_be_defined and not namespaces and " " not in name:
        _built_in[name] = found
    return found


def find_built_in_type(name: str, namespaces: tuple[str, ...] = ()) -> NetType | None:
    """`find_type`, blind to what any script has defined."""
    return _find(name, namespaces, {})


def require_type(name: str, namespaces: tuple[str, ...] = (), own: dict[str, NetType] | None = None) -> NetType:
    found = find_type(name, namespaces, own)
    if found is None:
        from interpreter.errors import nearest, runtime_error

        check_name_length(len(name))
        known = {full.rpartition(".")[2]: full for full, _ in families().values()} | {a: a for a in ACCELERATORS}
        hint = nearest(name.rpartition(".")[2], known, spell=lambda short: f"[{known[short]}]")
        raise runtime_error(f"Unable to find type [{name}].{hint}", "TypeNotFound", category="InvalidOperation")
    return found


def _find(name: str, namespaces: tuple[str, ...], defined: dict[str, NetType]) -> NetType | None:
    try:
        check_name_length(len(name))
        return _resolve(name.replace(" ", ""), namespaces, defined)
    except Exception as error:
        from interpreter.errors import PSError

        if isinstance(error, PSError):  # It is too long, as it stands or in full.
            return None
        raise


def _resolve(name: str, namespaces: tuple[str, ...], defined: dict[str, NetType]) -> NetType | None:
    if not name:
        return None
    if name.startswith("[") and name.endswith("]"):
        return _resolve(_split(name[1:-1])[0], namespaces, defined)
    if suffix := _ARRAY_SUFFIX.search(name):
        element = _resolve(name[: suffix.start()], namespaces, defined)
        return element and element.array(len(suffix[1]) + 1)
    if name.endswith("]"):
        head, _, inner = name[:-1].partition("[")
        arguments = [_resolve(argument, namespaces, defined) for argument in _split(inner)]
        generic = _resolve(head if "`" in head else f"{head}`{len(arguments)}", namespaces, defined)
        found = [argument for argument in arguments if argument]
        return generic.of_arguments(*found) if generic and len(found) == len(arguments) else None
    key = name.lower()
    if key in defined:
        return defined[key]
    for prefix in ("", "system.", *(f"{root}{space.lower()}." for space in namespaces for root in ("", "system."))):
        full = ACCELERATORS.get(key, prefix + key).lower()
        if full not in TYPES_BY_KEY:
            load_family(full)
        if full in TYPES_BY_KEY:
            return TYPES_BY_KEY[full]
    return None if key.endswith("attribute") else _resolve(f"{name}Attribute", namespaces, defined)


def _split(arguments: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    parts, depth = [""], 0
    for character in arguments:
        depth += (character == "[") - (character == "]")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def abbreviate(net_type: NetType) -> str:
    """The name as PowerShell shows it in `"$type"`: `int[]`, `System.Collections.Generic.List[string]`."""
    if net_type.element:
        return abbreviate(net_type.element) + net_type.name[net_type.name.rindex("[") :]
    if net_type.definition:
        return f"{net_type.definition.name.partition('`')[0]}[{','.join(map(abbreviate, net_type.arguments))}]"
    return "System.Object" if net_type is core.OBJECT else _ABBREVIATIONS.get(net_type.name, net_type.name)
