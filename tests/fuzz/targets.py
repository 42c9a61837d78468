"""The parsers. `feed` says whether an input was accepted, and raises if it was not clearly refused."""

import json
from base64 import b64decode
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

import msgspec

from cmdlets import CATALOG
from grammar.decoding import make_source, read_source
from grammar.diagnostics import SourceError
from grammar.parser import parse
from interpreter.compiler import compile_source
from interpreter.execution import Execution
from interpreter.host import Abort, Ending
from interpreter.inspection import check_resume, inspect
from interpreter.linking import link, relink
from interpreter.loading import ALONE
from interpreter.program import Program
from interpreter.snapshot import DamagedSnapshot
from interpreter.threads import on_deep_stack
from interpreter.values.tables import Hashtable
from runtime.errors import Refused
from runtime.schedules.timing import Timing
from tests.fuzz.mutating import Pump, mutate, mutate_bytes, mutate_tree, pump, words
from tests.grammar.support import project_cases, project_files
from tests.harness import MemoryHost, attempt, link_text

TESTS = Path(__file__).parents[1]


class Target:
    cases = 20_000
    """In the long campaign."""
    pumps = 500

    def prepare(self, folder):
        """Called once, in each process that feeds it."""


class TextTarget(Target):
    def make(self, dice):
        return mutate(self.seeds, self.marks, dice)

    def pump(self, dice):
        return pump(self.seeds, self.marks, dice)


class Scripts(TextTarget):
    """Parsed, checked, compiled and loaded, but never run."""

    marks = (
        *"\n ;,.()[]{}\"'`$@#-=:|&+1a<>?!%*/",
        *words("""$( @( @{ <# #> ${ "" :: .. && ?? ?. 2>&1 --% {} ++ =$a [int] [ref] [a()]""", "{}"),
        *words("$a $using:a $workflow:a $env:a $_ $null", "{}"),
        *words("else elseif(1){} catch{} finally{} trap{} break continue return exit throw -f -PSPersist:1"),
        *words("param( begin{} process{} parallel sequence InlineScript -parallel static"),
        *('@"\n', '\n"@', "@'\n", ";Checkpoint-Workflow;", ";Suspend-Workflow;", ";class c{", ";workflow w{"),
    )

    @cached_property
    def seeds(self):
        texts = [case.script for _, case in project_cases()] + [source.text for source in project_files()]
        snippets = (TESTS / "grammar" / "snippets.txt").read_text(encoding="utf-8").replace("⏎", "\n")
        return [text for text in [*texts, *snippets.split("\n")] if 0 < len(text) < 1500]

    def prepare(self, folder):
        self.feed(self.seeds[0])

    def feed(self, text):
        source = make_source("a.ps1", text)
        try:
            on_deep_stack(lambda: Program(source, compile_source(source, ALONE, checked=True)).main)
        except SourceError as refusal:
            assert str(refusal).startswith("a.ps1:") and "not enough memory" not in refusal.diagnostics[0].message
            return False
        return True


class NestedScripts(Scripts):
    """What lies between a node and one below it is repeated on both sides, which mostly gives a valid script."""

    cases = 1_500
    pumps = 300

    def make(self, dice):
        return self.pump(dice).times(dice.choice([3, 30, 120]))

    def pump(self, dice):
        while True:
            text = dice.choice(self.seeds)
            with suppress(SourceError):
                outer = dice.choice(list(parse(make_source("a.ps1", text)).walk()))
                inner = dice.choice(list(outer.walk()))
                cuts = [0, outer.start, inner.start, inner.end, outer.end, len(text)]
                found = Pump(*(text[start:end] for start, end in pairwise(cuts)))
                if 0 < len(found.opening + found.closing) < 60:
                    return found


class Text(TextTarget):
    """A fixed script, whose statements are given the input as data."""

    def __init__(self, script, seeds, marks):
        self.script, self.seeds, self.marks = script, seeds, marks

    def prepare(self, folder):
        self.runbook, self.folder = link(make_source("a.ps1", f"param($t) {self.script}"), CATALOG), str(folder)
        for seed in self.seeds:
            self.feed(seed)

    def feed(self, text):
        host = MemoryHost()
        Execution(self.runbook, host, CATALOG, self.folder).start(Hashtable([("t", text)]))
        errors = host.text(stdout=False)
        for sign in ("smaflow failed here", "not enough memory", "call depth overflow"):
            assert sign not in errors, errors[max(errors.index(sign) - 40, 0) :][:200]
        return not errors


class Cron(TextTarget):
    cases = 5_000
    seeds = ("*/5 * * * *", "0 2 L * *", "30 8-17/2 1,15 JAN-MAR MON-FRI", "0 0 * * 5#3", "0 0 LW * 5L", "@daily")
    marks = (*"*/,-#LW? 0123456789", "31", "FEB", "SUN")

    def feed(self, text):
        try:
            timing = Timing.of(datetime(2030, 1, 1), cron=text, zone="Europe/Berlin")
        except Refused:
            return False
        return bool(list(islice(timing.occurrences(timing.start_at), 2)))


class Sealed(MemoryHost):
    """What a spoiled checkpoint says to do is not done."""

    def admit(self, effect, target):
        raise Abort("No effect is allowed.")

    def shorten(self, seconds, *, for_all=False):
        raise Abort("No wait is allowed.")


class Checkpoints(Target):
    """Spoiled after they are unsealed, as no real damage could be. They are shown, checked and resumed."""

    cases = 30_000
    pumps = 0

    def prepare(self, folder):
        stored = TESTS / "interpreter" / "stored"
        runbook = relink([read_source(stored / "Stored.ps1")], None)
        checkpoints = json.loads((stored / "version-1.json").read_text())
        self.seeds = [(runbook, list(map(b64decode, chunks))) for chunks in checkpoints]
        for name in ("automation", "collections", "data", "numbers", "reflection", "text", "time"):
            lines = (TESTS / "specimens" / f"{name}.ps1").read_text(encoding="utf-8").splitlines()
            making = "".join(f"$v{n} = {line}\n" for n, line in enumerate(lines) if line and line[0] != "#")
            runbook, host = link_text(f"workflow Wait {{ Suspend-Workflow }}\n{making}Wait", folder), MemoryHost()
            assert attempt(runbook, host, folder).ending is Ending.SUSPENDED
            self.seeds.append((runbook, host.chunks))
        self.folder = str(folder)

    def make(self, dice):
        number = dice.randrange(len(self.seeds))
        chunks = self.seeds[number][1].copy()
        place = dice.randrange(len(chunks))
        if dice.random() < 0.25:
            chunks[place] = mutate_bytes(chunks[place], dice)
        else:
            tree = msgspec.msgpack.decode(chunks[place])
            for _ in range(dice.choice([1, 1, 1, 3])):
                mutate_tree(tree, dice)
            chunks[place] = msgspec.msgpack.encode(tree)
        return number, chunks

    def feed(self, case):
        runbook, chunks = self.seeds[case[0]][0], case[1]
        try:
            check_resume(runbook, chunks, None, {})
            inspect(runbook, chunks)
            with suppress(Abort):
                Execution(runbook, Sealed(), CATALOG, self.folder).resume(chunks)
        except DamagedSnapshot:
            return False
        return True


_DATE_FORMATS = ("o", "U", "R", "yyyy-MM-dd HH:mm", "ddd, d MMMM yy h:m:s.FFF tt zzz K g", "%d'th'\\T")
_DATE_MARKS = (*"dfFghHKmMstyz:/%\\'\" .,-+TZ0123456789", "yyyy", "MMMM", "ddd", "zzz", "tt", "fffffff", "PM", "GMT")

TARGETS = {
    "scripts": Scripts(),
    "nested-scripts": NestedScripts(),
    "checkpoints": Checkpoints(),
    "composite-formats": Text(
        "$null = $t -f 1, -2.5, 'a', [datetime]'2024-03-05', [timespan]'1.02:03:04', [guid]::Empty, [DayOfWeek]1, 7d\n"
        "$null = [Text.StringBuilder]::new().AppendFormat([cultureinfo]'de-DE', $t, @(1.5) * 8)",
        ("{0} {1,8:N2} {2,-5}", "{{{0:X4}}}", "{3:yyyy-MM-dd} {4:hh\\:mm}", "{5:B}{6:D}{7 ,3 :0.0%}"),
        (*"{}:,- 0123456789NXDGPCEdfy#.\\';", "{0", "{{", "}}"),
    ),
    "number-formats": Text(
        "foreach ($n in 0, -1234, 255uy, [long]::MinValue, 1.5e300, -4e-320, [single]0.1, [decimal]::MaxValue, 12n) {\n"
        "$null = $n.ToString($t) }; $null = (-1234.5).ToString($t, [cultureinfo]'de-DE')",
        ("N2", "X8", "E10", "G17", "P", "C0", "D5", "B", "R", "#,##0.00;(0.0);'zero'", "0.0%", "00.0e+00", '0,,"M"\\#'),
        (*"0#.,;%‰Ee+-'\"\\ NXDGFPCB19", "E+0"),
    ),
    "date-formats": Text(
        "foreach ($d in [datetime]::MinValue, [datetime]::MaxValue, [datetimeoffset]'2024-03-05T14:07:09+05:30') {\n"
        "$null = $d.ToString($t) }; $null = Get-Date '2024-03-05' -UFormat $t",
        (*_DATE_FORMATS, "%Y-%j %V %s"),
        _DATE_MARKS,
    ),
    "time-formats": Text(
        "foreach ($d in [timespan]::MinValue, [timespan]'1.02:03:04.5', [timeonly]'14:07') { $null = $d.ToString($t) }",
        ("t", "hh\\:mm\\:ss\\.fff", "%h' h'", "ddd\\.FFFFFFF", "G", "c"),
        _DATE_MARKS,
    ),
    "exact-formats": Text(
        "$null = [datetime]::TryParseExact('2024-03-05 14:07', $t, $null, 0, [ref][datetime]0)\n"
        "$null = [timespan]::TryParseExact('1:02', $t, $null, [ref][timespan]0)\n"
        "$null = [datetime]::ParseExact([datetime]::MaxValue.ToString($t), $t, $null)",
        (*_DATE_FORMATS, "h\\:mm"),
        _DATE_MARKS,
    ),
    "values": Text(
        "$read = foreach ($type in [datetime], [datetimeoffset], [timespan], [int], [double], [decimal], [bigint],\n"
        "[version], [semver], [guid], [ipaddress], [mailaddress], [DayOfWeek], [type]) { $t -as $type }\n"
        "if (($read -ne $null).Count -eq 0) { $null = [uri]::new($t) }",
        (
            "2024-03-05T14:07:09.123+05:30",
            "Tue, 5 March 2024 2:07 PM GMT",
            "-1.02:03:04.5",
            " 1,234.5e-3 ",
            "0x1Fkb",
            *("1.2.3-rc.1+b", "{00000000-0000-0000-0000-000000000000}", "https://u:p@a.example:80/b/../c%20?d#e"),
            *("::ffff:10.0.0.1%1", '"A" <a@b.example>', "Monday, Friday", "Collections.Generic.List[int[,]]"),
        ),
        (*_DATE_MARKS, *"[]@<>{}e", "../", "[]"),
    ),
    "regexes": Text(
        "$null = 'Ab 12,ab' -replace $t, '$1${a}'; $null = 'ab' -replace '(?<a>a)', $t",
        (
            r"^(?<a>\w+)\s(\d{1,3}),\k<a>$",
            r"(?i:[a-z-[aeiou]]\p{Lu}*?)(?#c)\b",
            r"(?<=a)(?!b)(?>c|\x41\u0042\cA)+",
            *(r"(?x) (a)? (?(1)b|c) # d", r"(?<o>a)+(?<c-o>b)+(?(o)(?!))", r"\G\A[^\]\d-]\1\07\Z", "$1 ${a} $& $$ $+"),
        ),
        (*"()[]{}?*+|\\^$.-,<>'=!:#a1 ", "(?", "(?<", "\\p{", "\\k<", "{2}", "[^", "${", "()"),
    ),
    "wildcards": Text(
        "$null = 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.txt' -like $t; $null = [WildcardPattern]::Unescape($t)",
        ("*.txt", "a?[a-c]*[]x]", "`*`[a``", "*a*a*b"),
        (*"*?[]-`a^\\!", "*a", "[a"),
    ),
    "json": Text(
        "$null = ConvertFrom-Json $t; $null = ConvertFrom-Json $t -AsHashtable",
        (
            '{"a": [1, -2.5e3, true, null], "b": {"c": "\\u00e9\\n"}, "d": "2024-03-05T14:07:09Z"}',
            "{a: 'b', /* c */ d: [0x1F, 010, NaN, undefined,], // e\n f: new Date(1), g: \"\\/Date(1+0100)\\/\"}",
        ),
        (*"{}[]:,\"'\\/*-.e0 \n", "\\u", "/*", "//", '"a":', "null"),
    ),
    "tables": Text(
        "$null = ConvertFrom-Csv $t 3>$null; $null = ConvertFrom-Csv $t -Delimiter ';' -Header a, b\n"
        "try { $null = ConvertFrom-StringData $t } catch [ArgumentException], [InvalidOperationException] { }",
        ('#TYPE A\na,"b ""c""",\r\n1, "2\n3" ,4,5\n\n', "#Fields: a b\n1 2", "a = 1\n# b\nc=\\t\\u0041\\\\"),
        (*',;"#=\\ \t\r\na', '""', "\\u"),
    ),
    "clixml": Text(
        "$null = [Management.Automation.PSSerializer]::Deserialize(\n"
        "\"<Objs Version='1.1.0.1' xmlns='http://schemas.microsoft.com/powershell/2004/04'>$t</Objs>\")",
        (
            "<Obj RefId='0'><TN RefId='0'><T>A</T></TN><ToString>a</ToString><MS><I32 N='a'>1</I32>"
            "<Ref N='b' RefId='0'/><Obj N='c'><TNRef RefId='0'/><LST><Nil/><B>true</B></LST></Obj></MS></Obj>",
            "<Obj><DCT><En><S N='Key'>a_x000A_</S><Db N='Value'>-1.5E3</Db></En></DCT></Obj>",
            "<DT>2024-03-05T14:07:09+05:30</DT><TS>-P1DT2H3.5S</TS><BA>AAE=</BA><C>65</C><D>1.5</D><U64>1</U64>",
            "<G>00000000-0000-0000-0000-000000000000</G><Version>1.2</Version><URI>a:b</URI><XD>&lt;a/&gt;</XD>",
        ),
        (*"09-.aTP", "_x", "99999999999", "<Obj/>", "<Nil/>", "<En/>", "<S N='Key'/>", "<Ref RefId='0'/>", "<MS/>"),
    ),
    "cron": Cron(),
}
