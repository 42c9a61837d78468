"""Types by the module that declares them."""

TYPES: dict[str, tuple[str, ...]] = {
    "big_integers": ("System.Numerics.BigInteger",),
    "bit_converter": ("System.BitConverter",),
    "booleans": ("System.Boolean", "System.Management.Automation.SwitchParameter"),
    "convert": ("System.Convert", "System.Base64FormattingOptions", "System.TypeCode"),
    "enums": ("System.Enum",),
    "maths": ("System.Math", "System.MidpointRounding"),
    "objects": ("System.Object",),
    "parsing": ("System.Globalization.NumberStyles",),
    "primitives": (
        "System.Byte",
        "System.Decimal",
        "System.Double",
        "System.Int16",
        "System.Int32",
        "System.Int64",
        "System.SByte",
        "System.Single",
        "System.UInt16",
        "System.UInt32",
        "System.UInt64",
    ),
    "randoms": ("System.Random",),
}
