"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {}

ALIASES: dict[str, str] = {}
