""".NET types, declared in tables by family.

Each subpackage's `TYPES` says which of its modules declares each type, or the members of a core type.
A module is imported when a script first needs one of them.
"""

GROUPS = (
    "automation",
    "collections",
    "data",
    "io",
    "net",
    "numbers",
    "reflection",
    "security",
    "session",
    "text",
    "time",
    "web",
)
