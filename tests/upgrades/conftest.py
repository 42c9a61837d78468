from tests.service.driver import service  # noqa: F401
