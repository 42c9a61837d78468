# Edit distance of sender domains from our own
$senderCount = 7300
$ours = 'fabrikam-bank'
$swaps = @('a', '4'), @('i', 'l'), @('m', 'rn'), @('-', ''), @('bank', 'billing')
$close = [Collections.Generic.SortedSet[string]]::new([StringComparer]::Ordinal)
$sum = 0
foreach ($s in 1..$senderCount) {
    $from, $to = $swaps[$s % 5]
    $address = "Billing@$($ours.Replace($from, $to).Insert($s % 9, [string][char](97 + $s % 26))).TEST"
    $at = $address.IndexOf('@') + 1
    $label = $address.Substring($at, $address.LastIndexOf('.') - $at).ToLowerInvariant()
    $prev = 0..$ours.Length
    for ($i = 0; $i -lt $label.Length; $i++) {
        $row = @($i + 1) * ($ours.Length + 1)
        for ($j = 0; $j -lt $ours.Length; $j++) {
            $row[$j + 1] = [math]::Min([math]::Min($row[$j], $prev[$j + 1]) + 1, $prev[$j] + [int]($label[$i] -cne $ours[$j]))
        }
        $prev = $row
    }
    $sum += $prev[-1]
    if ($prev[-1] -le 2) { $null = $close.Add($label) }
}
"distance total $sum"
"lookalikes $($close.Count), first $($close.Min)"
