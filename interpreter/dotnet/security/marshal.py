"""The part of Marshal with which scripts read a SecureString. A pointer simply carries the text."""

from __future__ import annotations

from interpreter.dotnet.core import VALUE_TYPE
from interpreter.dotnet.security.credentials import SecureString
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import define_type
from interpreter.values.base import Frozen


class Pointer(Frozen):
    saved = ("text",)

    def __init__(self, text: str | None) -> None:
        self.text = text

    def to_string(self) -> str:
        return "0" if self.text is None else "1"


POINTER = define_type("System.IntPtr", Pointer, base=VALUE_TYPE)
POINTER.constant("Zero", Pointer(None))
POINTER.constant("Size", 8)
POINTER.lacks("MaxValue MinValue")
MARSHAL = define_type("System.Runtime.InteropServices.Marshal")

_HEAPS = ("BSTR", "CoTaskMemUnicode", "GlobalAllocUnicode", "CoTaskMemAnsi", "GlobalAllocAnsi")


@MARSHAL.method(*(f"SecureStringTo{heap}" for heap in _HEAPS), static=True)
def to_pointer(secure: SecureString) -> Pointer:
    return Pointer(required(secure, "s").text)


@MARSHAL.method("PtrToStringBSTR", "PtrToStringUni", "PtrToStringAuto", "PtrToStringAnsi", static=True)
def to_text(pointer: Pointer) -> str | None:
    """`Auto` reads UTF-16 as it does on Windows, where such scripts were written."""
    return pointer.text


@MARSHAL.method(*(f"ZeroFree{heap}" for heap in _HEAPS), "FreeBSTR", "FreeCoTaskMem", "FreeHGlobal", static=True)
def free(pointer: Pointer) -> None:
    """There is no unmanaged memory to release."""
