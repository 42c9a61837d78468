"""Each refusal is an error at the script's line, which the script can catch."""

from interpreter import json_text
from interpreter.dotnet.data import clixml, reading
from interpreter.dotnet.numbers.formats import MAX_PRECISION
from interpreter.dotnet.types import MAX_NAME_LENGTH
from interpreter.limits import DEEP_LEVEL, MAX_ARRAY_LENGTH, MAX_DEEP_OBJECTS, MAX_STRING_LENGTH
from interpreter.operators.operands import MAX_BIG_INTEGER_BITS
from interpreter.patterns import translation

RING = "$t = @{}; $t.a = $t; $t.b = $t"
SERIALIZE = "[Management.Automation.PSSerializer]::Serialize"


def nested(depth):
    return f"$t = 1; foreach ($i in 1..{depth}) {{ $t = @{{ a = $t }} }}"


def test_strings(sma):
    n, builder = MAX_STRING_LENGTH + 1, "[Text.StringBuilder]::new()"
    ways = [f"'x' * {n}", f"'x'.PadLeft({n})", f"'x'.PadRight({n})", f"[string]::new('x', {n})"]
    ways += [f"{builder}.Append([char]'x', {n})", f"{builder}.Insert(0, 'x', {n})", f"{builder}.Length = {n}"]
    for message in sma.errors_of(ways):
        assert f"would have {n:,} characters, and the limit is {MAX_STRING_LENGTH:,}. Work in pieces" in message


def test_arrays(sma):
    n = MAX_ARRAY_LENGTH + 1
    ways = [f"$a = 1..{n}", f"@(1) * {n}", f"[byte[]]::new({n})", f"[int[][]]::new({n}, 1)"]
    ways += [f"[Linq.Enumerable]::Range(0, {n})", f"[Linq.Enumerable]::Repeat(0, {n})"]
    ways += [f"[Security.Cryptography.RandomNumberGenerator]::GetBytes({n})"]
    for message in sma.errors_of(ways):
        assert f"would have {n:,} elements, and the limit is {MAX_ARRAY_LENGTH:,}. Work in pieces" in message


def test_a_range_that_is_only_walked_has_no_limit(sma):
    assert sma.run("1..2e9 | Select-Object -First 1; foreach ($i in 2..2e9) { $i; break }").stdout == "1\n2\n"


def test_objects_that_lead_back_to_themselves(sma):
    ways = [f"{RING}; $t | {each} -Depth 100" for each in ("ConvertTo-Json", "ConvertTo-Xml")]
    for message in sma.errors_of(ways):
        assert f"More than {MAX_DEEP_OBJECTS:,} objects lie over {DEEP_LEVEL} levels deep" in message
        assert "Lower -Depth" in message


def test_a_ring_can_be_shown_and_written_to_a_modest_depth(sma):
    script = f"""{RING}; $a = 1, 2; $a[0] = $a; $o = [pscustomobject]@{{ Self = 1 }}; $o.Self = $o
        foreach ($v in $t, $a, $o) {{
            $null = "$v", ($v -join ','), ('{{0}}' -f $v), ($v | Out-String), ($v | Format-List | Out-String)
            $null = ($v | Format-Custom | Out-String), ($v | ConvertTo-Csv), ($v | ConvertTo-Html)
            $null = ($v | ConvertTo-Json -Depth 8 3>$null), {SERIALIZE}($v, 100)
        }}
        'done'"""
    assert sma.run(script).stdout == "done\n"
    assert sma.job.errors == 0


def nestings(more):
    """A statement at each limit, or that much past it, and what its refusal says."""
    json, xml, regex = json_text.MAX_DEPTH + more, reading.MAX_DEPTH + more, translation.MAX_NESTING + more
    return {
        f"ConvertFrom-Json ('[' * {json} + ']' * {json})": f"MaxDepth of {json_text.MAX_DEPTH}",
        f"[xml]('<a>' * {xml} + '</a>' * {xml})": f"limit of {reading.MAX_DEPTH}",
        f"$({nested(clixml.MAX_NESTING + more)}; {SERIALIZE}($t))": f"limit of {clixml.MAX_NESTING}",
        f"'a' -match ('(' * {regex} + ')' * {regex})": f"more than {translation.MAX_NESTING} deep",
        f"'a' -match ('()' * {translation.MAX_CAPTURES + more})": f"over {translation.MAX_CAPTURES:,} groups",
        f"(1).ToString('D{MAX_PRECISION + more}')": f"larger than {MAX_PRECISION:,}",
        f"[bigint]1 -shl {MAX_BIG_INTEGER_BITS - 1 + 2 * more}": f"limit is {MAX_BIG_INTEGER_BITS}",
        f"[int].MakeArrayType({MAX_NAME_LENGTH - len('System.Int32[') + more})": f"over {MAX_NAME_LENGTH:,} characters",
    }


def test_nested_data_numbers_and_types(sma):
    past = nestings(1)
    for message, wanted in zip(sma.errors_of(past), past.values(), strict=True):
        assert wanted in message
    assert sma.run("\n".join(f"$null = {each}" for each in nestings(0))).stdout == ""
    assert sma.job.errors == 0, sma.output()


def test_a_type_cannot_double_without_end(sma):
    doubling = "$t = 1; while ($true) { $t = [Tuple]::Create($t, $t) }"
    named = "[type]('Collections.Generic.List[' * 20000 + 'int' + ']' * 20000)"
    first, second = sma.errors_of([doubling, named])
    assert "Nest fewer types" in first
    assert "System.Type" in second


def test_memory_that_the_system_refuses(sma):
    sma.memory_bytes = 600 << 20
    assert "not enough memory to continue. Hold less" in sma.errors_of(["'x' * 900MB"])[0]


def test_threads_that_the_system_refuses(sma):
    """Under the cap, there is room for the stacks of only a few."""
    script = "workflow Main { foreach -parallel ($i in 1..40) { InlineScript { Start-Sleep -Milliseconds 50; 1 } } }"
    assert sma.run(script).stdout == "1\n" * 40
    [message] = sma.errors_of(["1..40 | ForEach-Object -Parallel { Start-Sleep 100 } -ThrottleLimit 40"])
    assert "allows no more threads. Run less at once" in message
