"""The members of script blocks and of variables."""

from __future__ import annotations

from typing import Any

from interpreter import ambient
from interpreter.dotnet.collections.lists import Collection
from interpreter.dotnet.types import NetType
from interpreter.evaluation import create_block
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.scope import Scope
from interpreter.scriptblock import SCRIPT_BLOCK, ScriptBlock
from interpreter.values.arrays import collapse
from interpreter.values.base import each
from interpreter.values.enums import define_enum
from interpreter.values.tables import Hashtable
from interpreter.variables import VARIABLE, VariableInfo

SCOPED_ITEM_OPTIONS = define_enum(
    "System.Management.Automation.ScopedItemOptions",
    {"None": 0, "ReadOnly": 1, "Constant": 2, "Private": 4, "AllScope": 8, "Unspecified": 16},
    flags=True,
)

SCRIPT_BLOCK.prop("File")(lambda block: block.code.program.path or None)
SCRIPT_BLOCK.prop("Module")(lambda block: block.module)
SCRIPT_BLOCK.lacks("Ast Attributes IsFilter IsConfiguration StartPosition DebuggerHidden Id")


@SCRIPT_BLOCK.method("Create", static=True)
def _create(text: str) -> ScriptBlock:
    return ScriptBlock(create_block(text).code)


@SCRIPT_BLOCK.method("Invoke")
def _invoke(block: ScriptBlock, *arguments: Any) -> Any:
    with ambient.session().ending_at_errors():
        return Collection(block.invoke(*arguments))


@SCRIPT_BLOCK.method("InvokeReturnAsIs")
def _invoke_as_is(block: ScriptBlock, *arguments: Any) -> Any:
    with ambient.session().ending_at_errors():
        return collapse(block.invoke(*arguments))


@SCRIPT_BLOCK.method("InvokeWithContext")
def _invoke_with(block: ScriptBlock, functions: Hashtable | None, variables: Any, *arguments: Any) -> Any:
    from interpreter.commands.functions import run_block
    from interpreter.commands.lookup import define_function

    session = ambient.session()
    scope = block.new_scope(session.scope)
    for name, body in functions.items() if functions else ():
        define_function(scope, name, body)
    scope.update({variable.key: variable.value for variable in each(variables) if variable is not None})
    output: list[Any] = []
    run_block(block, session, scope, output.append, arguments)
    return Collection(output)


@SCRIPT_BLOCK.method("GetSteppablePipeline")
def _steppable(block: ScriptBlock, origin: Any = None) -> Any:
    from interpreter.dotnet.automation.steppable import SteppablePipeline

    return SteppablePipeline.of(block)


@SCRIPT_BLOCK.method("GetNewClosure")
def _closure(block: ScriptBlock) -> ScriptBlock:
    from interpreter.modules import closure_of

    return ScriptBlock(block.code, closure_of(ambient.session().scope))


@VARIABLE.constructor
def _new_variable(net_type: NetType, name: str, value: Any = None) -> VariableInfo:
    variable = VariableInfo(Scope.root(), name)
    variable.scope.assign(variable.key, value)
    return variable


VARIABLE.prop("Name")(lambda variable: variable.name)
VARIABLE.prop("Value")(lambda variable: variable.value)
VARIABLE.prop("Options", hidden=True)(
    lambda variable: SCOPED_ITEM_OPTIONS.of(sum(SCOPED_ITEM_OPTIONS[option].number for option in variable.options))
)
add_views(VARIABLE, TableView(Column("Name", width=30), "Value"))
VARIABLE.lacks("Description Visibility Module ModuleName Attributes")


@VARIABLE.setter("Value")
def _set_value(variable: VariableInfo, value: Any) -> None:
    variable.scope.assign(variable.key, value)
