"""Backups. One is an SQLite file, whichever database it came from."""
