# Real PowerShell runs this itself, and must print what smaflow does with a host behind it.
function Show($Label, $Value) { "${Label}: $Value" }
$credential = [pscredential]::new('ops', (ConvertTo-SecureString 's3cret|~' -AsPlainText -Force))

try { Get-AzVM } catch [Sample.Compute.CloudException] { Show 'typed' "$($_.Exception.Status) $_ $($_.FullyQualifiedErrorId)" }
try { Get-AzVM } catch [FormatException] { 'wrong' } catch [InvalidOperationException] { Show 'by base' $_.Exception.GetType().Name }
Show 'alias' (Login-AzAccount -Credential $credential).Account
Show 'piped sign-in' ('prod' | Set-AzContext).Subscription

$vm, $other = Get-AzVM
Show 'properties' "$($vm.Name) $($vm.Id) $($vm.Storage.OsDisk.SizeGB) $($vm.State) $($null -eq $vm.Nothing)"
Show 'types' "$($vm.GetType().FullName) $($vm -is [Sample.Compute.VirtualMachine]) $($vm.State -eq 'running') $vm"
Show 'enum' ($vm.State -eq [Sample.Compute.PowerState]::Running), ([int][Sample.Compute.PowerState]'Stopped')
Show 'words' ($vm.Tier -eq 'Basic'), ($vm.Tier -ne 'Premium'), ($vm.Tier -eq $other.Tier), ($vm -eq $other), "$($vm.Tier)"
$small, $large = [Sample.Compute.Size]::new(2), [Sample.Compute.Size]::new(10)
Show 'order' ($small -lt $large), ($small -eq [Sample.Compute.Size]::new(2)), ($large, $small | Sort-Object)[0].Cores
Show 'method' $vm.Describe('> ')
Show 'void' @($vm.Rename('db1')).Count, $vm.Name, $vm.Id
try { $vm.Fail() } catch [Sample.Compute.CloudException] { Show 'method error' $_.Exception.Status }
$vm | Stop-AzVM
Show 'changed by a command' $vm.State, $other.State
Stop-AzVM -VM $other -WhatIf
Show 'left alone' $other.State

$vm.Storage.OsDisk.SizeGB = '64'
$vm.Tags['owner'] = 'ops'
$vm.Tags.Add('tier', 'web')
$disk = New-Object Sample.Compute.Disk -Property @{ Name = 'logs' }
$vm.Storage.DataDisks.Add($disk)
$vm.Storage.DataDisks.Add([Sample.Compute.Disk]@{ Name = 'data' })
Show 'changed here' ($vm | Update-AzVM)
Show 'case of keys' $vm.Tags.ContainsKey('OWNER'), $vm.Storage.DataDisks[-1].Name
try { $vm.Storage.OsDisk.SizeGB = 'big' } catch { Show 'bad value' $_.Exception.GetType().Name }
Show 'statics' ([Sample.Compute.VirtualMachine]::Limit), ([Sample.Compute.VirtualMachine]::Join(@('a', 'b')))
function Get-Label([Sample.Compute.VirtualMachine] $Machine) { $Machine.Name }
Show 'typed parameter' (Get-Label $vm)
$vm | Add-Member Note 'added'
Show 'added' $vm.Note, ($vm | Select-Object -ExpandProperty Name)
Show 'json' ($vm.Storage | ConvertTo-Json -Compress)

Get-AzVM -Count 3 | ForEach-Object { Show 'nested' ($_.Describe('') + ' ' + (Get-AzVM $_.Name).Id) }
Show 'first' (Get-AzVM -Count 3000 | Select-Object -First 2).Name
Show 'sorted' (Get-AzVM b, a | Sort-Object Name | Where-Object State -eq Running).Name

$found = Get-AzVM a, gone, b -ErrorAction SilentlyContinue -ErrorVariable faults -OutVariable kept
Show 'silenced' ($found.Name -join '+'), $faults.Count, $faults[0].Exception.Status, $kept.Count
try { Get-AzVM a, gone, b -ea Stop | ForEach-Object Name } catch [Sample.Compute.CloudException] { Show 'stopped' $_ }
Show 'merged' (Get-AzVM gone -Verbose *>&1 | ForEach-Object { $_.GetType().Name })
Get-AzVM gone 2>$null
Show 'success' $?
try { Get-AzVM -Nonsense 1 } catch { Show 'binding' $_.FullyQualifiedErrorId }
try { Get-AzNothing } catch [Management.Automation.CommandNotFoundException] { Show 'missing' $_.TargetObject }
try { [Sample.Nothing]::Limit } catch { Show 'no type' $_.FullyQualifiedErrorId }

$splat = @{ Value = '$(throw "run"); -Loud'; Loud = $false }
Show 'data' (Get-AzEcho @splat), (Get-AzEcho '-Loud'), (Get-AzEcho -Loud x), (Get-AzEcho x -Loud:$false)
try { $odd = @{ 'Value 1; throw "run"' = 1 }; Get-AzEcho @odd } catch { Show 'name as data' $_.FullyQualifiedErrorId }
$values = 1, 2147483648, 0.1, [decimal]'1.10', [byte]7, [char]'x', $true, "a|b~1`n_x0041_ é 😀", [guid]::Empty, [version]'1.2',
    [timespan]'1.02:03:04.5', [datetime]'2020-02-29T01:02:03.4567891', [uri]'http://h/a b', [DayOfWeek]::Friday, [float]1.1,
    [double]::NaN, [double]::NegativeInfinity, [ipaddress]'10.0.0.1', [bigint]::Pow(10, 30), [DateTimeOffset]'2020-01-01T00:00+02:00'
foreach ($value in $values) { $back = Get-AzEcho $value; Show $back.GetType().Name ($back.Equals($value)) }
$back = Get-AzEcho ([ordered]@{ b = [pscustomobject]@{ PSTypeName = 'Mine'; List = 1, $null, @(2) }; a = [byte[]](1, 2) })
Show 'nested data' ($back | ConvertTo-Json -Compress -Depth 5), $back.b.pstypenames[0], $back.a.GetType().Name
$cycle = @{}; $cycle.self = $cycle; $back = Get-AzEcho $cycle
Show 'cycle' ([object]::ReferenceEquals($back, $back.self))
Show 'credential' (Get-AzEcho $credential).GetNetworkCredential().Password
Show 'xml' (Get-AzEcho ([xml]'<a b="1"/>')).a.b
$spaced = [xml]::new(); $spaced.PreserveWhitespace = $true; $spaced.LoadXml('<a> <b/> </a>')
foreach ($value in $spaced, [xml]'<a> <b/> </a>', [xml]::new()) { $back = Get-AzEcho $value; Show 'spaces' $back.OuterXml, $back.PreserveWhitespace }
Show 'scale' (Get-AzEcho (1.10d)), (Get-AzEcho (-100.000d)), (Get-AzEcho ([decimal]::MaxValue))
$back = Get-AzEcho ([regex]::new('a|b', 'IgnoreCase, Multiline', [timespan]'0:0:2'))
Show 'regex' $back.IsMatch('A'), "$($back.Options)", $back.MatchTimeout, (Get-AzEcho ([regex]'a')).IsMatch('A')
$tables = @{}, [ordered]@{}, [hashtable]::new(), [Collections.Specialized.OrderedDictionary]::new(),
    [Collections.Generic.Dictionary[string, int]]::new(), [Collections.Generic.Dictionary[string, int]]::new([StringComparer]::OrdinalIgnoreCase)
foreach ($table in $tables) { $table['1'] = 1; $table['2nd'] = 2; $back = Get-AzEcho $table; Show $back.GetType().Name $back['2ND'], $back['2nd'] }
Show 'command' (Get-Command Get-AzVM).Source, @(Get-Module Az.Sample).Count

Add-Type 'public static class Doubler { public static long Of(int n) { return 2L * n; } }'
Show 'compiled' ([Doubler]::Of(21))
$reader = [IO.Pipes.AnonymousPipeServerStream]::new()
Show 'disposed' $reader.CanWrite, $reader.Dispose(), ($reader -is [IDisposable])
$set = New-Object 'Collections.Generic.SortedSet[Sample.Compute.Size]'
$null = $set.Add($large), $set.Add($small)
Show 'unrolled' $set.Count, (($set | ForEach-Object Cores) -join '<')
$wanted = 'urgent'
Show 'filter' (Find-Ticket { $wanted }), (Find-Ticket -Filter 'is $wanted')
Show 'struct' ([Text.Json.JsonDocumentOptions]::new().MaxDepth)
Show 'content type' ([Net.Mail.AlternateView]::CreateAlternateViewFromString('x', [Net.Mime.ContentType]'text/html').ContentType.MediaType)
