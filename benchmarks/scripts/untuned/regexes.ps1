$template = 'Dear {{Name}}, ticket {{Id}} for {{Host}} is closed. Write to desk@example.org or call +44 20 7946 0000.'
$found = 0; $length = 0
foreach ($n in 1..6000) {
    $facts = @{ Name = "User $n"; Id = "INC$(100000 + $n)"; Host = "10.2.$($n % 255).8" }
    $text = $template
    foreach ($match in [regex]::Matches($template, '\{\{(\w+)\}\}')) { $text = $text.Replace($match.Value, $facts[$match.Groups[1].Value]) }
    if ($text -match '\b(?<ticket>INC\d{6})\b') { $found += [int]$Matches.ticket.Substring(7) }
    $length += ($text -replace '\b\d{1,3}(\.\d{1,3}){3}\b', 'x.x.x.x' -replace '[\w.]+@[\w.]+', '<mail>').Length
}
"$found $length"
