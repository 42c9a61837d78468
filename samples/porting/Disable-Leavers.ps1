<#
.SYNOPSIS
    Disables the account of everyone who has left, and tells each one's manager.
.DESCRIPTION
    As it came from SMA, with no checkpoints. docs/porting.md takes it from here to a schedule.
#>
workflow Disable-Leavers {
    param([Parameter(Mandatory)] [string] $Site)

    $ErrorActionPreference = 'Stop'
    $api = Get-AutomationVariable -Name 'DirectoryApi'
    $token = Get-AutomationVariable -Name 'DirectoryToken'
    $smtp, $port = (Get-AutomationVariable -Name 'MailRelay') -split ':'
    $headers = @{ Authorization = "Bearer $token" }

    $leavers = Invoke-RestMethod -Uri "$api/leavers?site=$Site" -Headers $headers
    foreach ($leaver in $leavers) {
        $null = Invoke-RestMethod -Method Post -Uri "$api/users/$($leaver.id)/disable" -Headers $headers
        Send-MailMessage -SmtpServer $smtp -Port $port -From 'it@contoso.example' -To $leaver.manager `
            -Subject "The account of $($leaver.id) is disabled"
        "Disabled $($leaver.id)"
    }
}
