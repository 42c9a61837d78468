from tests.service.driver import service  # noqa: F401
from tests.web.driver import web  # noqa: F401
