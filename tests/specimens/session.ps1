Get-Command Get-Date
& { function Get-One { 1 }; Get-Command Get-One }
Set-Alias one Get-Date -Option ReadOnly -PassThru
(Get-Command Get-Date).Parameters['Format']
(Get-Command Get-Date).Parameters['Format'].ParameterSets
(Get-Command Get-Date).ParameterSets[0]
(Get-Command Get-Date).ParameterSets[0].Parameters[0]
& { function Get-One { [OutputType([int])] param() }; (Get-Command Get-One).OutputType[0] }
New-Module Tools { $count = 1; function Get-Count { $count }; Export-ModuleMember -Function * -Variable count }
[Management.Automation.ParameterAttribute]@{ Mandatory = $true }
[Management.Automation.ValidateSetAttribute]::new('a', 'b')
[Management.Automation.RuntimeDefinedParameter]::new('Name', [string], $null)
[Management.Automation.RuntimeDefinedParameterDictionary]::new()
(Start-Job { } | Wait-Job).JobStateInfo
[ConsoleColor]::Red
New-Module { Import-Module (New-Module Inner { $shared = 1; Export-ModuleMember -Variable shared }) }
& { Set-Content Promise.psd1 '@{ ModuleVersion = "1.0"; FunctionsToExport = "Get-It" }'; (Test-ModuleManifest Promise.psd1).ExportedCommands }
Get-Command * -CommandType Application -TotalCount 1
Get-Verb Get
