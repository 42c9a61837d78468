"""Commands: what they declare, how arguments bind to them, and how they run in a pipeline."""
