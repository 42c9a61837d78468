import pytest

from cmdlets import CATALOG
from cmdlets.plug_ins import finding
from interpreter.host import Effect
from tests import harness
from tests.plug_ins.packages import install

SOURCE = '''
from pydantic import BaseModel

class Colour(Enum):
    RED = 1
    GREEN = 2

@dataclass
class Disk:
    size_gb: int
    tags: list[str] = field(default_factory=list)
    spare: "Disk | None" = None

@cmdlet("Show-Typed", effects="none")
def typed(
    text: str = "", number: int = 0, real: float = 0, money: Decimal = 0, data: bytes = b"", when: datetime = 0,
    day: date = 0, span: timedelta = 0, guid: UUID = 0, path: Path = 0, colour: Colour = 0, size: Literal["S", "M"] = 0,
    numbers: list[int] = 0, names: set[str] = 0, table: dict[str, int] = 0, disk: Disk = 0, maybe: int | None = 0,
    credential: Credential = 0, force: bool = False, anything=0,
):
    return " ".join(repr(value) for value in locals().values() if value not in (0, "", b""))

@cmdlet("Get-Python", effects="none")
def python(code: Annotated[str, Param(position=0)]):
    return eval(code)

@cmdlet("Invoke-Python")
def run(context: Context, code: Annotated[str, Param(position=0)]):
    exec(code)

@cmdlet("Get-Numbers", effects="reads")
def numbers(context: Context, upward: Annotated[bool, Param(help="Which way to count.")] = True):
    """Counts.

    It never ends."""
    try:
        yield from range(0, 10**9) if upward else range(0, -10**9, -1)
    finally:
        context.warning("closed")

@cmdlet("Get-Total", effects="none")
def total(numbers: Annotated[Iterable[int], Param(pipeline=True)]):
    return sum(numbers)

class Person(BaseModel):
    first_name: str

@cmdlet("Test-Model", effects="none")
def model(model: Person):
    return model

@cmdlet("Get-Date", effects="none")
def get_date():
    return "not the built-in one"

@cmdlet("Use-Socket")
def odd(value: complex): ...

@cmdlet("Use-Async")
async def later(): ...

@cmdlet("Use-Common")
def common(verbose: bool = False): ...

@cmdlet("Get-Twice")
def twice(): ...
'''


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install(folder, "trial_plug_in", SOURCE)
    install(folder, "rival_plug_in", '@cmdlet("Get-Twice")\ndef twice(): ...')
    install(folder, "broken_plug_in", "import no_such_library", "Get-Broken = broken_plug_in:anything")
    install(folder, "leaving_plug_in", "sys.exit(3)", "Get-Leaving = leaving_plug_in:anything")
    install(folder, "bare_plug_in", "def bare(): ...", "Get-Bare = bare_plug_in:bare")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        vars(CATALOG).pop("plug_ins", None)
        yield
    vars(CATALOG).pop("plug_ins", None)


def shown(script, folder=None):
    result = harness.run(script, folder)
    assert result.stderr == ""
    return result.stdout.strip()


@pytest.mark.parametrize(
    ("arguments", "received"),
    [
        ("-Text 007 -Number '12' -Real 2", "'007' 12 2.0"),
        ("-Number 2.5", "2"),
        ("-Number 123456789012345678901234567890123n", "123456789012345678901234567890123"),
        ("-Number '123456789012345678901234567890123'", "123456789012345678901234567890123"),
        ("-Money 1.10d -Data 1,2", r"Decimal('1.10') b'\x01\x02'"),
        (
            "-When '2024-02-29 13:00' -Day '2024-03-01'",
            "datetime.datetime(2024, 2, 29, 13, 0) datetime.date(2024, 3, 1)",
        ),
        (
            "-When ([datetimeoffset]'2024-01-01T00:00Z')",
            "datetime.datetime(2024, 1, 1, 0, 0, tzinfo=datetime.timezone.utc)",
        ),
        ("-Span 00:01:00", "datetime.timedelta(seconds=60)"),
        ("-Guid ([guid]::Empty)", "UUID('00000000-0000-0000-0000-000000000000')"),
        ("-Colour green -Size m", "<Colour.GREEN: 2> 'M'"),
        ("-Numbers 5 -Names a,a", "[5] {'a'}"),
        ("-Table @{ a = '1' }", "{'a': 1}"),
        (
            "-Disk @{ SizeGB = '4'; Spare = [pscustomobject]@{ size_gb = 1; Tags = 'x' } }",
            "Disk(size_gb=4, tags=[], spare=Disk(size_gb=1, tags=['x'], spare=None))",
        ),
        ("-Maybe $null -Force", "None True"),
        (
            "-Credential ([pscredential]::new('me', (ConvertTo-SecureString pw -AsPlainText)))",
            "Credential(user_name='me')",
        ),
        (
            "-Anything @(1L, [char]'c', [pscustomobject]@{ Day = [DayOfWeek]1; Of = @{ 2 = $null } })",
            "[1, 'c', {'Day': 'Monday', 'Of': {2: None}}]",
        ),
    ],
)
def test_arguments_arrive_as_plain_python(arguments, received):
    assert shown(f"Show-Typed {arguments}") == received


def test_damaged_metadata_hides_no_other_package(tmp_path, monkeypatch):
    install(tmp_path, "damaged_plug_in", "", "this is no entry point")
    monkeypatch.syspath_prepend(tmp_path)
    assert "get-total" in finding.installed()


def test_a_pydantic_model_goes_in_and_out():
    assert shown("(Test-Model -Model @{ FirstName = 7 }).FirstName.Length") == "1"


def test_a_path_is_resolved_as_the_script_would(tmp_path):
    (tmp_path / "inner").mkdir()
    assert str(tmp_path / "inner/a/b.txt") in shown(r"cd inner; Show-Typed -Path .\a\b.txt", tmp_path)


@pytest.mark.parametrize(
    "arguments", ["-Number x", "-Size XL", "-Disk 5", "-Disk @{ Tags = 'a' }", "-Table 5", "-No 1"]
)
def test_a_wrong_argument_is_a_binding_error(arguments):
    script = f"try {{ Show-Typed {arguments} }} catch [Management.Automation.ParameterBindingException] {{ 'refused' }}"
    assert shown(script) == "refused"


@pytest.mark.parametrize(
    ("python", "question", "answer"),
    [
        (
            "[1, 2**31, 2**63]",
            "$x[0].GetType().Name; $x[1].GetType().Name; $x[2] + 1",
            "Int32 Int64 9223372036854775809",
        ),
        ("[[1, 2], (3,)]", "$x.Count; $x[0][1]; $x[1].Count", "2 2 1"),
        ("dict(b=1, a=[None])", "$x.Keys; $x.B; $x.a.Count", "b a 1 1"),
        ("dict(a=1, A=2)", "$x['a']; $x['A']", "1 2"),
        ("Disk(4, spare=Disk(1))", "$x.pstypenames[0]; $x.SizeGb; $x.Spare.SizeGb", "Disk 4 1"),
        ("datetime(2024, 2, 29, 1, tzinfo=timezone.utc)", "$x.ToString('o')", "2024-02-29T01:00:00.0000000Z"),
        ("(date(2024, 3, 1), timedelta(days=1))", "($x[0] - $x[1]).Day", "29"),
        ("Decimal('1.10')", "$x * 2", "2.20"),
        ("b'ab'", "$x.GetType().Name; $x[1]", "Byte[] 98"),
        ("[Path('a'), Colour.RED, UUID(int=0)]", "$x[0, 1]; $x[2] -eq [guid]::Empty", "a RED True"),
        ("Credential('me', 'hunter2')", "$x.UserName; $x.GetNetworkCredential().Password", "me ***"),
        ("None", "$null -eq $x", "True"),
    ],
)
def test_results_are_script_values_that_survive_a_checkpoint(python, question, answer):
    script = (
        f'workflow W {{ $v = Get-Python "{python}"; Suspend-Workflow; InlineScript {{ $x = $using:v; {question} }} }}'
    )
    assert shown(script).split() == ["<suspended>", *answer.split()]


@pytest.mark.parametrize(
    ("command", "kind", "message"),
    [
        ("Invoke-Python 'raise ValueError(\"bad\")'", "ArgumentException", "bad"),
        ("Invoke-Python 'open(\"/no/such\")'", "IO.FileNotFoundException", "No such file"),
        ("Invoke-Python 'assert False'", "Exception", "AssertionError"),
        ("Invoke-Python 'sys.exit(2)'", "Exception", "sys.exit(2)"),
        ("Get-Python 'object()'", "InvalidCastException", "returned a object"),
        ("Get-Python '(a := [], a.append(a))'", "ArgumentException", "contains itself"),
        ("Get-Python '(1 // n for n in [0])'", "DivideByZeroException", "by zero"),
    ],
)
def test_an_exception_is_an_error_to_catch(command, kind, message):
    assert message in shown(f"try {{ {command} }} catch [{kind}] {{ $_.Exception.Message }}")


def test_an_uncaught_exception_ends_its_statement_and_names_the_line():
    result = harness.run("'a'\nInvoke-Python 'raise OSError(\"full\")'\n$Error[0].FullyQualifiedErrorId")
    assert result.stdout == "a\nOSError,Invoke-Python\n"
    assert "case.ps1:2:1: Invoke-Python: full" in result.stderr


def test_the_context_writes_to_the_streams():
    code = "context.keep_secret(str(2**20)); context.verbose(2**20); context.error(ValueError(1))"
    assert shown(f"Invoke-Python '{code}' -Verbose -ea 0 -ev seen; $seen.Count") == "VERBOSE: ***\n1"
    assert shown(f"try {{ Invoke-Python '{code}' -ea Stop }} catch [ArgumentException] {{ 'stopped' }}") == "stopped"


def test_a_time_limit_ends_a_sleep():
    script = """workflow W {
        try { Invoke-Python 'context.sleep(600)' -PSActionRunningTimeoutSec 1 } catch [TimeoutException] { 'late' } }"""
    assert shown(script) == "late"


def test_a_generator_streams_and_is_closed():
    assert shown("Get-Numbers -Upward $false | Select-Object -First 3 | Get-Total") == "WARNING: closed\n-3"
    assert shown("Get-Total -Numbers 1, 2; @() | Get-Total") == "3\n0"


def test_effects_pass_the_gate_unless_there_are_none(tmp_path):
    host = harness.MemoryHost()
    script = "Get-Python 1; Invoke-Python pass; Get-Numbers | Select-Object -First 2"
    harness.attempt(harness.link_text(script, tmp_path), host, tmp_path)
    assert host.effects == [(Effect.PLUG_IN, name) for name in ("Invoke-Python", "Get-Numbers", "Get-Numbers")]


def test_help_and_get_command():
    page = " ".join(shown("Get-Help Get-Numbers -Full").split())
    assert "SYNOPSIS Counts. SYNTAX Get-Numbers [-Upward <Boolean>]" in page
    assert "It never ends. PARAMETERS -Upward <Boolean> Which way to count." in page
    assert "Default value True" in page
    assert shown("(Get-Command -Module trial-plug-in -Verb Show).Name; & (gcm Get-Total) -Numbers 4") == "Show-Typed\n4"
    assert "Did you mean 'Get-Total'?" in harness.run("Get-Totl").stderr


def test_built_ins_functions_and_runbooks_come_first(tmp_path):
    (tmp_path / "Get-Total.ps1").write_text("workflow Get-Total { 'runbook' }")
    script = "function Get-Python { 'function' }; Get-Python; Get-Total; (Get-Date).GetType().Name"
    assert shown(script, tmp_path).split() == ["function", "runbook", "DateTime"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Get-Broken", "No module named 'no_such_library'"),
        ("Get-Leaving", "sys.exit(3)"),
        ("Get-Bare", "not a function with @cmdlet('Get-Bare')"),
        ("Use-Socket", "the type complex"),
        ("Use-Async", "it is async"),
        ("Use-Common", "verbose is taken"),
        ("Get-Twice", "rival-plug-in and trial-plug-in each supply"),
    ],
)
def test_a_broken_plug_in_says_why_and_harms_no_other(name, reason):
    lines = shown(f'try {{ {name} -Any 1 }} catch {{ "$_" }}; (Get-Help {name}*).Synopsis; Get-Python 1').splitlines()
    assert reason in lines[0]
    assert lines[1:] == [lines[0], "1"]
