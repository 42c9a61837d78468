from tests.cli.driver import sma  # noqa: F401
from tests.web.driver import web  # noqa: F401
