"""Bringing runbooks and what they use into an installation, and writing them out again."""
