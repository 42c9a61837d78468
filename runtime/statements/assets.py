"""Assets."""

from __future__ import annotations

from sqlalchemy import delete

from runtime.model import Variable
from runtime.schema.assets import variables
from runtime.statements.building import NOW, Statements, columns, given, insert, update

_variables = columns(variables, *Variable._fields)
_named = given(variables, "folded_name")

STATEMENTS: Statements = {
    "add_variable": insert(variables, created_at=NOW, modified_at=NOW),
    "set_variable": update(variables, "description", "sealed_value", modified_at=NOW).where(*_named),
    "get_variable": _variables.add_columns(variables.c.sealed_value).where(*_named),
    "list_variables": _variables.order_by(variables.c.folded_name),
    "delete_variable": delete(variables).where(*_named),
}
