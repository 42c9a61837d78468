"""Each `sma` here has a cap on memory and on CPU time, which its workers' processes inherit."""

import resource

import pytest

from tests.web.driver import Web


class Capped(Web):
    memory_bytes = 2 << 30
    cpu_seconds = 20

    def start(self, *arguments, **options):
        process = super().start(*arguments, **options)
        resource.prlimit(process.pid, resource.RLIMIT_AS, (self.memory_bytes,) * 2)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (self.cpu_seconds,) * 2)
        return process

    def run(self, text, *arguments, status=0):
        done = self("run", self.write(text), *arguments, status=status)
        assert "smaflow failed here" not in done.stderr, done.stderr
        return done

    def errors_of(self, statements):
        """Runs each on a line of its own, and returns the message of the error that each ends with."""
        report = "'{0} {1}' -f $_.InvocationInfo.ScriptLineNumber, ($_ -replace '(?s)^(.{200}).*(.{200})$', '$1$2')"
        lines = [f"try {{ {each}; 'no error' }} catch {{ {report} -replace '\\n' }}" for each in statements]
        found = [line.split(" ", 1) for line in self.run("\n".join(lines)).stdout.splitlines()]
        assert [place for place, _ in found] == [str(number + 1) for number in range(len(lines))], found
        return [message for _, message in found]


def _capped(home, database_url, tmp_path, tmp_path_factory):
    (tmp_path / "work").mkdir()
    driver = Capped(home, tmp_path / "work", tmp_path_factory.getbasetemp() / "bytecode", database_url)
    yield driver
    driver.close()


@pytest.fixture
def sma(home, tmp_path, tmp_path_factory):
    yield from _capped(home, None, tmp_path, tmp_path_factory)


@pytest.fixture
def service(home, database_url, tmp_path, tmp_path_factory):
    """On each kind of database in turn."""
    yield from _capped(home, database_url, tmp_path, tmp_path_factory)
