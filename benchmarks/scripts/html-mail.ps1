$page = [Text.StringBuilder]::new()
foreach ($n in 1..15000) {
    $name = [Net.WebUtility]::HtmlEncode("R&D share <$n>")
    $class = if ($n % 2) { 'odd' } else { 'even' }
    [void]$page.AppendLine("<tr class='$class'><td>$name</td><td>$($n.ToString('N0'))</td></tr>")
}
$page.Length
