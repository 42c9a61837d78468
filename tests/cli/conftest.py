from tests.cli.driver import sma  # noqa: F401
