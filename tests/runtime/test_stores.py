"""Where the two databases differ, or let two changes overlap, each store must still give the same answer."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from runtime.access.model import PassKind, Role
from runtime.assets.model import Field
from runtime.backups.copying import tables_of
from runtime.errors import Conflict, NotFound, Refused
from runtime.jobs.saved import digest_of
from runtime.jobs.submitting import Terms
from runtime.runbooks import Definition
from runtime.schedules.timing import Timing
from tests.cli.driver import PATIENCE, until
from tests.databases import postgresql_only

DAILY = Timing.of(None, cron="0 0 * * *", zone="UTC")


def publish(store, name="Main", text="'one'"):
    runbooks, definition = store.installation.runbooks, Definition(name, False, text)
    return runbooks.publish(runbooks.save_draft(definition, store.actor), definition, store.actor)


def overlap(cluster, first, hold, meanwhile):
    """Run `meanwhile` until it waits for the transaction in which `first` has done `hold`. Then commit that."""
    with ThreadPoolExecutor(1) as pool:
        with first.database:
            hold()
            first.database.rows("now")  # Sends what was held back.
            second = pool.submit(meanwhile)
            until(lambda: second.done() or waits(cluster))
        return second.result(PATIENCE)


def waits(cluster):
    return cluster.sql("SELECT pid FROM pg_locks WHERE NOT granted")


def uses_of_text(store):
    it, actor, runbook = store.installation, store.actor, publish(store)
    user = it.users.add("ana", Role.READER)
    it.variables.set("Known", b"", actor)
    it.connections.create("Known", "Azure", {}, actor)
    finders = (it.variables, it.credentials, it.certificates, it.connections, it.connection_types, it.modules)
    return [
        *(each.find for each in (*finders, it.runbooks, it.schedules, it.users, it.webhooks)),
        *(it.variables.with_id, it.runbooks.version, it.runbooks.bundle, it.webhooks.open, it.passes.revoke),
        lambda text: it.variables.remove(text, actor),
        lambda text: it.variables.set(text, b"", actor),
        lambda text: it.variables.set("New", b"", actor, description=text),
        lambda text: it.variables.describe("Known", text, actor),
        lambda text: it.credentials.set("New", text, "password", actor),
        lambda text: it.connection_types.set("New", [Field(text)], actor),
        lambda text: it.connections.create("New", text, {}, actor),
        lambda text: it.connections.update("Known", {text: 1}, actor),
        lambda text: it.runbooks.save_draft(Definition(text, False, "1"), actor),
        lambda text: it.runbooks.save_draft(Definition("New", False, "1"), actor, tags=text),
        lambda text: it.runbooks.configure(runbook, actor, description=text),
        lambda text: it.runbooks.configure(runbook, actor, pinned_to=text),
        lambda text: it.schedules.save(text, actor, timing=DAILY),
        lambda text: it.schedules.save("New", actor, timing=DAILY, description=text),
        lambda text: it.schedules.save("New", actor, timing=Timing.of(None, cron=f"0 0 * * {text}", zone="UTC")),
        lambda text: it.schedules.save("New", actor, timing=Timing.of(None, cron="0 0 * * *", zone=text)),
        lambda text: it.users.add(text, Role.READER),
        lambda text: it.passes.issue(user, PassKind.TOKEN, text),
        lambda text: it.webhooks.add(text, runbook, b""),
        lambda text: it.webhooks.add("New", runbook, b"", worker=text),
    ]


def test_text_that_a_database_cannot_hold_is_refused_and_never_reaches_it(store):
    uses = uses_of_text(store)
    before = store.dump()
    for use in uses:
        for text in ("a\0b", "a\ud800b", "a" * 5_000):
            with pytest.raises((Refused, NotFound)):
                use(text)
    assert store.dump() == before


def test_the_longest_names_fit_an_index_and_sort_by_code_point(store):
    it, chance = store.installation, random.Random(1)
    longest = "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(128))  # Four bytes each, uncompressible.
    names = ["%", "_", "a b", "a_c", "ab", "z", "é", longest]
    runbook = publish(store, longest[:64])
    for name in reversed(names):
        it.variables.set(name, b"", store.actor)
        it.schedules.save(name, store.actor, timing=DAILY)
        it.webhooks.add(name, runbook, b"")
    for each in (it.variables, it.schedules, it.webhooks):
        assert [found.name for found in each.all()] == [each.find(name.upper()).name for name in names] == names


def test_a_pin_and_a_limit_reach_a_job_whose_start_was_under_way(store):
    runbooks = store.installation.runbooks
    runbook = publish(store)
    bundle = runbooks.bundle("Main")
    runbooks.configure(runbook, store.actor, concurrency=1, pinned_to="W2")
    job = runbooks.start(bundle, b"", store.actor)
    assert (job.lane, job.pinned_to) == (runbook.id, "w2")
    runbooks.start(bundle, b"", store.actor, Terms(array_size=2))
    assert [(each.lane, each.pinned_to) for each in store.jobs.newest_first()] == [(runbook.id, "w2")] * 4
    with pytest.raises(Refused, match="only on the worker W2"):
        runbooks.start(bundle, b"", store.actor, Terms(worker="w1"))


@postgresql_only
@pytest.mark.parametrize("is_start_first", [True, False])
def test_a_start_and_a_new_limit_take_turns(connect, cluster, is_start_first):
    first, second = connect(), connect()
    starter, admin = (first, second) if is_start_first else (second, first)
    runbook = publish(admin)
    bundle = starter.installation.runbooks.bundle("Main")
    steps = [
        lambda: starter.installation.runbooks.start(bundle, b"", starter.actor),
        lambda: admin.installation.runbooks.configure(runbook, admin.actor, concurrency=1),
    ]
    overlap(cluster, first, *(steps if is_start_first else reversed(steps)))
    assert [job.lane for job in admin.jobs.newest_first()] == [runbook.id]


@postgresql_only
def test_a_change_of_settings_that_loses_a_deadlock_is_made_again(store, cluster, database_url):
    runbooks, runbook = store.installation.runbooks, publish(store)
    jobs = [runbooks.start(runbooks.bundle("Main"), b"", store.actor) for _ in range(2)]
    with closing(psycopg.connect(database_url)) as worker, ThreadPoolExecutor(1) as pool:
        worker.execute("SET deadlock_timeout = '1h'")  # So the other is the victim.
        worker.execute("SELECT FROM jobs WHERE number = %s FOR UPDATE", (jobs[1].number,))
        change = pool.submit(runbooks.configure, runbook, store.actor, pinned_to="w2")
        until(lambda: waits(cluster))
        worker.execute("SELECT FROM jobs WHERE number = %s FOR UPDATE", (jobs[0].number,))
        worker.commit()
        change.result(PATIENCE)
    assert [job.pinned_to for job in store.jobs.newest_first()] == ["w2", "w2"]


def test_nothing_is_attached_to_a_runbook_that_has_just_gone(store):
    it, runbook = store.installation, publish(store)
    schedule = it.schedules.save("Nightly", store.actor, timing=DAILY)
    it.runbooks.remove(runbook, store.actor)
    with pytest.raises(NotFound, match="'Main' has been removed"):
        it.schedules.link(schedule, runbook, b"", store.actor)
    with pytest.raises(NotFound, match="'Main' has been removed"):
        it.webhooks.add("Hook", runbook, b"")


def test_an_edit_of_an_older_text_loses_nobody_their_draft(store):
    runbooks, runbook, seen = store.installation.runbooks, publish(store), digest_of("'one'")
    runbooks.save_draft(Definition("Main", False, "'ana'"), store.actor, seen=seen)
    with pytest.raises(Conflict, match="tester has changed 'Main'"):
        runbooks.save_draft(Definition("Main", False, "'ben'"), store.actor, seen=seen)
    with pytest.raises(Conflict):
        runbooks.discard_draft(runbook, store.actor, seen=seen)
    assert runbooks.bundle("Main", draft=True).sources[0].text == "'ana'"


@postgresql_only
def test_of_two_who_create_one_secret_the_second_is_told(connect, cluster):
    first, second = connect(), connect()

    def create(store, password):
        return lambda: store.installation.credentials.set("Sql", "sa", password, store.actor, replace=False)

    with pytest.raises(Conflict, match="named 'Sql' already"):
        overlap(cluster, first, create(first, "first"), create(second, "second"))
    assert second.installation.credentials.read("Sql")[1] == "first"


def test_a_password_that_was_changed_while_it_was_checked_wins_no_session(store):
    users, passes = store.installation.users, store.installation.passes
    checked = users.add("ana", Role.ADMIN)
    changed = users.set_password("ana", "a new password")
    with pytest.raises(Conflict):
        passes.issue(checked, PassKind.SESSION)
    users.remove("ana")
    with pytest.raises(NotFound):
        passes.issue(changed, PassKind.SESSION)


@postgresql_only
def test_a_new_password_ends_a_session_that_is_being_issued(connect, cluster):
    first, second = connect(), connect()
    passes, user, issued = first.installation.passes, first.installation.users.add("ana", Role.ADMIN), []
    overlap(
        cluster,
        first,
        lambda: issued.append(passes.issue(user, PassKind.SESSION)),
        lambda: second.installation.users.set_password("ana", "a new password"),
    )
    assert passes.holder(issued[0], PassKind.SESSION) is None


@postgresql_only
def test_a_backup_is_not_cut_short_by_the_servers_timeouts(store, cluster, database_url):
    names = [f"{each}_timeout" for each in ("statement", "lock", "idle_in_transaction_session")]
    for name in names:
        cluster.sql(f"ALTER DATABASE {database_url.rpartition('/')[2]} SET {name} = '1min'")
    with tables_of(store.installation, writing=False) as tables:
        assert [list(tables.read(f"SELECT current_setting('{name}')")) for name in names] == [[("0",)]] * 3
