"""The null of databases."""

from __future__ import annotations

from interpreter.dotnet.types import define_type
from interpreter.values.base import Frozen


class DBNull(Frozen):
    saved = ()

    def to_string(self) -> str:
        return ""


DB_NULL = DBNull()
"""Test with `isinstance`: one that was restored from a checkpoint is another object."""

define_type("System.DBNull", DBNull).constant("Value", DB_NULL)
