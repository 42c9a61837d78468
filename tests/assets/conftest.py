from tests.cli.driver import sma  # noqa: F401
from tests.service.driver import service  # noqa: F401
