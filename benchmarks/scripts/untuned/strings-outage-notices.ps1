# Fills in an outage notice for each customer and wraps it for plain-text mail.
$template = 'Dear {name}, the {service} service at {site} will be unavailable for about {minutes} minutes ' +
    'while we replace faulty hardware. Please save your work beforehand and quote {ref} if you call the service desk.'
$services = 'e-mail', 'remote access', 'payroll', 'document management'
$outbox = [System.Text.StringBuilder]::new()
$lineCount = 0
foreach ($i in 1..6000) {
    $fields = @{ name = "Customer $i"; service = $services[$i % 4]; site = "dc$($i % 6)".ToUpper(); minutes = 15 + $i % 8 * 15; ref = 'CHG' + "$i".PadLeft(7, '0') }
    $body = $template
    foreach ($key in $fields.Keys) { $body = $body.Replace("{$key}", [string]$fields[$key]) }
    [void]$outbox.Append(('-' * 60) + "`n")
    $line = ''
    foreach ($word in $body -split ' ') {
        if ($line.Length + $word.Length -gt 60) {
            [void]$outbox.Append($line.TrimEnd()).Append("`n")
            $lineCount++
            $line = ''
        }
        $line += "$word "
    }
    [void]$outbox.Append($line.TrimEnd()).Append("`n")
    $lineCount++
}
"Body lines: $lineCount; outbox size: $($outbox.Length) characters"
"Unfilled placeholders: $($outbox.ToString().Contains('{'))"
