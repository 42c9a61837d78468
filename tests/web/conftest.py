from tests.web.driver import web  # noqa: F401
