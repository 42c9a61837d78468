$first = 'Anna-Maria', 'José', "D'Arcy", 'Li', 'Maximilian', 'Zoë', 'Ben'
$last = 'van der Berg', "O'Neil", 'Müller', 'Smith', 'Featherstonehaugh', 'Ng', 'Kowalski', 'Abe', 'Costa'
$taken = @{}
foreach ($n in 1..25000) {
    $given = $first[$n % $first.Count] -replace '[^a-z]'
    $family = $last[$n % $last.Count] -replace '[^a-z]'
    $name = ($given.Substring(0, 1) + $family).ToLower() + $n % 400
    if ($name.Length -gt 12) { $name = $name.Substring(0, 12) }
    if ($taken.ContainsKey($name)) { $taken[$name]++; $name += "_$($taken[$name])" }
    $taken[$name] = 1
}
$taken.Count; $name
