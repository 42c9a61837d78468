# Upgrades each tenant's application settings document to the current baseline.
$documents = foreach ($i in 1..7500) {
    $level = ('Debug', 'Information', 'Warning')[$i % 3]
    @"
{"tenant":"t$i","schema":$(1 + $i % 4),"logging":{"level":"$level"},"database":{"server":"sql$($i % 12)","pool":$(20 + $i * 7 % 160)},"features":["search","legacy-ui","export"]}
"@
}
$upgraded = 0
$quieter = 0
$capped = 0
$written = 0
foreach ($document in $documents) {
    $settings = ConvertFrom-Json $document
    if ($settings.schema -ge 4) { continue }
    if ($settings.logging.level -eq 'Debug') { $settings.logging.level = 'Information'; $quieter++ }
    if ($settings.database.pool -gt 100) { $settings.database.pool = 100; $capped++ }
    $settings.features = @($settings.features -ne 'legacy-ui') + 'audit'
    $settings.schema = 4
    $written += ($settings | ConvertTo-Json -Depth 4 -Compress).Length
    $upgraded++
}
"Upgraded $upgraded of $($documents.Count) documents ($written characters)"
"Debug logging turned off: $quieter; pools capped: $capped"
