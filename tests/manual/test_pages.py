"""Each page's examples, run from its Markdown. What a page takes for granted is set up here."""

import json
import re
import subprocess
import sys
import tomllib
from datetime import date

import httpx
import msgspec

from interpreter.snapshot import decode_value
from runtime.access.model import Role
from runtime.installation import Installation
from runtime.settings import Settings
from tests import harness
from tests.cli.driver import PATIENCE, ROOT, until
from tests.manual.reader import follows, is_shown
from tests.plug_ins.packages import install
from tests.porting.support import write
from tests.porting.test_check_command import ESTATE
from tests.web.driver import PASSWORD

FARM = 'workflow Restart-Farm { param([string[]] $Servers) foreach ($server in $Servers) { "Restarted $server" } }'
RESTARTED = ["Restarted web01", "Restarted web02"]


@follows("README.md")
def test_readme(reader, service):
    reader.pass_over("$ make demo", because="It installs packages. tests/samples runs the demo and the installation.")
    reader.swaps[" ID"] = lambda: f" {service.job.id[:8]}"
    reader.console({"sma run": 75})
    reader.console()
    assert service.texts(service.when(service.job, "Suspended")) == ["Staged 2.4.1, and waiting for approval"]


@follows("docs/architecture.md")
def test_architecture(reader, service):
    service.write('workflow Restart-One($Name) { "Restarted $Name" }', "Restart-One.ps1")
    assert reader.script(reader.take("powershell")) == ["Restarted a", "Restarted b"]
    assert service.job.checkpoint == 2
    reader.pass_over("cursor =", because="It is a sketch of generated code.")
    reader.pass_over("sma worker", because="It is a diagram.")


@follows("docs/assets.md")
def test_assets(reader, service):
    installation = service.installation
    reader.console(typed="a password")
    assert installation.credentials.read("SqlAdmin")[1] == "a password"
    assert "a key" not in reader.console(typed="a key")
    variable, value = installation.variables.read("ApiKey")
    assert (variable.encrypted, decode_value(value)) == (True, "a key")
    service("asset", "import", service.write(reader.take("json"), "Mail-Automation.json"))
    assert [field.encrypted for field in installation.connection_types.find("Mail").fields] == [False, True]


@follows("docs/backups.md")
def test_backups(reader, service, cluster):
    service.installation.credentials.set("Sql", "sa", "a password", service.user)
    restored, url = service.folder / "restored", cluster.url(cluster.create(cluster.template))
    reader.swaps = {"/backups/": "./", "/vault/": "./", "postgresql://sma@db.example.org/sma": url}
    for home in (service.home, restored):
        reader.swaps["/var/lib/smaflow"] = home
        reader.console()
    reader.console()
    with Installation(Settings(restored, url)) as moved:
        assert moved.credentials.read("Sql")[1] == "a password"


@follows("docs/batch.md")
def test_batch(reader, service):
    for name in ("Update-Server", "Test-Server", "Send-Report"):
        service.publish(f"workflow {name} {{ Add-Content done.txt {name}$env:SMA_JOB_ARRAY_INDEX }}")
    reader.swaps["--array 200"] = "--array 2"
    assert re.search("Children +2 Queued", reader.console())
    service.worker(slots=1)
    service.when(service.job, "Completed")
    *steps, last = service.lines("done.txt")
    assert last == "Send-Report"
    assert all(steps.index(f"Update-Server{index}") < steps.index(f"Test-Server{index}") for index in range(2))


@follows("docs/check.md")
def test_check(reader, service):
    write(service.folder, ESTATE)
    reader.console()
    allowed = f"workflow Main {{\n{reader.take('powershell')}}}"
    files = [service.write(allowed), service.write(re.sub("#.*", "", allowed), "Warned.ps1")]
    found = json.loads(service("check", *files, "--json").stdout)
    assert [{each["code"] for each in file["warnings"]} for file in found] == [
        set(),
        {"repeated-action", "long-loop", "lost-error"},
    ]


@follows("docs/checkpoint-format.md")
def test_checkpoint_format(reader):
    host = harness.MemoryHost()
    harness.attempt(harness.link_text("workflow Main { Checkpoint-Workflow }", reader.folder), host, reader.folder)
    parts = dict(zip(re.findall(r"\w+", reader.take("")), msgspec.msgpack.decode(host.chunks[0]), strict=True))
    assert parts["version"] == 1 and all(type(record[0]) is int for record in parts["records"])


@follows("docs/cmdlets.md")
def test_cmdlets(reader, service):
    service.publish(FARM)
    service.worker()
    assert list(filter(None, reader.script(reader.take("powershell")))) == RESTARTED
    reader.swaps["sma01,sma01.contoso.example"] = "127.0.0.2,127.0.0.3"
    reader.console()
    assert (
        service("-c", "(Get-SmaRunbook -WebServiceEndpoint https://127.0.0.3).RunbookName").stdout == "Restart-Farm\n"
    )


@follows("docs/hosts.md")
def test_hosts(reader):
    reader.pass_over("workflow Stop-Lab", because="It needs Azure and Windows. tests/hosts has stand-ins for both.")


@follows("docs/jobs.md")
def test_jobs(reader, service):
    customers = "$customers = @{ Email = 'ana@localhost' }, @{ Email = 'ben@localhost' }"
    notice = "$notice = @{ From = 'it@localhost'; Subject = 'Notice'; SmtpServer = '127.0.0.1' }"
    runbook = service.write(f"workflow Main {{ {customers}; {notice}\n{reader.take('powershell')} }}")
    assert is_shown(
        "...Unavoidable: ran twice...Send-MailMessage...Verdict: safe...", service("rehearse", runbook).stdout
    )

    reader.script(
        "workflow Main { $Server = 'web01'; Checkpoint-Workflow; if ($Server -eq 'web01') { throw } $Server }",
        status=75,
    )
    reader.swaps["3f2a"] = service.job.id[:4]
    assert reader.console() == "web02\n"


@follows("docs/plug-ins.md")
def test_plug_ins(reader, service):
    site, source = service.folder / "site", reader.take("python")
    entries = tomllib.loads(reader.take("toml"))["project"]["entry-points"]["smaflow.cmdlets"]
    install(site, "greetings", "", "\n".join(map(" = ".join, entries.items())))
    (site / "greetings.py").write_text(source)
    service.environment["PYTHONPATH"] += f":{site}"
    reader.console()


@follows("docs/python.md")
def test_python(reader, service):
    service.publish(reader.take("powershell"))
    service.worker()
    command = [sys.executable, "-c", reader.take("python")]
    done = subprocess.run(command, env=service.environment, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout.splitlines(), done.stderr) == (RESTARTED, "")


@follows("docs/rehearsal.md")
def test_rehearsal(reader, service):
    sample = (ROOT / "samples/Update-VM.ps1").read_text()
    service.write(sample.replace("    Checkpoint-Workflow\n", ""), "Update-VM.ps1")
    reader.console({"sma rehearse": 1})
    runbook = service.write("workflow Main { if (-not (Get-Mailbox ana)) { $null = New-Mailbox ana } }")
    mocks = service.write(reader.take("powershell"), "mocks.ps1")
    assert "Verdict: safe" in service("rehearse", runbook, "--mocks", mocks).stdout


@follows("docs/reliability.md")
def test_reliability(reader):
    reader.pass_over("$ make faults", because="It takes ten minutes. tests/faults runs a short campaign.")


@follows("docs/runbooks.md")
def test_runbooks(reader, service):
    service.write(reader.take("powershell"), "Restart-Farm.ps1")
    assert reader.console().splitlines() == RESTARTED
    for version in (2, 3, 4):
        service.publish(f"workflow Restart-Farm {{ {version} }}")
    reader.console()
    bundle = service.installation.runbooks.bundle("Restart-Farm")
    assert (bundle.version.number, bundle.sources[0].text.strip()) == (5, "workflow Restart-Farm { 3 }")


@follows("docs/schedules.md")
def test_schedules(reader, service):
    year = date.today().year + 1
    reader.swaps = {"2031-03-09 02:30:00 CET": "...", "2031": year, "2035": year + 4}
    reader.console()
    assert f"March 9, {year}" in "".join(reader.script(reader.take("powershell")))
    assert [each.name for each in service.installation.schedules.all()] == ["Nightly"]


@follows("docs/transfer.md")
def test_transfer(reader, service):
    write(service.folder, {"from-sma/Restart-Farm.ps1": FARM})
    reader.console()
    assert service.lines("automation/runbooks/Restart-Farm.ps1") == [FARM]


@follows("docs/web-service.md")
def test_web_service(reader, service, pwsh):
    service.publish("workflow Greet { param([int] $Times) 1..$Times | ForEach-Object { 'Hello' } }")
    service.publish('workflow Restart-Site { param($Region) throw "$Region is down" }')
    reader.swaps = {"sma serve": "sma serve --port 0", ":9090": ":..."}
    link = re.search(r"http\S+token=\S+", reader.console())[0]
    assert httpx.get(link, trust_env=False).status_code == 303
    url = link.partition("/sign-in")[0]
    reader.pass_over("location /", because="It needs nginx. tests/web/test_serving.py sends what it would.")

    reader.swaps = {"https://sma.example.com:9090": url}
    service.installation.users.add("ana", Role.OPERATOR, PASSWORD)
    typed = (
        f"function Get-Credential {{ [pscredential]::new('ana', (ConvertTo-SecureString '{PASSWORD}' -AsPlainText)) }}"
    )
    plain_http = "$PSDefaultParameterValues['Invoke-RestMethod:AllowUnencryptedAuthentication'] = $true"
    script = service.folder / service.write(f"{typed}\n{plain_http}\n{reader.take('powershell')}", "client.ps1")
    done = subprocess.run([pwsh, "-NoProfile", "-File", script], capture_output=True, text=True, timeout=4 * PATIENCE)
    assert done.stdout.split() == ["Hello", "Hello"], done.stderr

    webhook = reader.console().strip()
    service.publish(reader.take("powershell"))
    service.configure(FailureRunbook="Send-Alert")
    assert httpx.post(webhook, trust_env=False).status_code == 202
    alert = service.when(until(lambda: service.job.runbook_name == "Send-Alert" and service.job), "Completed")
    assert is_shown("Restart-Site is Suspended: ...west is down...", "".join(service.texts(alert)))


@follows("docs/windows-paths.md")
def test_windows_paths(reader, service):
    reader.swaps = {"=/srv/sma/": "=FOLDER/", "=/data/": "=FOLDER/", "=/mnt/": "=FOLDER/", "FOLDER": service.folder}
    write(service.folder, {f"{name}/a.txt": name for name in ("c", "exports", "reports")})
    reader.shell(reader.take("sh").strip())
    reader.shell(r"sma -c 'Get-Content C:\a.txt, D:\Exports\a.txt, \\files\reports\a.txt'", "c\nexports\nreports")


@follows("docs/workers.md")
def test_workers(reader, service):
    reader.console()
    service.when(service.job, "Suspended")
    reader.pass_over("$ sudo", because="It installs a service.")
    reader.swaps = {"sma01": "w1", "sma02": "w2"}
    reader.console()
    assert reader.shell("sma worker deploy").split() == ["w1", "w2"]


@follows("docs/workflow-rules.md")
def test_workflow_rules(reader, service):
    service.write(
        "workflow Update-VM {" + "\n" * 7 + "    InlineScript {\n        Checkpoint-Workflow\n}}", "Update-VM.ps1"
    )
    reader.shell("sma run Update-VM.ps1", reader.take(""), status=2)
    commands = 'function New-Server($Name) { @{ Id = "$Name-1" } }; function Start-Server($Id) { "Started $Id" }'
    script = f"workflow Main {{ $Name = 'web'; {commands}\n{reader.take('powershell')} }}"
    assert harness.run(script).stdout == "Started web-1\n"
