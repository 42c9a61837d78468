"""A check's findings as text, JSON, SARIF, a web page, and the skeleton of a mocks file."""
