"""The built-in commands, one module a family."""
