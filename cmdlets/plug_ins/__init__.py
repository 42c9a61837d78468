"""Cmdlets that other Python packages supply. docs/plug-ins.md is their authors' guide."""
