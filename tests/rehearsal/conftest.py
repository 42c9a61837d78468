import json
import socket

import pytest

from tests.cli.driver import home, migrated_home, sma  # noqa: F401

STATUSES = {"safe": 0, "unsafe": 1, "inconclusive": 3}


@pytest.fixture
def rehearse(sma, tmp_path):  # noqa: F811
    """Rehearse a runbook's text, check the verdict and that the scratch folder is gone, and return the report."""
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    sma.environment["TMPDIR"] = str(temporary)

    def run(runbook, verdict, *options, mocks=None):
        options += ("--mocks", sma.write(mocks, "mocks.ps1")) if mocks else ()
        done = sma("rehearse", sma.write(runbook), "--json", *options, status=STATUSES[verdict])
        assert list(temporary.iterdir()) == []
        return json.loads(done.stdout)

    return run


@pytest.fixture
def port():
    """That of a listener which nobody may call."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
