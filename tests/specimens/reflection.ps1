[int]
[int].GetMethod('ToString')
[string].GetProperty('Length')
[ref]1
[Func[int, int]] { $args[0] }
([pscustomobject]@{ a = 1 }).psobject
([pscustomobject]@{ a = 1 }).psobject.Properties
@{ a = 1 }.psbase
[psnoteproperty]::new('a', 1)
[psaliasproperty]::new('b', 'a')
[psscriptproperty]::new('a', { 1 })
[psscriptmethod]::new('a', { 1 })
[Management.Automation.PSPropertySet]::new('a', [string[]]('b', 'c'))
[Management.Automation.PSMemberSet]::new('a', [Management.Automation.PSMemberInfo[]]@([psnoteproperty]::new('b', 1)))
'a'.psobject.Properties['Length']
'a'.ToUpper
