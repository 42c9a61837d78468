# Checks device enrolment requests and tallies why the bad ones were refused.
function Register-Device {
    [CmdletBinding()]
    param([string]$Id, [string]$OSVersion, [string]$Owner)
    $null = [guid]::Parse($Id)
    if ([version]$OSVersion -lt [version]'10.0.19045') { Write-Error "Unsupported build $OSVersion" -Category NotImplemented; return }
    if (-not $Owner) { throw [System.ArgumentException]::new('An owner is required') }
    $Id
}
$enrolled = 0
$refused = [ordered]@{ Id = 0; Version = 0; Unsupported = 0; Owner = 0 }
$builds = '10.0.22631', '10.0.19045', 'unknown', '10.0.26100', '10.0.17763', '10.0.22621', '10.0.26100'
foreach ($i in 1..5000) {
    $request = @{
        Id        = if ($i % 9) { '{0:x8}-0000-4000-8000-00000000abcd' -f $i } else { "serial-$i" }
        OSVersion = $builds[$i % 7]
        Owner     = if ($i % 10) { "user$i" } else { '' }
    }
    try { if (Register-Device @request -ErrorAction Stop) { $enrolled++ } }
    catch {
        if ($_.CategoryInfo.Category -eq 'NotImplemented') { $refused.Unsupported++ }
        elseif ($_.FullyQualifiedErrorId -like 'InvalidCast*') { $refused.Version++ }
        elseif ($_.Exception.InnerException -is [System.FormatException]) { $refused.Id++ }
        else { $refused.Owner++ }
    }
}
"Devices enrolled: $enrolled"
($refused.GetEnumerator() | ForEach-Object { "$($_.Key)=$($_.Value)" }) -join ', '
