# Serves smaflow's requests, one to a pipeline. The entry is dot-sourced in the global scope, where modules expect to
# keep their state, so each of its variables has a name that begins with "Sma".

$global:Sma = @{ ModulePath = $env:PSModulePath; Preferences = @{} }

function global:Invoke-SmaRequest {
    [CmdletBinding()]
    param([string] $SmaText, $SmaSecrets)
    $Sma.Cmdlet, $Sma.Writer = $PSCmdlet, [SmaWriter]::new()
    $Sma.Request = [SmaReader]::Read($SmaText, $SmaSecrets, $Sma.Writer.Given)
    $Sma.Writer.IsLive = $Sma.Request.live
    if ($Sma.Request.before) { Sync-SmaSession $Sma.Request.before }
    if ($Sma.Request.ask) {
        try { Get-SmaAnswer $Sma.Request } catch { Send-SmaFailure $_ }
        return
    }
    $Sma.IsProgram = $Sma.Request.program
    $SmaCommand, $SmaNamed, $SmaRest = $Sma.Request.command, $Sma.Request.named, $Sma.Request.rest
    if ($Sma.Request.script -or $Sma.Request.variables) { $SmaCommand = Enter-SmaWork $Sma.Request }
    # A "try" around the work would make each error that ends one statement end it all.
    if ($Sma.Request.catching) { try { . $Sma.Run *>&1 | . $Sma.Forward } catch { Send-SmaFailure $_ } }
    else { . $Sma.Run *>&1 | . $Sma.Forward }
}

$Sma.Run = {
    if ($Sma.Module -and $null -eq $Sma.Request.input) { . $Sma.Module $SmaCommand @SmaNamed @SmaRest }
    elseif ($Sma.Module) { $Sma.Request.input | . $Sma.Module $SmaCommand @SmaNamed @SmaRest }
    elseif ($Sma.Request.script -and $null -eq $Sma.Request.input) { . $SmaCommand @SmaNamed @SmaRest }
    elseif ($Sma.Request.script) { $Sma.Request.input | . $SmaCommand @SmaNamed @SmaRest }
    elseif ($null -eq $Sma.Request.input) { & $SmaCommand @SmaNamed @SmaRest }
    else { $Sma.Request.input | & $SmaCommand @SmaNamed @SmaRest }
}

$Sma.Forward = {
    process {
        $SmaKind, $SmaValue = 'O', $_
        if ($_ -is [Management.Automation.ErrorRecord]) { $SmaKind = 'E' }
        elseif ($_ -is [Management.Automation.InformationalRecord]) { $SmaKind, $SmaValue = $_.GetType().Name[0], $_.Message }
        elseif ($_ -is [Management.Automation.InformationRecord]) {
            $SmaKind, $SmaValue = 'I', @($_.MessageData, @($_.Tags), $_.Source, [bool]$_.MessageData.NoNewLine)
            if ($_.MessageData -is [Management.Automation.HostInformationMessage]) { $SmaValue[0] = $_.MessageData.Message }
        }
        elseif ($null -ne $_ -and $_.psobject.TypeNames[0] -like 'Microsoft.PowerShell.Commands.Internal.Format.*') {
            $Sma.Formatted += , $_
            if ($_.psobject.TypeNames[0] -notlike '*.FormatEndData') { return }
            $SmaValue, $Sma.Formatted = ($Sma.Formatted | Out-String -Width 120).TrimEnd(), $null
        }
        $Sma.Cmdlet.WriteObject($Sma.Writer.Frame($SmaKind, $SmaValue, $null, $true), $false)
        if ([SmaWriter]::LastFamily - $Sma.Swept -gt 1000) {
            $Sma.Swept = [SmaWriter]::LastFamily
            $null = Request-SmaAnswer 'S' $null
        }
    }
}

function global:Send-SmaFrame($kind, $value, $family, [switch] $Whole) {
    $Sma.Cmdlet.WriteObject($Sma.Writer.Frame($kind, $value, $family, $Whole), $false)
}

function global:Send-SmaFailure($failure) {
    $isStop = $failure -is [Management.Automation.ActionPreferenceStopException]
    if ($failure -is [Exception]) { $failure = $failure.ErrorRecord }
    $wasThrown = $failure.Exception.WasThrownFromThrowStatement -eq $true -or $failure.CategoryInfo.Category -eq 'OperationStopped'
    Send-SmaFrame 'F' @($failure, $isStop, $wasThrown)
}

# The answer comes as lines that the host "reads": its text, after the number of its secure strings, and then those.
function global:Request-SmaAnswer($kind, $question) {
    Send-SmaFrame $kind $question -Whole
    $count, $text = $Host.UI.ReadLine() -split ' ', 2
    $secrets = @(for ($index = 0; $index -lt $count; $index++) { $Host.UI.ReadLineAsSecureString() })
    $answer = [SmaReader]::Read($text, $secrets, $Sma.Writer.Given)
    if ($answer.before) { Sync-SmaSession $answer.before }
    $answer
}

function global:Get-SmaCall($invocation, $arguments, $piped) {
    $forms = foreach ($argument in $arguments) {
        $argument -is [string] -and $null -ne $argument.psobject.Properties['<CommandParameterName>']
    }
    , @($invocation.MyCommand.Name, @($forms), $arguments, $(if ($invocation.ExpectingInput) { , $piped }))
}

# Stands for each of smaflow's own commands, such as the asset activities.
$Sma.CallBack = {
    $answer = Request-SmaAnswer 'Q' (Get-SmaCall $MyInvocation $args @($input))
    foreach ($record in $answer.errors) { Write-Error -ErrorRecord $record }
    foreach ($item in $answer.output) { , $item }
    if ($answer.failure) { throw $answer.failure }
}

# Stands for Import-Module and Add-Type in a block, so that the job can repeat them in another session.
$Sma.Import = {
    $piped, $name = @($input), $MyInvocation.MyCommand.Name
    $real = Get-Command $(if ($name -eq 'Add-Type') { "Microsoft.PowerShell.Utility\$name" } else { "Microsoft.PowerShell.Core\$name" })
    $scope = if ($real.Name -eq 'Import-Module' -and -not ($args -match '^-(gl|sc)')) { @{ Global = $true } } else { @{} }
    if ($MyInvocation.ExpectingInput) { $piped | & $real @args @scope } else { & $real @args @scope }
    if ($?) { Send-SmaFrame 'M' (Get-SmaCall $MyInvocation $args $piped) }
}

function global:Sync-SmaSession($changes) {
    foreach ($id in $changes.free) { [SmaWriter]::Families.Remove($id) }
    foreach ($pair in $changes.refill) { [SmaReader]::Refill($pair[0], $pair[1]) }
    foreach ($pair in $changes.environment) {
        $value = if ($pair[0] -eq 'PSModulePath') { $pair[1] + [IO.Path]::PathSeparator + $Sma.ModulePath } else { $pair[1] }
        if ($null -eq $value) { $value = [NullString]::Value }
        [Environment]::SetEnvironmentVariable($pair[0], $value)
    }
    foreach ($pair in $changes.preferences) { $ExecutionContext.SessionState.PSVariable.Set("global:$($pair[0])", $pair[1]) }
    foreach ($name in $changes.own) { $null = $ExecutionContext.InvokeProvider.Item.Set("function:global:$name", $Sma.CallBack) }
    foreach ($certificate in $changes.certificates) {
        $store = [Security.Cryptography.X509Certificates.X509Store]::new('My', 'CurrentUser')
        $store.Open('ReadWrite'); $store.Add($certificate); $store.Close()
    }
    if ($changes.location -and [IO.Directory]::Exists($changes.location)) {
        $null = $ExecutionContext.SessionState.Path.SetLocation([WildcardPattern]::Escape($changes.location))
        [Environment]::CurrentDirectory = $changes.location
    }
}

function global:Read-SmaScript($script) {
    $faults = $null
    $tree = [Management.Automation.Language.Parser]::ParseInput($script.text, $script.file, [ref]$null, [ref]$faults)
    if ($faults) { throw [Management.Automation.ParseException]::new($faults) }
    $tree.GetScriptBlock()
}

# Gives the command to run. A block gets a module of its own, so that its variables and functions end with it.
function global:Enter-SmaWork($request) {
    $Sma.Undo = @{ Variables = @{} }
    $script, $state, $command = $request.script, $ExecutionContext.SessionState, $request.command
    if ($script) {
        $command = Read-SmaScript $script
        if (-not $script.lasts) {
            $Sma.Module = [psmoduleinfo]::new($true)
            $state = $Sma.Module.SessionState
            $global:Error.Clear()
            $definitions = @{}
            foreach ($name in $script.own) { $definitions[$name] = $Sma.CallBack }
            foreach ($name in $script.imports) { $definitions[$name] = $Sma.Import }
            foreach ($function in $script.functions) { $definitions[$function.name] = Read-SmaScript $function }
            foreach ($each in $definitions.GetEnumerator()) {
                $null = $state.InvokeProvider.Item.Set("function:script:$($each.Key)", $Sma.Module.NewBoundScriptBlock($each.Value))
            }
            foreach ($name in $script.globals) { $Sma.Undo.Variables[$name] = $state.PSVariable.Get("global:$name") }
        }
        if ($request.live) { $Sma.Undo.Environment = [Environment]::GetEnvironmentVariables() }
    }
    foreach ($pair in $request.variables) {
        if ($Sma.Module) { $state.PSVariable.Set("script:$($pair[0])", $pair[1]) }
        elseif (-not $state.PSVariable.Get("global:$($pair[0])")) {
            $Sma.Undo.Variables[$pair[0]] = $null
            $state.PSVariable.Set("global:$($pair[0])", $pair[1])
        }
    }
    $command
}

function global:Exit-SmaWork {
    $undo, $Sma.Undo, $Sma.Module = $Sma.Undo, $null, $null
    if ($Sma.IsProgram) { Send-SmaFrame 'X' $global:LASTEXITCODE }
    if (-not $undo) { return }
    foreach ($each in $undo.Variables.GetEnumerator()) {
        if (-not $each.Value) { $ExecutionContext.SessionState.PSVariable.Remove("global:$($each.Key)") }
    }
    if ($before = $undo.Environment) {
        $after = [Environment]::GetEnvironmentVariables()
        foreach ($name in @($before.psbase.Keys) + @($after.psbase.Keys | Where-Object { -not $before.Contains($_) })) {
            if ($before[$name] -cne $after[$name]) { Send-SmaFrame 'N' @($name, $after[$name]) }
        }
    }
}

function global:Get-SmaAnswer($request) {
    $ErrorActionPreference, $VerbosePreference, $WhatIfPreference = 'Stop', 'SilentlyContinue', $false
    $target, $name, $arguments = $request.target, $request.name, $request.arguments
    $family = [SmaWriter]::Families[[int]$request.family]
    switch ($request.ask) {
        # A request of its own, since `exit`, a stop or an error that nothing catches ends the work's pipeline.
        ending {
            if ($request.failed) { Send-SmaFailure $global:Error[0] }
            Exit-SmaWork
        }
        command {
            $loaded = @((Get-Module).Name)
            $found = Get-Command -Name ([WildcardPattern]::Escape($name)) -ErrorAction Ignore | Select-Object -First 1
            if ($found.ModuleName -and -not (Get-Module $found.ModuleName)) { Import-Module $found.ModuleName -Global -DisableNameChecking }
            if ($found.CommandType -eq 'Alias') { $found = Get-Command -Name $found.Definition -ErrorAction Ignore | Select-Object -First 1 }
            if (-not $found) { return }
            $exports = if ($found.Module) { $found.Module.ExportedCommands } else { @{} }
            $signsIn = @($arguments | Where-Object { $_ -and $exports.ContainsKey($_) }).Count -gt 0
            Send-SmaFrame 'O' @($found.Name, "$($found.ModuleName)", "$($found.CommandType)", @($found.Parameters.psbase.Keys),
                ($found.ModuleName -and $found.ModuleName -notin $loaded), $signsIn)
        }
        module { if (Get-Module -ListAvailable -Name $name) { Send-SmaFrame 'O' $true } }
        adopt {
            foreach ($item in $arguments) {
                Send-SmaFrame 'O' $(if ($item -isnot [Management.Automation.PSCustomObject]) { , $item }) -Whole
            }
        }
        type {
            $found = @(foreach ($space in @('') + $arguments) { "$space.$name".TrimStart('.') -as [type] }) -ne $null
            if ($found) { Send-SmaFrame 'O' $found[0] }
        }
        again { foreach ($item in $arguments) { Send-SmaFrame 'O' $item[0] $null -Whole:$item[1] } }
        get { Send-SmaFrame 'P' (, $target.$name) $family }
        set { $target.$name = $arguments[0] }
        getStatic { Send-SmaFrame 'O' $target::$name }
        setStatic { $target::$name = $arguments[0] }
        convert { Send-SmaFrame 'O' ([Management.Automation.LanguagePrimitives]::ConvertTo($arguments[0], $target)) }
        equals { Send-SmaFrame 'O' ([Management.Automation.LanguagePrimitives]::Equals($target, $arguments[0], $true)) }
        compare { Send-SmaFrame 'O' ([Management.Automation.LanguagePrimitives]::Compare($target, $arguments[0], $true)) }
        items { foreach ($item in $target) { Send-SmaFrame 'O' $item $family -Whole } }
        getItem { Send-SmaFrame 'O' $target[$arguments[0]] $family }
        setItem { $target[$arguments[0]] = $arguments[1] }
        default {
            # Nothing of the request's own text goes into this script.
            $list = @(for ($index = 0; $index -lt $arguments.Count; $index++) { "`$arguments[$index]" }) -join ', '
            $operator = if ($request.ask -eq 'callStatic') { '::' } else { '.' }
            # A struct's own default constructor is found only by a name that is written out.
            $member = if ($operator -eq '::' -and $name -eq 'new') { 'new' } else { '$name' }
            $result = $null
            . ([scriptblock]::Create("`$result = `$target$operator$member($list)"))
            if ($null -ne $result -or @($result).Count) { Send-SmaFrame 'O' $result $family }
        }
    }
}
