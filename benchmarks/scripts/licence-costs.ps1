$plans = 'E1', 'E3', 'E5', 'F3'; $prices = @{ E1 = 8.5; E3 = 21.25; E5 = 36; F3 = 7.75 }
1..15000 | ForEach-Object {
    [pscustomobject]@{ User = "user$_"; Department = "dept$($_ % 37)"; Plan = $plans[$_ % 4]; Months = 1 + $_ % 12 }
} | Export-Csv licences.csv -NoTypeInformation
Import-Csv licences.csv |
    Select-Object Department, @{ Name = 'Cost'; Expression = { $prices[$_.Plan] * [int]$_.Months } } |
    Group-Object Department |
    ForEach-Object { [pscustomobject]@{ Name = $_.Name; Cost = ($_.Group | Measure-Object Cost -Sum).Sum } } |
    Sort-Object Cost, Name -Descending | Select-Object -First 3 | ForEach-Object { "$($_.Name) $($_.Cost)" }
