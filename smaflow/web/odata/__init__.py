"""SMA's web service: OData version 3, in the shapes that WCF Data Services gave it.

`sets/` describes each entity set once, in the terms of `model.py`. The rest is derived from that: `$metadata`, the
routes, Atom and JSON, and what a query may name. A filter is parsed to one tree, which `listing.py` evaluates over a
store's list, and `table.py` turns into SQL for the sets that can be large.
"""
