$units = @{}
foreach ($n in 1..20000) {
    $distinguished = "CN=User $n,OU=Team$($n % 30),OU=Site$($n % 4),DC=corp,DC=example"
    $parts = $distinguished.Split(',')
    $domain = ($parts[-2..-1] -join '.').Replace('DC=', '')
    $path = $domain + '/' + $parts[2].Substring(3) + '/' + $parts[1].Substring(3)
    $units[$path] = $parts[0].Substring($parts[0].IndexOf('=') + 1).Trim().PadRight(12, '.')
}
$units.Count; $units['corp.example/Site1/Team1']
