"""Random workflows. A step writes a line of output, and appends to a ledger file as its side effect."""

import random

PRELUDE = """
$n = 0; $text = ''
$list = New-Object System.Collections.ArrayList; $alias = $list
$array = @(); $table = [ordered]@{ inner = @{ hits = 0 }; list = $list }; $inner = $table.inner
$object = [pscustomobject]@{ Count = 0; Items = @(); Table = $table }
"""
STATE = (
    "\"n=$n text=$text list=$($list -join '.') array=$($array -join '.') hits=$($table.inner.hits) "
    "keys=$($table.Keys -join '.') object=$($object.Count):$($object.Items -join '.'):$($object.Table.list.Count)\""
)
CHANGES = (
    "$n += {k}",
    "$n++",
    "$text += '{k}'",
    "$null = $list.Add({k})",
    "$null = $alias.Add($n)",
    "if ($list.Count) {{ $alias.RemoveAt(0) }}",
    "if ($list.Count) {{ $table.list[-1] = {k} }}",
    "$alias.Reverse()",
    "$array += {k}",
    '$old = $array; $array += $n; "old $($old.Count)"',
    "if ($array.Count) {{ $array[0] = {k} }}",
    "$inner.hits++",
    "$object.Table.inner.hits += {k}",
    "$table['k' + ($n % 3)] = {k}",
    "$table.Remove('k' + ($n % 3))",
    "$object.Count += 1",
    "$object.Items += {k}",
)


class Generator:
    """With `portable`, it keeps to what means the same in a function, once the checkpoints are taken out."""

    def __init__(self, seed, *, portable):
        self.random = random.Random(seed)
        self.portable = portable
        self.depth = 3 if seed % 10 else 5  # Deep code is split into several Python functions.
        self.count = 0
        self.children = []

    def script(self):
        main = self.block(self.depth, loops=(), children=2, length=5)
        workflows = [*self.children, f"workflow Main {{{PRELUDE}{main}\n{STATE}\n}}"]
        return "\n".join(workflows) + "\n"

    def number(self):
        self.count += 1
        return self.count

    def block(self, depth, loops, children, length=3):
        return "\n".join(self.statement(depth, loops, children) for _ in range(self.random.randint(1, length)))

    def statement(self, depth, loops, children):
        simple = [self.change] * 4 + [self.checkpoint] * 3 + [self.step, self.show, self.leave]
        compound = [self.branch, self.loop, self.loop, self.guard, self.guard, self.switch, self.value, self.child]
        if not self.portable:
            compound += [self.parallel]
        return self.random.choice(simple + compound * 2 * (depth > 0))(depth - 1, loops, children)

    def change(self, *_):
        return self.random.choice(CHANGES).format(k=self.number())

    def checkpoint(self, *_):
        if self.portable:
            return "Checkpoint-Workflow"
        k = self.number()
        return self.random.choice(
            [
                "Checkpoint-Workflow",
                f"Write-Output {k} -PSPersist $true",
                f"$n = InlineScript {{ $using:n + {k} }} -PSPersist $true",
                f"$array += Write-Output {k} -PSPersist $true",
                f"$PSPersistPreference = ${self.random.choice(['true', 'false'])}",
            ]
        )

    def step(self, *_):
        return f'Add-Content -Path ledger.txt -Value "step {self.number()} $n"'

    def show(self, *_):
        return STATE

    def test(self):
        return self.random.choice(["$n % 2", "$list.Count -gt 1", "$true", "$inner.hits -lt 3", "-not $array.Count"])

    def leave(self, depth, loops, children):
        ways = [f"throw 'e{self.number()}'"] * 2 + [f"return 'r{self.number()}'"]
        if loops:
            ways += ["break", "continue", f"break {loops[0]}", f"continue {loops[0]}"]
        return f"if ({self.test()}) {{ {self.random.choice(ways)} }}"

    def branch(self, depth, loops, children):
        first, second, third = (self.block(depth, loops, children) for _ in range(3))
        other = self.test() if self.portable else f"Write-Output ({self.test()}) -PSPersist $true"
        return f"if ({self.test()}) {{\n{first}\n}} elseif ({other}) {{\n{second}\n}} else {{\n{third}\n}}"

    def loop(self, depth, loops, children):
        i = f"i{self.number()}"
        body = f'"{i}=${i}"\n' + self.block(depth, (*loops, f"L{i}"), children)
        condition = f"${i} -lt 2" if self.portable else f"Write-Output (${i} -lt 2) -PSPersist $true"
        return self.random.choice(
            [
                f":L{i} foreach (${i} in 'a', 'b') {{\n{body}\n}}",
                f":L{i} foreach (${i} in 1..2 | Sort-Object -Descending) {{\n{body}\n}}",
                f":L{i} for (${i} = 0; {condition}; ${i}++) {{\n{body}\n}}",
                f"${i} = 0\n:L{i} while ({condition}) {{\n${i}++\n{body}\n}}",
                f"${i} = 0\n:L{i} do {{\n${i}++\n{body}\n}} while ({condition})",
            ]
        )

    def guard(self, depth, loops, children):
        catch = f'catch {{\n{self.block(depth, loops, children)}\n"caught $_"\n}}'
        # PowerShell refuses a jump out of a finally.
        final = f"finally {{\n{self.checkpoint()}\n{self.change()}\n{self.step()}\n}}"
        handlers = self.random.choice([catch, final, f"{catch} {final}"])
        return f"try {{\n{self.block(depth, loops, children)}\n}} {handlers}"

    def switch(self, depth, loops, children):
        label = f"S{self.number()}"
        clauses = ["1", "{ $_ -gt 0 }", "2", "default"]
        self.random.shuffle(clauses)
        bodies = (f'{clause} {{\n{self.block(depth, (*loops, label), children, 2)}\n"at $_"\n}}' for clause in clauses)
        return f":{label} switch (($n % 3), 1) {{\n" + "\n".join(bodies) + "\n}"

    def value(self, depth, loops, children):
        v = f"v{self.number()}"
        body = "\n".join(self.random.choice([self.change, self.checkpoint, self.show])() for _ in range(3))
        source = self.random.choice([f"if ($true) {{\n{body}\n}}", f"foreach ($j{v} in 1, 2) {{\n$j{v}\n{body}\n}}"])
        return f"${v} = {source}\n\"{v}: $(${v} -join '|')\""

    def child(self, depth, loops, children):
        if not children:
            return self.change()
        name = f"Child{self.number()}"
        body = self.block(min(depth, 1), (), children - 1)
        self.children.append(f"workflow {name} {{\nparam($Shared){PRELUDE}$null = $Shared.Add('{name}')\n{body}\n}}")
        call = f"{name} -Shared $list"
        forms = [call, f"$got = {call}\n\"got $($got -join '|')\""]
        if not self.portable:  # In a workflow, a stage ends before the next one starts.
            forms.append(f'{call} | ForEach-Object {{ "<$_>" }}')
        return self.random.choice(forms)

    def parallel(self, depth, loops, children):
        """Its output and its side effects are sorted, since branches run in any order."""
        k = self.number()

        def branch(name):
            steps = [
                "Checkpoint-Workflow",
                "$workflow:n += 1",
                "$inner.hits++",
                "Start-Sleep -Milliseconds 1",
                f'"out {name}"',
                f'Add-Content -Path "branch{k}-{name}.txt" -Value step',
                f'InlineScript {{ "inline {k}" }} -PSPersist $true',
                f'foreach -parallel ($q in 1, 2) {{ Checkpoint-Workflow; "inner {name} $q" }}',
            ]
            return "\n".join(self.random.choices(steps, k=4))

        limit = self.random.choice(["", "-ThrottleLimit 1", "-ThrottleLimit 2"])
        block = self.random.choice(
            [
                f"foreach -parallel {limit} ($p in 1..3) {{\n{branch('$p')}\n}}",
                f"parallel {{\nsequence {{\n{branch('a')}\n}}\nsequence {{\n{branch('b')}\n}}\n'c'\n}}",
            ]
        )
        return f"$p{k} = {block}\n\"parallel $(($p{k} | Sort-Object) -join '|')\""


def as_functions(script):
    """The same code for PowerShell 7."""
    functions = script.replace("workflow ", "function ").replace("Checkpoint-Workflow", "")
    return f'{functions}try {{ Main }} catch {{ "uncaught $_" }}\n'
