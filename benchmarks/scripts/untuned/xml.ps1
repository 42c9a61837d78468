$tasks = foreach ($n in 1..4000) { "<Task name='task$n'><RunAs>svc$($n % 20)</RunAs><Enabled>$($n % 3 -ne 0)</Enabled><Hour>$($n % 24)</Hour></Task>" }
Set-Content tasks.xml "<Tasks>$tasks</Tasks>"
[xml]$document = Get-Content tasks.xml
$nightly = $document.Tasks.Task | Where-Object { $_.Enabled -eq 'True' -and [int]$_.Hour -lt 6 } | Select-Object name, RunAs
foreach ($found in Select-Xml -Xml $document -XPath "//Task[RunAs='svc7']") { $found.Node.RunAs = 'gmsa7$' }
$document.Save((Join-Path $PWD 'changed.xml'))
$nightly.Count; @(Select-String -Path changed.xml -Pattern 'gmsa7' -SimpleMatch).Count
