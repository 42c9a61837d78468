$rows = foreach ($n in 1..12000) { "$n;Given$n;Family$($n % 500);Sales $($n % 12);$(($n % 9) -ne 0)" }
Set-Content people.csv (@('Id;Given;Family;Department;Active') + $rows)
$managers = @{}; 0..11 | ForEach-Object { $managers["Sales $_"] = "boss$_" }
$accounts = foreach ($person in Import-Csv people.csv -Delimiter ';') {
    if ($person.Active -ne 'True') { continue }
    [pscustomobject]@{ Upn = "$($person.Given).$($person.Family)@example.org".ToLower(); Manager = $managers[$person.Department] }
}
$accounts | Export-Csv accounts.csv -NoTypeInformation
$written = Get-Content accounts.csv
$written.Count; $written[-1]
