"""The operators, as functions of their operands."""
