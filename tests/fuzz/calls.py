"""Statements that give awkward arguments to members, operators and cmdlets. None has an outside effect."""

from functools import cache
from importlib import import_module
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from cmdlets import CATALOG
from grammar.decoding import make_source
from interpreter.dotnet import core
from interpreter.dotnet.names import find_type
from interpreter.errors import EXCEPTION
from interpreter.execution import Execution
from interpreter.linking import link
from interpreter.members import constructors_of
from interpreter.values.enums import EnumType
from interpreter.values.tables import Hashtable
from tests.fuzz.targets import Sealed, Target
from tests.harness import run

MODULES = {
    "automation": "exceptions progress records",
    "collections": """array_statics bit_arrays comparers data_sets data_tables data_rows db_null dictionaries
        dictionary_parts enumerators linked_lists linq lists pairs priority_queues queues results sets string_tables""",
    "data": "clixml conversions documents ordered reader_content writers",
    "net": "addresses networks uri_builders uris web_text",
    "numbers": "big_integers bit_converter booleans convert enums maths objects primitives randoms",
    "reflection": "code_text delegates member_infos primitives psobjects references runtime_types",
    "security": "hashes",
    "text": """base64_url builders characters cultures elements encodings expressions guids matches strings versions
        wildcards""",
    "time": "calendars date_members halves offset_members span_members stopwatches zones",
}
"""Only the types of these modules are called, and less what the next two name, which could take a text for a path."""
TYPES_LEFT_OUT = {"Activator", "XmlTextReader", "XmlTextWriter"}
MEMBERS_LEFT_OUT = ("Load", "Save", "ReadXml", "WriteXml", "XmlReader.Create", "XmlWriter.Create")
MEMBERS_LEFT_OUT += ("FindSystemTimeZoneById", "TryFindSystemTimeZoneById", "ConvertTimeBySystemTimeZoneId")
EXCEPTIONS = ("Exception", "AggregateException", "ArgumentException", "ArgumentOutOfRangeException")
"""The others have the same members."""
CMDLETS = {
    "Add-Member -PassThru -Force": "-MemberType 'NoteProperty' -Name 'n' -Value 1 -TypeName -NotePropertyMembers",
    "Compare-Object": "-ReferenceObject 1,2 -DifferenceObject 2,3 -Property -SyncWindow -Culture",
    "ConvertFrom-CliXml": "",
    "ConvertFrom-Csv": "-Delimiter -Header",
    "ConvertFrom-Json": "-Depth -DateKind",
    "ConvertFrom-StringData": "-Delimiter",
    "ConvertTo-CliXml": "-Depth",
    "ConvertTo-Csv": "-Delimiter -QuoteFields -UseQuotes",
    "ConvertTo-Html": "-Property -As -Title -Head -Body -PreContent -Meta -Charset",
    "ConvertTo-Json": "-Depth -EscapeHandling",
    "ConvertTo-Xml": "-Depth -As",
    "ForEach-Object": "-Process -Begin -End -MemberName -ArgumentList",
    "Format-Custom": "-Property -Depth",
    "Format-List": "-Property -GroupBy",
    "Format-Table": "-Property -GroupBy",
    "Format-Wide": "-Property -Column",
    "Get-Date": "-Date '2024-03-05' -Year -Month -Day -Hour -Millisecond -Format -UFormat -UnixTimeSeconds",
    "Get-Member": "-Name -MemberType",
    "Get-Random": "-SetSeed 1 -Minimum -Maximum -Count",
    "Get-Unique": "",
    "Group-Object": "-Property -Culture",
    "Join-String": "-Property -Separator -FormatString -OutputPrefix",
    "Measure-Object -AllStats": "-Property",
    "New-TimeSpan": "-Days -Seconds -Milliseconds -Start -End",
    "Out-String": "-Width",
    "Select-Object": "-Property -ExpandProperty -ExcludeProperty -First -Last -Skip -SkipLast -Index -SkipIndex",
    "Select-String": "-Pattern 'a' -Context -Culture",
    "Select-Xml": "-Content '<a/>' -XPath '/a' -Namespace",
    "Sort-Object": "-Property -Top -Bottom -Culture",
    "Test-Json": "",
    "Update-List": "-Property 'a' -Add 1 -Remove -Replace",
    "Where-Object": "-Property 'a' -Value -FilterScript",
}
"""The parameters to try, each with the value that it has meanwhile, if it needs one."""
NOT_PIPED = ("Compare-Object", "Get-Date", "Get-Random", "New-TimeSpan", "Select-Xml")
OPERATORS = (
    """+ - * / % -eq -lt -ceq -like -match -replace -split -join -contains -in -f -band -bxor -shl -shr -is -as"""
)

TRIAL = "try {{ $t = $r = $out = $null; {}; 'accepted' }} catch {{ $_.Exception.Message }}"

HUGE = "2147483647"
TOILERS = ("Rfc2898DeriveBytes", "Get-Random")
"""These rightly take as long as a huge count asks."""
AWKWARD = (
    *("$null", "''", "'2'", "'abc'", "-1", "0", "2L", "1.5", "$true", "[char]'b'", "(1, 2)"),
    *(HUGE, "[long]::MinValue", "1e300", "[double]::NaN", "[decimal]::MaxValue", "@()", "('a', $null)"),
    *("@{ a = 1 }", "{ 1 }", "[pscustomobject]@{ a = 1 }", "[datetime]::MaxValue", "[int[,]]::new(1, 1)"),
)
ORDINARY = {
    "String": "'abcb'",
    "Char": "[char]'b'",
    "Int32": "1",
    "Double": "2.5",
    "Object": "1",
    "PSObject": "1",
    "Type": "[int]",
    "Array": "(3, 1, 2)",
    "IEnumerable": "[int[]](3, 1, 2)",
    "IFormatProvider": "[cultureinfo]::InvariantCulture",
    "Stream": "[IO.MemoryStream]::new()",
    "Exception": "[Exception]::new('a')",
    "ErrorRecord": "[Management.Automation.ErrorRecord]::new([Exception]::new('a'), 'b', 0, 1)",
    "ProgressRecord": "[Management.Automation.ProgressRecord]::new(1, 'a', 'b')",
    "ScriptBlock": "{ 1 }",
    "PSReference": "[ref]$out",
}
BY_NAME = {
    **dict.fromkeys(("provider", "culture"), ORDINARY["IFormatProvider"]),
    **dict.fromkeys(("source", "added", "outer", "inner"), ORDINARY["IEnumerable"]),
    **dict.fromkeys(("match", "predicate"), "{ $true }"),
    **dict.fromkeys(("selector", "converter", "outer_key", "inner_key"), "[Func[int, int]] { $args[0] }"),
    **dict.fromkeys(("part", "separator", "text", "pattern"), "'b'"),
    "comparer": "$null",
}
"""For the parameters that take any object, and then look at it."""
ROW = "[pscustomobject]@{ a = 2 }"
HOLE = "\0"


class Form(NamedTuple):
    text: str
    usual: list[str]
    """An ordinary value for each hole in the text."""

    def filled(self, values):
        return "".join(chain(*zip(self.text.split(HOLE), [*values, ""], strict=True)))


@cache
def specimens():
    """An expression for each type that has one."""
    files = (Path(__file__).parents[1] / "specimens" / f"{group}.ps1" for group in MODULES if group != "automation")
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    lines = [line for line in lines if not any(word in line for word in ("RSA", "X509", "Marshal", "ById"))]
    names = run("\n".join(f"$value = {line}\n$value.GetType().ToString()" for line in lines)).stdout.splitlines()
    found = {find_type(name): line for name, line in reversed([*zip(names, lines, strict=True)])}
    return {net_type: line for net_type, line in reversed(found.items()) if net_type}


@cache
def ordinary(net_type):
    if net_type.short_name in ORDINARY:
        return ORDINARY[net_type.short_name]
    if net_type.element:
        return f"[{net_type}]({ordinary(net_type.element)}, {ordinary(net_type.element)})"
    if isinstance(net_type, EnumType) or (net_type.python and issubclass(net_type.python, int)):
        return f"[Enum]::ToObject([{net_type}], 1)" if isinstance(net_type, EnumType) else f"[{net_type}]1"
    fitting = (line for kind, line in specimens().items() if net_type in (kind, kind.definition) or kind.is_a(net_type))
    return f"({line})" if (line := specimens().get(net_type) or next(fitting, None)) else "$null"


def allowed_types():
    for group, modules in MODULES.items():
        names = import_module(f"interpreter.dotnet.{group}").TYPES
        for net_type in (find_type(name) for module in modules.split() for name in names[module]):
            if not net_type or net_type.short_name in TYPES_LEFT_OUT or isinstance(net_type, EnumType):
                continue
            if not net_type.is_a(EXCEPTION) or net_type.short_name in EXCEPTIONS:
                yield net_type


def signatures(method):
    """Ordinary arguments for each way of calling it."""
    for overload in method.overloads.all:
        names = overload.function.__code__.co_varnames[method.receiver :]
        for count in range(overload.required, len(overload.slots) + 1 + bool(overload.rest)):
            yield [
                BY_NAME.get(name, "1") if slot.type is core.OBJECT else ordinary(slot.type)
                for name, slot in zip(names, overload.slots_for(count))
            ]


def called(start, name, method, owner):
    if not {method.name, f"{owner.short_name}.{method.name}"} & {*MEMBERS_LEFT_OUT}:
        for usual in signatures(method):
            yield Form(f"{start}$r = {name}({', '.join([HOLE] * len(usual))})", usual)


def member_forms():
    for net_type in allowed_types():
        bare, _, arity = net_type.name.partition("`")
        name = f"[{bare}[{','.join(['int'] * int(arity))}]]" if arity.isdigit() else f"[{net_type}]"
        yield Form(f"$r = {name}({HOLE})", ["1"])
        yield from called("", f"{name}::new", constructors_of(net_type), net_type)
        for method in net_type.own_static.methods.values():
            yield from called("", f"{name}::{method.name}", method, net_type)
        if ordinary(net_type) == "$null":
            continue
        start = f"$t = {ordinary(net_type)}; "
        for method in net_type.own.methods.values():
            yield from called(start, f"$t.{method.name}", method, net_type)
        for prop in net_type.own.properties.values():
            if prop.setter:
                yield Form(f"{start}$t.{prop.name} = {HOLE}; $r = $t.{prop.name}", ["1"])
        if "get_item" in net_type.own.methods or net_type in (core.ARRAY, core.STRING):
            yield Form(f"{start}$r = $t[{HOLE}]", ["0"])
            yield Form(f"{start}$t[{HOLE}] = {HOLE}", ["0", "1"])


def operator_forms():
    for operator, left in product(OPERATORS.split(), AWKWARD):
        yield Form(f"$a = {left}; $b = {HOLE}; $r = $a {operator} $b", ["1"])
    for operation in ("-$a", "-bnot $a", "-split $a", "-join $a", "++$a", "$a..$a"):
        yield Form(f"$a = {HOLE}; $r = {operation}", ["1"])


def command_forms():
    for command, written in CMDLETS.items():
        usual = dict(part.strip().partition(" ")[::2] for part in f" {written}".split(" -")[1:])
        end = " | Out-String" * command.startswith("Format")
        for name in usual or [""]:
            others = "".join(f" -{key} {value}" for key, value in usual.items() if value and key != name)
            call = f"{command}{others}{f' -{name} ({HOLE})' * bool(name)}{end}"
            values = [usual[name] or "'a'"] if name else []
            if command in NOT_PIPED:
                yield Form(f"$r = {call}", values)
            else:
                yield Form(f"$r = ({HOLE}), ({HOLE}) | {call}", [ROW, "[pscustomobject]@{ a = 'a' }", *values])


class Calls(Target):
    """A case is a batch of statements, since starting a script costs more than several of them."""

    cases = 20_000
    pumps = 0

    def prepare(self, folder):
        self.forms = [form for form in (*member_forms(), *operator_forms(), *command_forms()) if form.usual]
        self.objects = [f"({line})" for line in specimens().values()]
        self.folder = str(folder)

    def make(self, dice):
        return "\n".join(self.statement(dice) for _ in range(10))

    def statement(self, dice):
        form = dice.choice(self.forms)
        odd = dice.randrange(len(form.usual))
        values = [
            dice.choice(dice.choice([AWKWARD, AWKWARD, self.objects])) if place == odd or dice.random() < 0.2 else usual
            for place, usual in enumerate(form.usual)
        ]
        if any(name in form.text for name in TOILERS):
            values = ["2" if value == HUGE else value for value in values]
        return form.filled(values)

    def feed(self, text):
        host = Sealed()
        runbook = link(make_source("a.ps1", "\n".join(TRIAL.format(line) for line in text.splitlines())), CATALOG)
        Execution(runbook, host, CATALOG, self.folder).start(Hashtable())
        said = host.text(stdout=True) + host.text(stdout=False)
        assert "smaflow failed here" not in said, said[said.index("smaflow failed here") :][:200]
        return "accepted" in said
