"""The types that the language itself needs. Their members are declared by their families."""

from __future__ import annotations

from decimal import Decimal

from interpreter.dotnet.types import TYPES_BY_CLASS, NetType, define_interface, define_type
from interpreter.values import scalars
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.objects import PSObject, Reference
from interpreter.values.tables import Hashtable, OrderedDictionary

OBJECT = define_type("System.Object")
VALUE_TYPE = define_type("System.ValueType")

ICOMPARABLE = define_interface("System.IComparable")
IDISPOSABLE = define_interface("System.IDisposable")
FORMAT_PROVIDER = define_interface("System.IFormatProvider")
IENUMERATOR = define_interface("System.Collections.IEnumerator")
IENUMERABLE = define_interface("System.Collections.IEnumerable")
ICOLLECTION = define_interface("System.Collections.ICollection", IENUMERABLE)
ILIST = define_interface("System.Collections.IList", ICOLLECTION)
IDICTIONARY = define_interface("System.Collections.IDictionary", ICOLLECTION)
IENUMERABLE_OF = define_interface("System.Collections.Generic.IEnumerable`1", IENUMERABLE)
ICOLLECTION_OF = define_interface("System.Collections.Generic.ICollection`1", IENUMERABLE_OF)
ILIST_OF = define_interface("System.Collections.Generic.IList`1", ICOLLECTION_OF)


def _primitive(name: str, python: type) -> NetType:
    return define_type(name, python, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))


BOOLEAN = _primitive("System.Boolean", bool)
CHAR = _primitive("System.Char", scalars.Char)
SBYTE = _primitive("System.SByte", scalars.SByte)
BYTE = _primitive("System.Byte", scalars.Byte)
INT16 = _primitive("System.Int16", scalars.Int16)
UINT16 = _primitive("System.UInt16", scalars.UInt16)
INT32 = _primitive("System.Int32", int)
UINT32 = _primitive("System.UInt32", scalars.UInt32)
INT64 = _primitive("System.Int64", scalars.Int64)
UINT64 = _primitive("System.UInt64", scalars.UInt64)
BIG_INTEGER = _primitive("System.Numerics.BigInteger", scalars.BigInteger)
SINGLE = _primitive("System.Single", scalars.Single)
DOUBLE = _primitive("System.Double", float)
DECIMAL = _primitive("System.Decimal", Decimal)
STRING = define_type("System.String", str, interfaces=(ICOMPARABLE, IENUMERABLE_OF.of_arguments(CHAR)))
TYPES_BY_CLASS.update({scalars.SpelledInt: INT32, scalars.SpelledDouble: DOUBLE, scalars.DecoratedString: STRING})

VOID = define_type("System.Void", base=VALUE_TYPE)
ENUM = define_type("System.Enum", base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
NULLABLE = define_type("System.Nullable`1", base=VALUE_TYPE)
TYPE = define_type("System.Type")
RUNTIME_TYPE = define_type("System.RuntimeType", NetType, base=TYPE)

ARRAY = define_type("System.Array", interfaces=(ILIST, ILIST_OF))
OBJECT_ARRAY = Array.net_type = OBJECT.array()
ARRAY_LIST = define_type("System.Collections.ArrayList", ArrayList, interfaces=(ILIST,))
HASHTABLE = define_type("System.Collections.Hashtable", Hashtable, interfaces=(IDICTIONARY,))
ORDERED = define_type("System.Collections.Specialized.OrderedDictionary", OrderedDictionary, interfaces=(IDICTIONARY,))

PSOBJECT = define_type("System.Management.Automation.PSObject")
"""What `[psobject]` and `[pscustomobject]` name. Values are not wrapped, so nothing has this type."""
CUSTOM_OBJECT = define_type("System.Management.Automation.PSCustomObject", PSObject)
REFERENCE = define_type("System.Management.Automation.PSReference", Reference)
SWITCH = define_type("System.Management.Automation.SwitchParameter", scalars.Switch, base=VALUE_TYPE)
