from prometheus_client.parser import text_string_to_metric_families

from runtime.failures import report_some
from runtime.jobs.store import Filter
from tests.cli.driver import until
from tests.databases import postgresql_only, sqlite_only

NOTIFY = 'workflow Notify { param([guid] $JobId, $RunbookName, $jobstatus) "$JobId $RunbookName $JobStatus" }'


def figures(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return {(each.name, each.labels.get("state")): each.value for family in families for each in family.samples}


def jobs_of(web, name):
    return list(web.jobs.newest_first(Filter(runbooks=[name])))


def settle(web):
    """Wait until no job runs and no failure is left to report."""
    database = web.installation.database

    def is_quiet():
        with database.snapshot():
            counts = dict(database.rows("count_uncompleted_jobs"))
            return counts.keys() <= {"Failed", "Suspended"} and not database.rows("any_failure")

    until(is_quiet)


def test_metrics_count_jobs_workers_and_checkpoints(web):
    client = web.program("reader")
    web.publish("workflow Main { Checkpoint-Workflow; Checkpoint-Workflow }")
    job = web.queue()
    waiting = until(lambda: (seen := figures(client))["smaflow_oldest_queued_job_age_seconds", None] and seen)
    assert (waiting["smaflow_jobs", "Queued"], waiting["smaflow_workers", "Serving"]) == (1, 0)
    web.worker(SMA_LEASE_SECONDS="3")
    web.when(job, "Completed")
    done = until(lambda: (seen := figures(client)).get(("smaflow_checkpoint_seconds_count", None)) == 2 and seen)
    assert done["smaflow_checkpoint_seconds_sum", None] > 0
    assert (done["smaflow_jobs", "Completed"], done["smaflow_oldest_queued_job_age_seconds", None]) == (1, 0)
    assert (done["smaflow_workers", "Serving"], done["smaflow_worker_slots", None]) == (1, 4)


@postgresql_only
def test_health_follows_the_database(web, database_url, cluster):
    client, name = web.stranger(), database_url.rpartition("/")[2]
    assert client.get("/health").json() == {"status": "ok"}
    cluster.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    cluster.sql(f"SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = '{name}'")
    reply = client.get("/health")
    assert (reply.status_code, name in reply.text) == (503, False)
    cluster.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert client.get("/health").status_code == 200


def test_each_failure_starts_the_failure_runbook_once_whichever_process_ended_the_job(web):
    web.publish(NOTIFY)
    web.publish("workflow Main { throw 'broken' }")
    web.publish("workflow Ask { Suspend-Workflow }")
    web.configure(FailureRunbook="notify")
    web("run", web.write("throw 'no'", "Local.ps1"), status=1)
    local, thrown = web.job, web.queue(retries=1)
    web.queue("Ask")
    web.worker("w1"), web.worker("w2")
    settle(web)
    web.host.resume(web.see(thrown))
    settle(web)
    expected = [f"{local.id} {local.runbook_name} Failed", *[f"{thrown.id} Main Suspended"] * 2]
    assert sorted(line for job in jobs_of(web, "Notify") for line in web.texts(job)) == sorted(expected)


def test_what_the_failure_runbook_starts_or_resumes_is_not_reported_to_it(web):
    web.publish("workflow Main { throw 'broken' }")
    web.publish("workflow Again { Start-SmaRunbook -Name Main }")
    web.publish("workflow Notify { param($JobId) Resume-SmaJob -Id $JobId; Start-SmaRunbook -Name Again; throw 'no' }")
    web.configure(FailureRunbook="Notify")
    first = web.queue()
    web.worker()
    settle(web)
    assert [len(jobs_of(web, name)) for name in ("Notify", "Main")] == [1, 2]
    assert web.see(first).attempt == 2


@sqlite_only
def test_failures_wait_for_a_runbook_that_is_not_there_yet(web):
    web.publish("throw 'no'")
    worker = web.worker()
    web.when(web.queue(), "Failed")
    assert report_some(web.installation) is None
    web.configure(FailureRunbook="Notify")
    web.queue()
    until(lambda: worker.events("failures.unreported"))
    web.publish(NOTIFY)
    settle(web)
    assert len(jobs_of(web, "Notify")) == 1
