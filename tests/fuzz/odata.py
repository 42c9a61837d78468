"""OData's addresses and query options, sent to the whole web application within this process."""

import asyncio
import os
from urllib.parse import quote

import httpx

from cmdlets import CATALOG
from grammar.source import Source
from runtime import authoring, launching
from runtime.access.model import PassKind, Role
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.settings import Settings
from smaflow.web.app import make_app
from smaflow.web.pool import Pool
from tests.fuzz.mutating import mutate, words
from tests.fuzz.targets import TextTarget
from tests.web.driver import TENANT

_FILTERS = {
    "Jobs": (
        "JobStatus eq 'New' and (ErrorCount gt 0 or not (EndTime ne null))",
        f"JobID ge guid'{TENANT}' and CreationTime lt datetime'2040-01-02T03:04:05.678'",
        "substringof('a''%',tolower(JobException)) eq false or length(JobStatus) le 3L",
        "StartTime eq datetimeoffset'0001-01-01T00:00:00+01:00' or LastModifiedTime gt '/Date(1)/'",
    ),
    "Runbooks": ("startswith(RunbookName,'M') and LogDebug eq true", "endswith(toupper(Tags),Description)"),
    "JobContexts": (f"RunbookVersionID ne '{TENANT}' and ScheduleID eq null",),
    "JobParameters": ("Name eq 'N' and Value ne '1'",),
}
_OPTIONS = (
    "Jobs?$orderby=CreationTime desc,JobStatus&$top=2&$skip=1&$inlinecount=allpages&$select=JobID,EndTime",
    f"Jobs?$orderby=StartTime,ErrorCount&$skiptoken=datetime'2020-01-01T00:00:00',1,guid'{TENANT}'&$format=json",
    f"Runbooks?$skiptoken=guid'{TENANT}'&$top=1",
    f"JobParameters(JobContextID=guid'{TENANT}',Name='N')/Value/$value",
    "Jobs(guid'JOB')/JobContext/JobParameters/$count",
    "JobStreams/GetStreamItems?jobId='JOB'&streamType='Any'&streamsCreatedSinceDateTime=datetime'2020-01-01'&$skiptoken=1",
)


class OData(TextTarget):
    cases = 30_000
    marks = (
        *"()',/ -:.$=",
        *words("eq ne lt ge and or not null true JobStatus JobID EndTime ErrorCount"),
        *("length(", "tolower(", "guid'", "datetime'", "''", "9999", "999999999999999999", "&$top=", "&$skip="),
    )
    seeds = (*(f"{name}?$filter={each}" for name, filters in _FILTERS.items() for each in filters), *_OPTIONS)

    def prepare(self, folder):
        settings = Settings(folder / "home", os.environ.get("SMA_FUZZ_DATABASE_URL"))
        with Installation(settings) as installation:
            source, user = Source("Main.ps1", "workflow Main { param($N) }"), installation.user
            draft = installation.runbooks.save_draft(authoring.define(source, CATALOG), user)
            authoring.publish(installation, CATALOG, draft, user)
            for n in range(3):
                self.job = launching.start(ServiceHost(installation), CATALOG, "Main", {"N": n})
            account = installation.users.add(folder.name, Role.ADMIN, None)
            headers = {"Authorization": f"Bearer {installation.passes.issue(account, PassKind.TOKEN)}"}
        transport = httpx.ASGITransport(make_app(Pool(settings)))
        self.client = httpx.AsyncClient(transport=transport, headers=headers, base_url=f"http://127.0.0.1/{TENANT}/")
        self.run = asyncio.Runner().run
        assert sum(map(self.feed, self.seeds)) == len(self.seeds) - 1  # One names a parameter that is not there.

    def make(self, dice):
        if dice.random() < 0.3:
            return super().make(dice)
        name = dice.choice(["Jobs", *_FILTERS])
        return f"{name}?$filter={mutate(_FILTERS[name], self.marks, dice)}"

    def feed(self, text):
        path, _, query = quote(text.replace("JOB", self.job.id), "/?&=$(),'", errors="surrogatepass").partition("?")
        address = f"/{TENANT}/{path.replace('.', '%2E')}"[:60_000], query[:60_000]
        reply = self.run(self.client.get(self.client.base_url.copy_with(raw_path="?".join(address).encode()[:60_000])))
        assert reply.status_code in (200, 400, 404, 405, 406, 415), reply.text
        return reply.status_code == 200
