"""Types by the module that declares them."""

TYPES: dict[str, tuple[str, ...]] = {}
