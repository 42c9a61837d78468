import os
import shutil
import time

import pytest

from tests.casefiles import ENVIRONMENT


def pytest_configure():
    os.environ.update(ENVIRONMENT)
    if hasattr(time, "tzset"):
        time.tzset()


@pytest.fixture(scope="session")
def pwsh():
    """The path of real PowerShell, the oracle."""
    path = shutil.which("pwsh")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PowerShell (pwsh) is not on the PATH")
    return path
