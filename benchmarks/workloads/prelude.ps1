# What the set-up of a workload can call. $n is its size.
function Get-Numbers { foreach ($i in 1..$n) { $i * 7919 % 100003 } }
function Get-Words { foreach ($i in 1..$n) { "name$($i * 7919 % 100003)" } }
function Get-Rows { foreach ($i in 1..$n) { [pscustomobject]@{ Id = $i; Name = "name$($i * 7919 % 100003)"; Site = "site$($i % 7)" } } }
function Get-Table { $table = [ordered]@{}; foreach ($i in 1..$n) { $table["p$i"] = $i }; $table }
function Get-Nested { $inner = 1; foreach ($i in 1..$n) { $inner = [pscustomobject]@{ Id = $i; Inner = $inner } }; $inner }
function Get-Markup { "<r>$(foreach ($i in 1..$n) { "<i id='$i'><name>n$i</name></i>" })</r>" }
function Save-Text($path, $text) { [IO.File]::WriteAllText("$PWD/$path", $text) }
function Save-Files { $null = mkdir in, out; $folder = "$PWD/in"; foreach ($i in 1..$n) { [IO.File]::WriteAllText("$folder/$i.txt", 'x') } }
