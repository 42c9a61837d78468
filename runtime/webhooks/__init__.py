"""Webhooks: addresses whose token starts one runbook, as in Azure Automation."""
