from tests.manual.reader import reader  # noqa: F401
from tests.service.driver import service  # noqa: F401
