$root = (New-Item -ItemType Directory -Path logs -Force).FullName
foreach ($n in 1..500) { Set-Content -Path (Join-Path $root "app$n.$(('log', 'tmp')[$n % 2])") -Value "entry $n" }
$old = Get-ChildItem $root -Filter *.tmp
$bytes = ($old | Measure-Object Length -Sum).Sum
foreach ($file in $old) { if (Test-Path $file.FullName) { Remove-Item $file.FullName } }
"$bytes $((Get-ChildItem $root).Count)"
Remove-Item $root -Recurse
