workflow Secrets {
    $token = Get-AutomationVariable -Name Token
    $credential = New-Object pscredential 'ada', (ConvertTo-SecureString 'open sesame' -AsPlainText -Force)
    Suspend-Workflow
    "$token has $($token.Length) characters, and the password $($credential.GetNetworkCredential().Password.Length)"
    (Get-AutomationVariable -Name Limits).Retries + 1
}
