"""Generated expressions must give the same type and value, or fail, as they do in PowerShell.

Set SMA_TEST_SEEDS to a list such as `2,3,4` to try other expressions than the usual ones.
"""

import os
import random

import pytest

from tests.casefiles import run_in_powershell
from tests.harness import run

SEEDS = os.environ.get("SMA_TEST_SEEDS", "1").split(",")
EXPRESSIONS_PER_SEED = 2500

WHOLE = """
    0 1 2 3 7 10 31 65 255 1000 -1 -2 -128 1kb 0x7f 2147483647 -2147483648 2147483648 5l -5l 10gb 9007199254740993
    9223372036854775807 -9223372036854775808 [byte]200 [sbyte]-7 [int16]300 [uint16]65535 [uint32]5 [uint32]4294967295
    [uint64]9 [uint64]::MaxValue [bigint]12 [bigint]::Pow(-7,31)
"""
REAL = """
    0.0 0.5 1.5 2.5 -2.5 -0.4 0.1 0.125 1.005 3.0 99.995 1234.5678 1e10 1e15 1e21 1.5e-7 1e300 123456789.123456789
    [double]::NaN [double]::PositiveInfinity [single]1.1 [single]16777216 0d 1.10d 2.5d -0.005d 3d 12345.678900d
    [decimal]::MaxValue
"""
TEXT = """
    '' '~' '0' '1' '01' '2' '-3' '+4' '~42~' '1.0' '2.5' '.5' '1e3' '1,000' '1,234.5' '0x1F' '0xFFFFFFFF' '2kb' '7l'
    '1.5d' '3000000000' '12abc' 'NaN' 'true' 'False' 'a' 'A' 'b' 'ab' 'aB' 'a-b' 'a~b' '_a' 'é' 'É' 'e' 'Z' 'item9'
    'item10' 'Monday' 'fri' 'Hidden,~System'
"""
OTHER = """
    $null $true $false [char]'a' [char]'A' [char]'7' [char]0 [DayOfWeek]::Monday [DayOfWeek]::Sunday
    [IO.FileAttributes]::Hidden @() @(0) @(1,2,3) @('a','B',$null) @(1.5,'2') [int[]](3,1) @{a=1}
    [version]'1.2' [timespan]'01:30:00' [datetime]'2024-03-05' [pscustomobject]@{a=1} [switch]$true [int]
"""
ARITHMETIC = "+ + - * / % -band -bor -bxor -shl -shr"
COMPARISON = "-eq -ne -ceq -cne -lt -le -gt -ge -clt -cge -contains -notin -cin -and -or -xor"
TYPES = """
    int int long double decimal string string bool char byte sbyte int16 uint16 uint32 uint64 single bigint array int[]
    string[] char[] DayOfWeek
"""
STANDARD_FORMATS = "C C0 D D6 E e2 F F0 F2 F20 G G3 g10 G17 N N0 N2 P P1 R X x4 B8"
PICTURE_PARTS = r"0 0 00 # ## , #,## . . % x \# - ("
FUNCTIONS = "Abs Ceiling Floor Round Sign Sqrt Truncate"

PRELUDE = """
function Show($value) {
    if ($null -eq $value) { return 'null' }
    if ($value -is [array]) { return "$($value.GetType().Name)($(foreach ($item in $value) { Show $item }))" }
    "$($value.GetType().Name) <$value> <$($value.ToString())>" -replace '[^ -~é∞É]', '?'
}
function Show-Failure($record) {
    # For some mixtures of types PowerShell itself breaks, or finds no one best overload. Any answer will do for those.
    $broken = 'System.NullReferenceException', 'System.InvalidOperationException', 'System.InvalidCastException'
    $undefined = $record.FullyQualifiedErrorId -in $broken -or "$record" -like 'Multiple ambiguous*'
    if ($undefined) { 'undefined' } else { 'error' }
}
"""


class Expressions:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, *lists):
        """One word of one of the lists. A tilde stands for a space."""
        return self.random.choice(self.random.choice(lists).split()).replace("~", " ")

    def number(self):
        if self.random.random() < 0.25:
            digits = self.random.randrange(10 ** self.random.randint(1, 17))
            return f"({self.pick('~ -')}{digits}e{self.random.randint(-18, 3)}{self.pick('~ ~ d')})"
        return f"({self.pick(WHOLE, REAL)})"

    def operand(self, depth):
        if depth and self.random.random() < 0.2:
            return f"({self.any(depth - 1)})"
        return self.number() if self.random.random() < 0.4 else f"({self.pick(TEXT, OTHER)})"

    def pattern(self):
        if self.random.random() < 0.5:
            return self.pick(STANDARD_FORMATS)
        return ";".join(self.picture() for _ in range(self.random.choice([1, 1, 1, 2, 3])))

    def picture(self):
        parts = [self.pick("0 # 00"), *(self.pick(PICTURE_PARTS) for _ in range(self.random.randint(1, 4)))]
        return "".join(self.random.sample(parts, len(parts))) + self.pick("E+0 e-00 % ms ~ ~ ~ ~").strip()

    def arithmetic(self, depth):
        sign = self.pick(ARITHMETIC)
        # With any right operand, these could fill the memory.
        right = self.pick("2 '3' 1.5 -1 33 $null $true") if sign in ("*", "-shl", "-shr") else self.operand(depth)
        return f"{self.operand(depth)} {sign} {right}"

    def any(self, depth=2):
        forms = [
            lambda: self.arithmetic(depth),
            lambda: f"{self.number()} {self.pick('+ - * / %')} {self.number()}",
            lambda: f"({self.pick(WHOLE)}) {self.pick('+ - * / % -band -bor -bxor -eq -lt')} ({self.pick(WHOLE)})",
            lambda: f"{self.operand(depth)} {self.pick(COMPARISON)} {self.operand(depth)}",
            lambda: f"{self.pick('- + -not -bnot')} {self.operand(depth)}",
            lambda: f"[{self.pick(TYPES)}]{self.operand(depth)}",
            lambda: f"{self.operand(depth)} {self.pick('-as -is')} [{self.pick(TYPES)}]",
            lambda: f"'{{0:{self.pattern()}}}' -f {self.number()}",
            lambda: f"[math]::{self.pick(FUNCTIONS)}({self.number()})",
        ]
        return self.random.choices(forms, weights=(4, 2, 2, 4, 1, 3, 1, 3, 1))[0]()


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_expressions_agree_with_powershell(pwsh, seed):
    generator = Expressions(seed)
    expressions = [generator.any() for _ in range(EXPRESSIONS_PER_SEED)]
    script = PRELUDE + "\n".join(
        f"try {{ $v = {expression}; Show $v }} catch {{ Show-Failure $_ }}" for expression in expressions
    )

    expected = run_in_powershell(script, pwsh).stdout.splitlines()
    actual = run(script).stdout.replace("undefined", "error").splitlines()

    disagreements = [
        f"{expression}\n    PowerShell: {theirs}\n    smaflow:    {ours}"
        for expression, theirs, ours in zip(expressions, expected, actual, strict=True)
        if theirs not in (ours, "undefined")
    ]
    assert not disagreements, "\n".join(disagreements)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_words_sort_as_in_powershell(pwsh, seed):
    generator = random.Random(seed)
    letters = "aaAAeEoOsSzZ019 _-.,/(+$äÄáàåéÉêöøçñßæłšž€£§–·яЯйиαΩ中"
    words = ["".join(generator.choices(letters, k=generator.randint(1, 4))) for _ in range(1500)]
    script = f"$w = '{'|'.join(words)}'.Split('|'); $w | Sort-Object -CaseSensitive; $w | Sort-Object -Stable"

    assert run(script).stdout.splitlines() == run_in_powershell(script, pwsh).stdout.splitlines()
