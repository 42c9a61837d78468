import os
import shutil
import time

import pytest

from tests.casefiles import ENVIRONMENT
from tests.cli.driver import home, migrated_home  # noqa: F401
from tests.databases import cluster, database_url  # noqa: F401


def pytest_configure():
    os.environ.update(ENVIRONMENT)
    if hasattr(time, "tzset"):
        time.tzset()


@pytest.fixture(scope="session")
def pwsh():
    """The path of real PowerShell, the oracle."""
    path = shutil.which("pwsh")
    if path is None:
        pytest.skip("PowerShell (pwsh) is not on the PATH")
    return path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report
