"""Numbers of other widths than Int32 and Double, and the other small tagged values.

These subclass Python's own types, so test with `type(x) is int`, not `isinstance`. Python's arithmetic
on them gives a bare int or float: tag the result again. System.Decimal is `decimal.Decimal`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from interpreter.lazy import Memo
from interpreter.values.base import Frozen

if TYPE_CHECKING:
    from interpreter.values.objects import PSObject

INT32_MIN = -(2**31)
INT32_MAX = 2**31 - 1


class Integer(int):
    """The constructor does not check the range; conversions do."""

    __slots__ = ()
    limits: ClassVar[range]


class SByte(Integer):
    __slots__ = ()
    limits = range(-(2**7), 2**7)


class Byte(Integer):
    __slots__ = ()
    limits = range(2**8)


class Int16(Integer):
    __slots__ = ()
    limits = range(-(2**15), 2**15)


class UInt16(Integer):
    __slots__ = ()
    limits = range(2**16)


class UInt32(Integer):
    __slots__ = ()
    limits = range(2**32)


class Int64(Integer):
    __slots__ = ()
    limits = range(-(2**63), 2**63)


class UInt64(Integer):
    __slots__ = ()
    limits = range(2**64)


class BigInteger(int):
    __slots__ = ()


class Single(float):
    __slots__ = ()


class Char(str):
    """One UTF-16 unit."""

    __slots__ = ()


CHARS = Memo(Char)
"""Looking one up costs a fifth of making it."""


class SpelledInt(int):
    """An Int32 argument such as `007` or `2kb`, which is still that text when it is made a string."""

    spelling: str
    for_programs: str


class SpelledDouble(float):
    """A Double argument such as `1.10`, likewise."""

    spelling: str
    for_programs: str


class DecoratedString(str):
    """A string that carries more than its text."""

    extended: PSObject | None = None
    """The members that Add-Member has given it."""
    names_parameter = False
    """Whether it came into `$args` as a parameter's name, so that splatting passes it on as one."""


class NullString(Frozen):
    saved = ()

    def to_string(self) -> str:
        return ""


class Switch(Frozen):
    saved = ("present",)

    def __init__(self, present: bool) -> None:
        self.present = present

    def __bool__(self) -> bool:
        return self.present

    def to_string(self) -> str:
        return str(self.present)


ON = Switch(True)
OFF = Switch(False)
