import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine, inspect

from runtime import migrations, schema
from runtime.database import SCHEMA_VERSION
from runtime.errors import BadSetting, StoreError
from runtime.installation import Installation
from runtime.model import Actor
from runtime.settings import Settings
from tests.cli.driver import ROOT, posix_only
from tests.databases import sqlite_only

OPEN = """
import sys
from runtime.installation import Installation
from runtime.settings import Settings
import runtime.jobs.store
{before}
with Installation(Settings.from_environment()) as installation:
    assert list(installation.jobs.newest_first()) == []
{after}
"""


def open_elsewhere(home, before="", after="", url=""):
    command = [sys.executable, "-c", OPEN.format(before=before, after=after)]
    environment = os.environ | {"SMA_HOME": str(home), "SMA_DATABASE_URL": url}
    return subprocess.Popen(
        command, env=environment, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def test_the_migrations_add_up_to_the_schema(home, database_url):
    url = database_url.replace("://", "+psycopg://") if database_url else f"sqlite:///{home}/smaflow.db"
    with create_engine(url, poolclass=NullPool).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        inspector = inspect(connection)
        for table in schema.metadata.tables.values():
            assert inspector.get_pk_constraint(table.name)["constrained_columns"] == table.primary_key.columns.keys()
    assert ScriptDirectory.from_config(migrations.configuration()).get_current_head() == SCHEMA_VERSION


@sqlite_only
def test_commits_are_synced_to_a_write_ahead_log(store):
    assert store.sql("PRAGMA journal_mode") == [("wal",)]
    assert store.sql("PRAGMA synchronous") == [(2,)]


def test_processes_that_start_together_migrate_once(tmp_path):
    before = "import runtime.migrations; print('ready', flush=True); sys.stdin.read()"
    processes = [open_elsewhere(tmp_path / "new", before) for _ in range(3)]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
    for process in processes:
        process.stdin.close()
    for process in processes:
        with process:
            assert process.wait() == 0
    with closing(sqlite3.connect(tmp_path / "new/smaflow.db")) as database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [(SCHEMA_VERSION,)]


def test_a_current_database_opens_without_sqlalchemy(home):
    process = open_elsewhere(home, after="print(sorted({'sqlalchemy', 'alembic'} & set(sys.modules)))")
    assert process.communicate()[0] == "[]\n"


def test_a_failed_migration_leaves_nothing_half_done(tmp_path):
    with closing(sqlite3.connect(tmp_path / "smaflow.db")) as database:
        database.execute("CREATE TABLE variables (of_another_program)")
        with pytest.raises(StoreError, match="variables already exists"):
            _ = Installation(Settings(tmp_path)).jobs
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == [("variables",)]


def test_a_newer_database_is_refused_untouched(home):
    path = home / "smaflow.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript("UPDATE alembic_version SET version_num = '9999'; PRAGMA journal_mode = DELETE")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"newer release.*9999"):
        _ = Installation(Settings(home)).jobs
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "smaflow.db").write_text("a shopping list\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        _ = Installation(Settings(tmp_path)).jobs
    assert (tmp_path / "smaflow.db").read_text() == "a shopping list\n" * 100


@sqlite_only
def test_a_damaged_statement_cache_is_made_again(home, connect):
    [cached] = (home / "cache").glob("statements-*")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:100])
    assert connect().submit().job.state == "Queued"
    assert cached.read_bytes() == whole


@sqlite_only
def test_a_writer_outwaits_a_lock(home, store):
    with closing(sqlite3.connect(home / "smaflow.db", isolation_level=None, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        release = threading.Timer(0.05, other.rollback)
        release.start()
        assert store.submit().job.state == "Queued"
        release.join()


@posix_only
def test_files_are_private_to_their_owner(tmp_path):
    umask = os.umask(0)
    try:
        with Installation(Settings(tmp_path / "home")) as installation:
            installation.variables.set("a", b"b", Actor("tester"))
            installation.presence.announce()
            modes = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")}
    finally:
        os.umask(umask)
    assert {"home", "key", "smaflow.db", "smaflow.db-wal", "smaflow.db-shm", "cache", "owners"} <= set(modes)
    assert set(modes.values()) == {0}


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("mysql://sma:hunter2@db/sma", "mysql database, which is not supported"),
        ("postgresql://sma:hunter2@[db/sma", "is not of the form postgresql://"),
        ("postgresql://sma:my@hunter2@127.0.0.1/sma", "%40"),
        ("postgresql://sma:my/hunter2@127.0.0.1/sma", "%2F"),
        ("sqlite://", "does not name a file"),
        ("sqlite:///:memory:", "does not name a file"),
        ("password=hunter2", "does not name a file"),
    ],
)
def test_an_unusable_url_is_refused_without_its_password(tmp_path, url, complaint):
    with pytest.raises(BadSetting, match=complaint) as refusal:
        _ = Installation(Settings(tmp_path, url)).jobs
    assert "hunter2" not in str(refusal.value)


def test_the_url_selects_the_file(tmp_path):
    with Installation(Settings(tmp_path / "home", f"sqlite:///{tmp_path}/other/jobs.db")) as installation:
        assert list(installation.jobs.newest_first()) == []
    assert [path.name for path in tmp_path.rglob("*.db")] == ["jobs.db"]


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan", "inf"])
def test_a_bad_lease_is_refused(seconds):
    with pytest.raises(BadSetting, match="SMA_LEASE_SECONDS"):
        Settings.from_environment({"SMA_HOME": "anywhere", "SMA_LEASE_SECONDS": seconds})
