$report = New-Object System.Collections.Generic.List[object]
foreach ($n in 1..3000) {
    $mailbox = New-Object PSObject
    $mailbox | Add-Member -MemberType NoteProperty -Name Alias -Value "user$n"
    $mailbox | Add-Member -MemberType NoteProperty -Name SizeMB -Value ($n * 13 % 4000)
    $mailbox | Add-Member -MemberType ScriptProperty -Name OverQuota -Value { $this.SizeMB -gt 3500 }
    $report.Add($mailbox)
}
$warned = 0
foreach ($mailbox in $report) { if ($mailbox.OverQuota) { $mailbox.SizeMB -= 500; $warned++ } }
$warned; ($report | Measure-Object SizeMB -Maximum).Maximum
