"""The stored names of the values that are written in place. None of them may ever change."""

from __future__ import annotations

from interpreter.errors import PSError
from interpreter.flow import Break, Continue, Exit, Return
from interpreter.values import scalars

NUMBERS: dict[type, str] = {
    scalars.SByte: "int8",
    scalars.Byte: "uint8",
    scalars.Int16: "int16",
    scalars.UInt16: "uint16",
    scalars.UInt32: "uint32",
    scalars.Int64: "int64",
    scalars.UInt64: "uint64",
    scalars.Single: "single",
}
"""`[name, number]`"""

WIDE_INTEGERS: dict[type, str] = {int: "wide", scalars.BigInteger: "bigint"}
"""`[name, hexadecimal text]`"""

COLLECTIONS: dict[type, str] = {list: "list", tuple: "tuple", set: "set", frozenset: "frozenset"}
"""`[name, item...]`"""

DECORATED: dict[type, tuple[str, type]] = {
    scalars.SpelledInt: ("spelled int", int),
    scalars.SpelledDouble: ("spelled double", float),
    scalars.DecoratedString: ("decorated string", str),
}
"""`[name, bare value, attributes]`"""

THROWN: dict[type, str] = {PSError: "error", Break: "break", Continue: "continue", Return: "return", Exit: "exit"}
"""`[name, attributes]`: what a `catch` is handling, or what waits for a `finally` to end."""

LONG_TEXT = "long text"
"""The tag of a record that holds a string, so that it is stored once however many checkpoints refer to it."""
