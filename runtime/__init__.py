"""Durable jobs: the store, job states, leases and assets."""
