# Merges domain, site and device policies into each laptop's effective settings.
$domain = [pscustomobject]@{ LockMinutes = 15; BitLocker = $true; UsbStorage = 'Deny'; Proxy = 'proxy01'; Ring = 3 }
$sitePolicies = @(
    [pscustomobject]@{ Proxy = 'proxy-eu'; LockMinutes = 10 }
    [pscustomobject]@{ UsbStorage = 'ReadOnly'; Ring = 2 }
    [pscustomobject]@{ LockMinutes = 30; Proxy = 'proxy-apac' }
)
$overrides = 0
$effective = foreach ($i in 1..6000) {
    $layers = @($sitePolicies[$i % 3])
    if ($i % 13 -eq 0) { $layers += [pscustomobject]@{ BitLocker = $false; UsbStorage = 'Allow' } }
    $result = $domain.PSObject.Copy()
    foreach ($layer in $layers) {
        foreach ($setting in $layer.PSObject.Properties) {
            if ($result.($setting.Name) -ne $setting.Value) {
                $result.($setting.Name) = $setting.Value
                $overrides++
            }
        }
    }
    $result | Add-Member -NotePropertyMembers @{ Device = "LT$i"; Layers = $layers.Count } -PassThru
}
$weak = $effective.Where({ -not $_.BitLocker -or $_.LockMinutes -gt 15 })
"Overrides applied: $overrides; below baseline: $($weak.Count)"
$effective | Group-Object UsbStorage | Sort-Object Name | ForEach-Object { "USB $($_.Name): $($_.Count)" }
