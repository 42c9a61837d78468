from tests.cli.driver import home, migrated_home, sma  # noqa: F401
