"""Interfaces that only scripts' classes implement."""

from interpreter.dotnet.automation import TYPES
from interpreter.dotnet.types import define_interface

for _name in TYPES["interfaces"]:
    define_interface(_name)
