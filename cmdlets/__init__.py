"""The built-in commands. Each subpackage lists its own, so that a module is imported only when it is called."""

from interpreter.commands.catalog import Catalog

GROUPS = ("core", "data", "files", "formatting", "objects", "security", "session", "sma", "system", "text", "web")

CATALOG = Catalog(f"cmdlets.{group}" for group in GROUPS)
