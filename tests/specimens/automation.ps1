{ param($a) $a + 1 }
& { $kept = 1; { $kept }.GetNewClosure() }
[psvariable]::new('name', 1)
[switch]$true
[ref]5
$Host
$Host.UI
$ExecutionContext
$ExecutionContext.InvokeCommand
$ExecutionContext.SessionState
$ExecutionContext.SessionState.Path
$ExecutionContext.SessionState.PSVariable
$(try { [int]::Parse('x') } catch { $_ })
$(try { throw 'x' } catch { $_.CategoryInfo })
$(try { throw 'x' } catch { $_.InvocationInfo })
[Management.Automation.ErrorDetails]'details'
Write-Warning w 3>&1
Write-Verbose v -Verbose 4>&1
Write-Debug d -Debug 5>&1
Write-Information @{ a = 1 } -Tags t 6>&1
[Management.Automation.PSDataCollection[string]]::new()
& { param($Name) $PSBoundParameters } a
& { , $args } -Name 007 1.10
[pscustomobject]@{ A = 1 } | Add-Member ScriptProperty B { $this.A + 1 } -PassThru
'text' | Add-Member Note 1 -PassThru
[pscustomobject]@{ A = 1 } | Format-Table
Invoke-Expression 'class Box { [int]$Size = 2; static [int]$Count = 3 }; [Box]::new()'
Invoke-Expression 'enum Shade { Dark; Light }; [Shade]::Light'
& { function f([ValidateSet('a')]$x) { Get-Variable x }; f a }
[NullString]::Value
Write-Host h -ForegroundColor Red 6>&1
Invoke-Expression 'class Names : Collections.Generic.List[string] { $Owner = 1 }; $n = [Names]::new(); $n.Add("a"); , $n'
Invoke-Expression 'class Bag : hashtable { }; $b = [Bag]::new(); $b.k = 1; $b'
Invoke-Expression 'class Id { [bool] Equals($o) { return $true } [int] GetHashCode() { return 1 } }; @{ [Id]::new() = 1 }'
Invoke-Expression 'class Pair : Collections.IEnumerable { [Collections.IEnumerator] GetEnumerator() { return (1, 2).GetEnumerator() } }; , [Pair]::new()'
Invoke-Expression 'class None : Collections.IEnumerator { [bool] MoveNext() { return $false } [object] get_Current() { return 0 } [void] Reset() { } }; , [None]::new()'
[Management.Automation.ProgressRecord]::new(1, 'a', 'b')
