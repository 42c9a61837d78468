"""How much the parser takes. docs/limits.md states the same figures."""

MAX_SOURCE_SIZE = 8 * 1024 * 1024
"""In bytes for a file, and in characters for text."""

MAX_NESTING = 500
"""Brackets and blocks open at once."""

MAX_TREE_DEPTH = 5000
"""Nodes from the root to a leaf. Each operator of `a + b + c + ...` adds one."""

MAX_REQUOTING = 8
"""Strings within one another whose code has its quotes doubled."""

MAX_NUMBER_LENGTH = 1000
"""Characters in a number."""

MAX_ATTRIBUTES = 500
"""Attributes before one `param` block, class or enum."""
