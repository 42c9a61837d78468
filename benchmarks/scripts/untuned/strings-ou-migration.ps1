# Rewrites distinguished names as canonical paths for a domain migration.
$units = 'Sales', 'finance', 'Field Service', 'IT', 'R and D'
$regions = 'EMEA', 'Americas', 'APAC'
$perContainer = @{}
$skipped = 0
$longest = ''
foreach ($i in 1..20000) {
    $state = if ($i % 19) { 'Users' } else { 'Disabled Users' }
    $dn = "CN=Surname$i\, Pat,OU=$state, OU=$($units[$i % 5]),OU=$($regions[$i % 3]),DC=old,DC=example"
    if ($dn -like '*OU=Disabled*') { $skipped++; continue }
    $path = @()
    $domain = @()
    foreach ($part in $dn.Replace('\,', '|').Split(',')) {
        $key, $value = $part.Trim() -split '=', 2
        if ($key -eq 'DC') { $domain += $value }
        else { $path += $value.Substring(0, 1).ToUpper() + $value.Substring(1).Replace('|', ',') }
    }
    [array]::Reverse($path)
    $canonical = '{0}/{1}' -f ($domain -join '.').Replace('old.', 'corp.'), ($path -join '/')
    $perContainer[$canonical.Substring(0, $canonical.LastIndexOf('/'))]++
    if ($canonical.Length -gt $longest.Length) { $longest = $canonical }
}
"Target containers: $($perContainer.Count); disabled accounts skipped: $skipped"
"Longest: $longest"
