"""The tables of commands and types agree with the code, with the manual, and with PowerShell."""

import json
import pkgutil
import re
import subprocess
import sys
from importlib import import_module

import pytest

import cmdlets
import interpreter.dotnet
from cmdlets import CATALOG
from interpreter.commands.declaring import DECLARED
from interpreter.dotnet.names import families
from interpreter.values.enums import EnumType
from smaflow import reference
from tests.casefiles import run_in_powershell

NEVER_NAMED = r"\.internal\.|^deserialized\.|\.psboundparametersdictionary$|^microsoft\.powershell\.commands\."
"""Types that belong to the engine or to one cmdlet's parameter."""

ASK_POWERSHELL = """
$asked = @'
%s
'@ | ConvertFrom-Json
$answer = @{ commands = @{}; types = @{} }
foreach ($command in Get-Command $asked.commands -CommandType Cmdlet, Function -ErrorAction Ignore) {
    $answer.commands[$command.Name] = @($command.Parameters.Keys)
}
foreach ($name in $asked.types) {
    $type = ($name -as [type]) ?? [psobject].Assembly.GetType($name)
    if ($type) {
        # The instances of an abstract base are checked under their own types.
        $kinds = $type.IsAbstract -and $name -in $asked.bases ? 'Public, Static' : 'Public, Instance, Static'
        $properties = $type.GetProperties($kinds) | Where-Object { -not $_.GetIndexParameters() }
        $answer.types[$name] = @($properties | ForEach-Object Name)
    }
}
$answer | ConvertTo-Json -Depth 3 -Compress
"""

# In a process of its own, where nothing else has declared a type or a command.
DECLARED_BY_MODULE = """
import json
from smaflow import reference
from interpreter.dotnet.types import TYPES_BY_KEY
reference.built_in_types()
print(json.dumps({"pages": reference.pages(), "types": list(TYPES_BY_KEY)}))
"""


@pytest.fixture(scope="module")
def fresh():
    return json.loads(
        subprocess.run([sys.executable, "-c", DECLARED_BY_MODULE], capture_output=True, check=True).stdout
    )


@pytest.fixture(scope="module")
def real(pwsh):
    types = [each.name for each in reference.built_in_types() if not (isinstance(each, EnumType) or each.is_interface)]
    bases = [each.base.name for each in reference.built_in_types() if each.base and not each.base.python]
    asked = json.dumps({"commands": list(CATALOG.names.values()), "types": types, "bases": bases})
    return json.loads(run_in_powershell(ASK_POWERSHELL % asked, pwsh).stdout)


def import_all(package):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)


@pytest.mark.parametrize("name", ["commands.md", "types.md"])
def test_the_manual_is_current(name, fresh):
    written = (reference.FOLDER / name).read_text(encoding="utf-8")
    assert written.splitlines() == fresh["pages"][name].splitlines(), "Run python -m smaflow.reference"


def test_each_group_lists_the_commands_that_its_modules_declare():
    import_all(cmdlets)
    declared = {each.name for each in DECLARED.values() if each.function.__module__.startswith("cmdlets.")}
    groups = [import_module(f"cmdlets.{group}") for group in cmdlets.GROUPS]
    listed = [name for group in groups for names in group.COMMANDS.values() for name in names]
    assert sorted(listed) == sorted(declared)


def test_aliases_lead_to_commands_and_hide_none():
    assert [alias.name for alias in CATALOG.aliases.values() if alias.target.lower() not in CATALOG.names] == []
    assert CATALOG.aliases.keys().isdisjoint(CATALOG.names)


def test_each_type_is_listed_once():
    groups = [import_module(f"interpreter.dotnet.{group}") for group in interpreter.dotnet.GROUPS]
    listed = [name for group in groups for names in group.TYPES.values() for name in names]
    assert sorted(listed) == sorted(each.name for each in reference.built_in_types())


def test_each_declared_type_can_be_found_before_its_module_is_imported(fresh):
    always = "import interpreter.execution, interpreter.dotnet.types as t; print(*t.TYPES_BY_KEY)"
    present = subprocess.run([sys.executable, "-c", always], capture_output=True, check=True, text=True).stdout.split()
    nameable = {key for key in fresh["types"] if not re.search(NEVER_NAMED, key)}
    assert nameable - set(families()) - set(present) == set()


def test_every_command_has_a_signature_and_help():
    assert [
        each.name for each in reference.built_in_commands() if not (each.signature() and each.function.__doc__)
    ] == []


def test_every_annotation_of_every_method_resolves():
    import_all(interpreter.dotnet)
    for net_type in reference.built_in_types():
        for members in (net_type.own, net_type.own_static):
            setters = [prop.setter for prop in members.properties.values() if prop.setter]
            for method in (*members.methods.values(), *setters, net_type.constructors):
                assert len(method.overloads.all) == len(method.functions), f"{net_type}.{method.name}"


def test_each_real_parameter_is_taken_or_refused_by_name(real):
    gaps = {}
    for name, parameters in real["commands"].items():
        ours = CATALOG.find(name.lower()).signature().names
        if missing := [parameter for parameter in parameters if parameter.lower() not in ours]:
            gaps[name] = " ".join(missing)
    assert len(real["commands"]) > 100
    assert gaps == {}


def test_each_real_property_is_there_or_refused_by_name(real):
    gaps = {}
    for net_type in reference.built_in_types():
        ours = {*net_type.instance.properties, *net_type.static.properties}
        ours.update(key for ancestor in net_type.ancestry() for key in ancestor.lacking)
        if missing := sorted({name for name in real["types"].get(net_type.name, ()) if name.lower() not in ours}):
            gaps[net_type.name] = " ".join(missing)
    assert len(real["types"]) > 200
    assert gaps == {}
