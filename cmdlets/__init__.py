"""The built-in commands. Each subpackage lists its own, so that a module is imported only when it is called."""

from collections.abc import Mapping

from interpreter.commands.catalog import Catalog
from interpreter.commands.model import Command

GROUPS = (
    "core",
    "data",
    "files",
    "formatting",
    "objects",
    "remoting",
    "security",
    "session",
    "sma",
    "system",
    "text",
    "web",
)


def _installed_plug_ins() -> Mapping[str, Command]:
    from cmdlets.plug_ins.finding import installed

    return installed()


CATALOG = Catalog((f"cmdlets.{group}" for group in GROUPS), _installed_plug_ins)
