"""Fixtures that give a test each kind of database in turn. The PostgreSQL cluster is the tests' own."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psutil
import psycopg
import pytest

from runtime.installation import Installation
from runtime.settings import Settings

sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
postgresql_only = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def find_postgresql():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = [shutil.which("pg_ctl"), *sorted(glob.glob("/usr/lib/postgresql/*/bin/pg_ctl"), reverse=True)]
    return next((Path(path).parent for path in found if path), None)


class Cluster:
    def __init__(self, programs, *settings):
        self.programs = programs
        self.folder = Path(tempfile.mkdtemp(prefix="smaflow-postgresql-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.run("initdb", "--username=sma", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        with open(self.folder / "data/postgresql.conf", "a") as configuration:
            lines = [f"port = {self.port}", "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''", *settings]
            configuration.write("\n".join([*lines, ""]))
        # Its input ends when this process does, however that happens, so that no server is ever left behind.
        tidy = 'read line; "$0" stop --pgdata "$1/data" --mode immediate; rm -r "$1"'
        self._keeper = subprocess.Popen(
            ["sh", "-c", tidy, programs / "pg_ctl", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            user=self.user,
            cwd="/",
            start_new_session=True,
        )
        self.start()

    def run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run("pg_ctl", "start", "--log", self.folder / "log")

    def stop(self, mode="immediate"):
        self.run("pg_ctl", "stop", "--mode", mode)

    def processes(self):
        """All but the first, which starts the others again after a crash."""
        return psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0])).children()

    def url(self, database):
        return f"postgresql://sma@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchall()

    def create(self, template="template1"):
        name = f"test_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def close(self):
        self._keeper.communicate()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    if (programs := find_postgresql()) is None:
        pytest.skip("PostgreSQL's server is not installed")
    cluster = Cluster(programs, "fsync = off", "shared_buffers = 32MB")  # Only its processes are ever killed.
    cluster.template = cluster.create()
    cluster.home = tmp_path_factory.mktemp("postgresql") / "home"
    with Installation(Settings(cluster.home, cluster.url(cluster.template))) as installation:
        assert list(installation.jobs.newest_first()) == []
    yield cluster
    cluster.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, home):
    """For SMA_DATABASE_URL. None is the SQLite file in `home`."""
    if request.param == "sqlite":
        yield None
        return
    cluster = request.getfixturevalue("cluster")
    shutil.copytree(cluster.home / "cache", home / "cache", dirs_exist_ok=True)
    name = cluster.create(cluster.template)
    yield cluster.url(name)
    cluster.sql(f"DROP DATABASE {name} WITH (FORCE)")
