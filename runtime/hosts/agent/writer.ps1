# The agent is these three files, joined. It must also run on Windows PowerShell 5.1.
# This one writes values as the tokens that reading.py describes.

class SmaType {
    [type] $Type
    [string] $Description
    # The field behind each property that only reads one, which is therefore safe to read unasked.
    [hashtable] $Fields = @{}
    # Whether those fields are all that an instance has, so that another session can make its equal.
    [bool] $IsPlain
    # Whether it is made from a string, and stands for that.
    [bool] $IsWord
    [string] $Kind

    static [hashtable] $Known = @{}
    static [string[]] $Parsed = ('Byte SByte Int16 UInt16 UInt32 Int64 UInt64 Decimal Guid Version TimeSpan ' +
        'Numerics.BigInteger Net.IPAddress DBNull').Split(' ').ForEach({ "System.$_" })

    static [SmaType] Of([type] $type) {
        $found = [SmaType]::Known[$type]
        if ($null -eq $found) { $found = [SmaType]::Known[$type] = [SmaType]::new($type) }
        return $found
    }

    SmaType([type] $actual) {
        $this.Type = $actual
        $this.Kind = [SmaType]::KindOf($actual)
        $names = for ($each = $actual; $each; $each = $each.BaseType) { "$($each.ToString())" }
        $traits, $details = '', ''
        if ($actual.IsEnum) {
            $traits = if ($actual.IsDefined([FlagsAttribute], $false)) { 'enum flags' } else { 'enum' }
            $members = foreach ($name in [enum]::GetNames($actual)) { "$name=" + [enum]::Parse($actual, $name).ToString('D') }
            $details = (@([enum]::GetUnderlyingType($actual).FullName) + $members) -join ' '
        }
        else {
            $traits = $this.Traits()
            $details = @(foreach ($interface in $actual.GetInterfaces()) { $interface.ToString() }) -join ' '
        }
        $this.Description = ($names -join ' '), $traits, $details -join ';'
    }

    static [string] KindOf([type] $type) {
        $name = "$($type.FullName)"
        if ($type.IsEnum) { return 'enum' }
        if ([SmaType]::Parsed -contains $name) { return 'parsed' }
        $isCollection = $type.IsArray -or "$($type.Namespace)".StartsWith('System.Collections')
        if ($isCollection -and [Collections.IDictionary].IsAssignableFrom($type)) { return 'table' }
        if ($isCollection -and [Collections.IList].IsAssignableFrom($type) -and $type -ne [byte[]]) {
            if (-not $type.IsArray -or $type.GetArrayRank() -eq 1) { return 'list' }
        }
        if ($type -eq [Management.Automation.PSCustomObject]) { return 'object' }
        foreach ($special in [double], [single], [char], [datetime], [DateTimeOffset], [uri], [byte[]], [securestring],
            [pscredential], [switch], [scriptblock], [type], [xml], [Exception], [Management.Automation.ErrorRecord],
            [IO.FileSystemInfo]) {
            if ($special.IsAssignableFrom($type)) { return $special.Name }
        }
        return 'object'
    }

    [string] Traits() {
        $actual, $traits = $this.Type, @()
        if ($actual.IsInterface) { $traits += 'interface' }
        if ($this.Kind -ne 'object' -and $this.Kind -ne 'FileSystemInfo') { return $traits -join ' ' }
        $this.FindFields()
        if ([Collections.IEnumerable].IsAssignableFrom($actual) -and -not [Collections.IDictionary].IsAssignableFrom($actual) -and
            -not [Xml.XmlNode].IsAssignableFrom($actual)) { $traits += 'enumerable' }
        if ($actual.IsCOMObject -or $actual.GetDefaultMembers() -or $traits -contains 'enumerable') { $traits += 'indexed' }
        if ($actual.GetMethod('op_Implicit', [type[]]@([string]))) { $traits += 'word' }
        if ($actual.GetMethod('Equals', [type[]]@([object])).DeclaringType -notin [object], $null) { $traits += 'equatable' }
        if ([IComparable].IsAssignableFrom($actual)) { $traits += 'comparable' }
        $this.IsWord = $traits -contains 'word'
        $isRecord = $actual.Name -in 'CimInstance', 'ManagementObject', 'ManagementBaseObject'
        if ($actual.IsCOMObject -or ([IDisposable].IsAssignableFrom($actual) -and -not $isRecord)) { $traits += 'volatile' }
        return $traits -join ' '
    }

    [void] FindFields() {
        foreach ($field in $this.Type.GetFields('Instance, Public')) { $this.Fields[$field.Name] = $field }
        foreach ($property in $this.Type.GetProperties('Instance, Public')) {
            try {
                # ldarg.0, ldfld FIELD, ret; a debug build puts a nop before and a jump after.
                $getter = $property.GetGetMethod()
                $code = $getter.GetMethodBody().GetILAsByteArray()
                $at = [int]($code[0] -eq 0)
                if ($code[$at] -eq 0x02 -and $code[$at + 1] -eq 0x7B -and $code.Length -eq 7 + 5 * $at) {
                    $owner = $getter.DeclaringType
                    $token = [BitConverter]::ToInt32($code, $at + 2)
                    $this.Fields[$property.Name] = $owner.Module.ResolveField($token, $owner.GetGenericArguments(), $null)
                }
            }
            catch { $global:Error.RemoveAt(0) }
        }
        $count = 0
        for ($each = $this.Type; $each; $each = $each.BaseType) {
            $count += $each.GetFields('Instance, Public, NonPublic, DeclaredOnly').Length
        }
        $this.IsPlain = $count -eq @($this.Fields.psbase.Values | Select-Object -Unique).Count -and
            -not $this.Type.IsAbstract -and -not [IDisposable].IsAssignableFrom($this.Type)
    }
}

# The live objects that came from one value. They are held until smaflow has no use for any of them.
class SmaFamily {
    [int] $Id
    [Collections.Generic.List[object]] $Members = [Collections.Generic.List[object]]::new()
    [hashtable] $Places = @{}

    [int] Hold([object] $value, [int] $hash) {
        $place = $this.Places[$hash]
        if ($null -eq $place -or -not [object]::ReferenceEquals($this.Members[$place], $value)) {
            $place = $this.Places[$hash] = $this.Members.Count
            $this.Members.Add($value)
        }
        return $place
    }
}

class SmaWriter {
    static [hashtable] $Families = @{}
    static [int] $LastFamily
    static [cultureinfo] $Invariant = [cultureinfo]::InvariantCulture

    # Without it nothing is held, as befits another computer.
    [bool] $IsLive
    # The family of each live object that came with the request, by hash, so that one which comes back stays in it.
    [hashtable] $Given = @{}
    [Collections.Generic.Dictionary[string, string]] $Words = [Collections.Generic.Dictionary[string, string]]::new()
    [Collections.Generic.List[string]] $Tokens = [Collections.Generic.List[string]]::new()
    [Collections.Generic.List[object]] $Secrets = [Collections.Generic.List[object]]::new()
    [Collections.Generic.List[object]] $Seen = [Collections.Generic.List[object]]::new()
    [hashtable] $Numbers = @{}
    [SmaFamily] $Family
    # Whether the outermost objects have all their properties read, and not only the stored ones.
    [bool] $ReadsAll
    [int] $Nesting

    [object] Frame([string] $kind, [object] $value, [SmaFamily] $into, [bool] $all) {
        $this.Tokens.Clear(); $this.Secrets.Clear(); $this.Seen.Clear(); $this.Numbers.Clear()
        $this.Family, $this.ReadsAll, $this.Nesting = $into, $all, 0
        if ($this.Given.Count -and $null -eq $into -and $null -ne $value) {
            $this.Family = $this.Given[[Runtime.CompilerServices.RuntimeHelpers]::GetHashCode($value)]
        }
        $this.Tokens.Add('')
        $this.Value($value, 0)
        $this.Tokens[0] = $kind + $this.Family.Id
        # XML, which carries the text, cannot hold these two, and PSRP does not escape them.
        $text = [string]::Join('|', $this.Tokens).Replace([string][char]0xFFFE, '~2').Replace([string][char]0xFFFF, '~3')
        if ($this.Secrets.Count) { return @($text) + $this.Secrets }
        return $text
    }

    [void] Text([string] $tag, [string] $text) {
        $this.Tokens.Add($tag + $text.Replace('~', '~0').Replace('|', '~1'))
    }

    [void] Word([string] $text) {
        if ($this.Words.ContainsKey($text)) { $this.Tokens.Add($this.Words[$text]); return }
        $this.Words[$text] = '#' + $this.Words.Count
        $this.Text('=', $text)
    }

    # $depth counts the .NET objects around the value.
    [void] Value([object] $value, [int] $depth) {
        if ($null -eq $value) { $this.Tokens.Add('n'); return }
        if ($value -is [string]) { $this.Tokens.Add('s' + $value.Replace('~', '~0').Replace('|', '~1')); return }
        if ($value -is [int]) { $this.Tokens.Add('i' + $value); return }
        if ($value -is [bool]) { $this.Tokens.Add($(if ($value) { 't' } else { 'f' })); return }
        $type = [SmaType]::Of([Type]::GetTypeArray((, $value.psobject.BaseObject))[0])
        $kind = $type.Kind
        if ($kind -ne 'object' -and $kind -ne 'list' -and $kind -ne 'table') { $this.Simple($value, $type, $depth); return }
        if ($type.IsWord -and -not $this.IsLive) { $this.Text('s', "$value"); return }
        $hash = [Runtime.CompilerServices.RuntimeHelpers]::GetHashCode($value)
        $number = $this.Numbers[$hash]
        if ($null -ne $number -and [object]::ReferenceEquals($this.Seen[$number], $value)) { $this.Tokens.Add("r$number"); return }
        if (++$this.Nesting -gt 100) { throw 'The value is nested deeper than the limit of 100.' }
        $this.Numbers[$hash] = $this.Seen.Count
        $this.Seen.Add($value)
        if ($kind -eq 'object') { $this.Object($value, $type, $hash, $depth) } else { $this.Collection($value, $type, $hash, $depth) }
        $this.Nesting--
    }

    [int] Hold([object] $value, [int] $hash) {
        if (-not $this.IsLive) { return -1 }
        if ($null -eq $this.Family) {
            $this.Family = [SmaFamily]::new()
            $this.Family.Id = ++[SmaWriter]::LastFamily
            [SmaWriter]::Families[$this.Family.Id] = $this.Family
        }
        return $this.Family.Hold($value, $hash)
    }

    [void] Collection([object] $value, [SmaType] $type, [int] $hash, [int] $depth) {
        $place = if ($depth) { $this.Hold($value, $hash) } else { -1 }
        $items, $cursor = [Collections.ArrayList]::new(), $value.psbase.GetEnumerator()
        while ($cursor.MoveNext()) { $null = $items.Add($cursor.Current) }
        $this.Tokens.Add("$(if ($type.Kind -eq 'list') { 'a' } else { 'h' })$place $($items.Count)")
        $this.Word($type.Type.ToString())
        if ($type.Kind -eq 'list') {
            foreach ($item in $items) { $this.Value($item, $depth) }
            return
        }
        $this.Value([SmaWriter]::HeedsCase($value, $items), 0)
        foreach ($entry in $items) { $this.Value($entry.Key, $depth); $this.Value($entry.Value, $depth) }
    }

    static [bool] HeedsCase([object] $table, [Collections.ArrayList] $entries) {
        $comparer = $table.psbase.Comparer
        if ($null -eq $comparer) {
            # A Hashtable hides its comparer, so it is asked for one of its keys in another case.
            foreach ($entry in $entries) {
                if ($entry.Key -isnot [string] -or $entry.Key -cnotmatch '^(?s)([^A-Za-z]*)([A-Za-z])(.*)') { continue }
                $other = $Matches[1] + [char]([int][char]$Matches[2] -bxor 32) + $Matches[3]
                return -not [Collections.IDictionary].GetMethod('Contains').Invoke($table, @([string]$other))
            }
            return $false
        }
        return "$($comparer.GetType())" -match 'String|Ordinal|Culture' -and
            $comparer -is [Collections.IEqualityComparer] -and -not ([Collections.IEqualityComparer]$comparer).Equals('a', 'A')
    }

    [void] Object([object] $value, [SmaType] $type, [int] $hash, [int] $depth) {
        $view = $value.psobject
        $properties = @($view.Properties)
        $isBag = $value -is [Management.Automation.PSCustomObject]
        if ($isBag) {
            foreach ($member in $view.Members) {
                if ($member -is [psscriptmethod] -or $member -is [psscriptproperty]) { $isBag = $false }
            }
        }
        $takesAll = $isBag -or ($this.ReadsAll -and -not $depth)
        $takesStored = $depth -lt 10 -and ($depth -eq 0 -or $this.Tokens.Count -lt 50000)
        $this.Tokens.Add($(if (-not $isBag) { 'o' + $this.Hold($value, $hash) } elseif ($depth) { 'm' + $this.Hold($value, $hash) } else { 'm-1' }))
        $this.Word($type.Description)
        $this.Word([string]::Join("`n", $view.TypeNames))
        $names = [Collections.Generic.List[string]]::new()
        foreach ($property in $properties) { $names.Add($property.Name) }
        $this.Word([string]::Join("`n", $names))
        try { $text = "$($value.ToString())" } catch { $text = $type.Type.ToString(); $global:Error.RemoveAt(0) }
        $this.Text('s', $text)
        if (-not $isBag) { $depth++ }
        foreach ($property in $properties) {
            if ($takesAll -or ($takesStored -and ($type.Fields.ContainsKey($property.Name) -or $property -is [psnoteproperty]))) {
                $this.Value($property.Value, $depth)
            }
            else { $this.Tokens.Add('?') }
        }
    }

    [void] Simple([object] $value, [SmaType] $type, [int] $depth) {
        $culture = [SmaWriter]::Invariant
        switch ($type.Kind) {
            enum { $this.Tokens.Add('e' + $value.ToString('D')); $this.Word($type.Description) }
            parsed { $this.Text('p', "$($type.Type.FullName) $value") }
            Double { $this.Tokens.Add('d' + $value.ToString('G17', $culture)) }
            Single { $this.Tokens.Add('g' + $value.ToString('G9', $culture)) }
            Char { $this.Tokens.Add('c' + [int]$value) }
            DateTime { $this.Tokens.Add("D$($value.Ticks) $([int]$value.Kind)") }
            DateTimeOffset { $this.Text('p', 'System.DateTimeOffset ' + $value.ToString('o', $culture)) }
            Uri { $this.Text('p', 'System.Uri ' + $value.OriginalString) }
            XmlDocument { $this.Text('M', $value.psbase.OuterXml); $this.Value($value.psbase.PreserveWhitespace, 0) }
            'Byte[]' { $this.Tokens.Add('b' + [Convert]::ToBase64String($value)) }
            SecureString { $this.Tokens.Add('$'); $this.Secrets.Add($value) }
            PSCredential { $this.Tokens.Add('C'); $this.Value($value.UserName, 0); $this.Value($value.Password, 0) }
            SwitchParameter { $this.Tokens.Add('w' + [int]$value.IsPresent) }
            ScriptBlock { $this.Text('k', $value.ToString()) }
            Type { $this.Tokens.Add('y'); $this.Word([SmaType]::Of($value).Description) }
            Exception { $this.Exception($value, $type, $depth) }
            ErrorRecord { $this.Record($value, $depth) }
            FileSystemInfo {
                $this.Seen.Add($value)
                $this.Object($value, $type, [Runtime.CompilerServices.RuntimeHelpers]::GetHashCode($value), $depth)
            }
        }
    }

    [void] Exception([Exception] $exception, [SmaType] $type, [int] $depth) {
        $this.Tokens.Add('x')
        $this.Word($type.Description)
        $this.Value($exception.Message, 0)
        $this.Value($exception.InnerException, $depth + 1)
        $fields = [ordered]@{}
        foreach ($property in $exception.psobject.Properties) {
            $isOwn = $property.Name -notin 'Message', 'InnerException', 'ErrorRecord', 'TargetSite'
            if ($isOwn -and $depth -lt 5) { $fields[$property.Name] = $property.Value }
        }
        $this.Value($fields, $depth + 1)
    }

    [void] Record([Management.Automation.ErrorRecord] $record, [int] $depth) {
        $this.Tokens.Add('E')
        $call = $record.InvocationInfo
        $this.Value($record.Exception, $depth)
        $this.Value($(if ($depth -lt 5) { , $record.TargetObject }), $depth + 1)
        foreach ($part in $record.FullyQualifiedErrorId, $record.CategoryInfo.Category, $record.ErrorDetails.Message,
            $record.CategoryInfo.Activity, $call.ScriptName, $call.ScriptLineNumber, $call.OffsetInLine) {
            $this.Text('s', "$part")
        }
    }
}
