"""Schedules: when they are due (`timing`), their records (`store`), and starting their jobs (`firing`)."""
