1..60000 | ForEach-Object { "line $_ $(if ($_ % 7) { 'INFO' } else { 'ERROR' }) something happened" } | Set-Content app.log
$errors = Get-Content app.log | Where-Object { $_ -like '*ERROR*' } | Measure-Object
"$($errors.Count) $((Select-String -Path app.log -Pattern '99 ERROR').Count)"
