"""A package, so that none of that name which a library has installed can hide it."""
