"""`[NullString]::Value`, which stays null where a string is wanted."""

from __future__ import annotations

from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.values.scalars import NullString

define_type(f"{AUTOMATION}.Language.NullString", NullString).constant("Value", NullString())
