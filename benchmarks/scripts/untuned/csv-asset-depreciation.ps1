# Reads the hardware register and reports the remaining book value for each office.
$models = 'Laptop 14", i5', 'Laptop 16", i7', 'Monitor 27"', 'Dock, USB-C', 'Tablet'
$register = 1..14000 | ForEach-Object {
    [pscustomobject]@{
        Tag       = 'A{0:D6}' -f $_
        Model     = $models[$_ % 5]
        Office    = "Office$($_ % 23)"
        Cost      = "$(150 + $_ * 43 % 1900).99"
        AgeMonths = $_ * 7 % 61
    }
} | ConvertTo-Csv -NoTypeInformation -Delimiter "`t"
$value = @{}
$writtenOff = 0
foreach ($asset in $register | ConvertFrom-Csv -Delimiter "`t") {
    $monthsLeft = 48 - [int]$asset.AgeMonths
    if ($monthsLeft -le 0) { $writtenOff++; continue }
    $value[$asset.Office] += [math]::Round([decimal]$asset.Cost * $monthsLeft / 48, 2)
}
$summary = foreach ($office in $value.Keys) { [pscustomobject]@{ Office = $office; BookValue = $value[$office] } }
"Assets: $($register.Count - 1); written off: $writtenOff"
$summary | Sort-Object BookValue, Office -Descending | Select-Object -First 3 | ConvertTo-Csv -NoTypeInformation -UseQuotes Never
