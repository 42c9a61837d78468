"""Accounts for the web service and the portal. Whoever can run `sma` on the installation needs none."""
