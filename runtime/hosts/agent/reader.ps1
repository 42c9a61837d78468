# Reads the tokens that writing.py describes. Text is only ever a value: none is run unless it came as a script block.

class SmaReader {
    [string[]] $Tokens
    [int] $At
    [Collections.Queue] $Secrets
    [Collections.Generic.List[object]] $Seen = [Collections.Generic.List[object]]::new()
    [hashtable] $Given

    static [object] Read([string] $text, [object] $secrets, [hashtable] $given) {
        $reader = [SmaReader]::new()
        $text = $text.Replace('~2', [string][char]0xFFFE).Replace('~3', [string][char]0xFFFF)
        $reader.Tokens, $reader.Given = $text.Split('|'), $given
        if ($secrets) { $reader.Secrets = [Collections.Queue]::new($secrets) }
        return $reader.Value()
    }

    [object] Value() {
        $token = $this.Tokens[$this.At++]
        $tag, $text = $token[0], $token.Substring(1).Replace('~1', '|').Replace('~0', '~')
        if ($tag -ceq 's') { return $text }
        switch -CaseSensitive ($tag) {
            n { return $null }
            t { return $true }
            f { return $false }
            i { return [int]$text }
            a { return $this.List([int]$text) }
            h { return $this.Table([int]$text) }
            L {
                $id, $place = [int[]]$text.Split(' ')
                $family = [SmaWriter]::Families[$id]
                $this.Given[[Runtime.CompilerServices.RuntimeHelpers]::GetHashCode($family.Members[$place])] = $family
                return $family.Members[$place]
            }
            r { return $this.Seen[[int]$text] }
            o { return $this.Object([int]$text) }
            p {
                $name, $rest = $text -split ' ', 2
                # A cast would drop digits from the one, and zeros from the other.
                if ($name -eq 'System.Numerics.BigInteger') { return [bigint]::Parse($rest) }
                if ($name -eq 'System.Decimal') { return [decimal]::Parse($rest, [SmaWriter]::Invariant) }
                return [Management.Automation.LanguagePrimitives]::ConvertTo($rest, [type]$name)
            }
            d { return [BitConverter]::Int64BitsToDouble([long]$text) }
            D { $ticks, $kind = $text.Split(' '); return [datetime]::new([long]$ticks, [DateTimeKind][int]$kind) }
            R { return [regex]::new($text, $this.Value(), $this.Value()) }
            M {
                $document = [xml]::new()
                $document.XmlResolver, $document.PreserveWhitespace = $null, $true
                if ($text) { $document.LoadXml($text) }
                $document.psbase.PreserveWhitespace = $this.Value()
                return $document
            }
            c { return [char][int]$text }
            b { return [Convert]::FromBase64String($text) }
            w { return [switch]($text -eq '1') }
            k { return [scriptblock]::Create($text) }
            y { return [type]$text }
            N { return [DBNull]::Value }
            '$' { return $this.Secrets.Dequeue() }
            C { return [pscredential]::new($this.Value(), $this.Value()) }
            Z { return [pscredential]::Empty }
            X { return [Security.Cryptography.X509Certificates.X509Certificate2]::new([byte[]]$this.Value(), [securestring]$this.Value(), 'Exportable') }
            e {
                $name, $number, $member = $text -split ' ', 3
                $type = $name -as [type]
                if ($type) { return [enum]::Parse($type, $number) }
                return $member
            }
            x { return $this.Exception($text) }
            E { return [Management.Automation.ErrorRecord]::new($this.Value(), $this.Value(), $this.Value(), $this.Value()) }
            # A parameter's name, marked as PowerShell marks those in $args, so that splatting passes it as one.
            '-' {
                $name = [psobject]::new("-$text")
                $name.psobject.Properties.Add([psnoteproperty]::new('<CommandParameterName>', $text))
                return $name
            }
        }
        throw "smaflow sent the unknown token '$tag'."
    }

    [object] List([int] $count) {
        $type = $this.Value()
        $items = [object[]]::new($count)
        $number = $this.Seen.Count
        $this.Seen.Add($items)
        for ($index = 0; $index -lt $count; $index++) { $items[$index] = $this.Value() }
        if ($type -and ($type = $type -as [type])) {
            $typed = $items -as $type
            if ($null -ne $typed) { $this.Seen[$number] = $typed }
        }
        return $this.Seen[$number]
    }

    [object] Table([int] $count) {
        $name, $heedsCase = $this.Value(), $this.Value()
        $type = if ($name -and $name -ne 'ordered') { $name -as [type] }
        if ($type -and ($heedsCase -or $type.GetGenericArguments()[0] -ne [string])) { $table = $type::new() }
        elseif ($type) { $table = $type::new([StringComparer]::OrdinalIgnoreCase) }
        elseif ($name -eq 'ordered') { $table = if ($heedsCase) { [Collections.Specialized.OrderedDictionary]::new() } else { [ordered]@{} } }
        else { $table = if ($heedsCase) { [hashtable]::new() } else { @{} } }
        $this.Seen.Add($table)
        for ($index = 0; $index -lt $count; $index++) { $table.Add($this.Value(), $this.Value()) }
        return $table
    }

    [object] Object([int] $count) {
        $original, $typeNames, $text = $this.Value(), "$($this.Value())".Split("`n"), $this.Value()
        $names = [string[]]::new($count)
        for ($index = 0; $index -lt $count; $index++) { $names[$index] = $this.Value() }
        $bag = if ($null -eq $text) { [SmaReader]::Custom($typeNames, $names) } else { [SmaReader]::Deserialized($typeNames, $names, $text) }
        $number = $this.Seen.Count
        $this.Seen.Add($bag)
        foreach ($name in $names) { $bag.psobject.Properties[$name].Value = $this.Value() }
        $made = if ($original) { , [SmaReader]::Remake($original, $bag) }
        if ($null -ne $made) { $this.Seen[$number] = $made }
        return $this.Seen[$number]
    }

    static [psobject] Custom([string[]] $typeNames, [string[]] $names) {
        $bag = [pscustomobject]@{}
        foreach ($name in $names) { $bag.psobject.Properties.Add([psnoteproperty]::new($name, $null)) }
        if ($typeNames[0] -ne $bag.psobject.TypeNames[0]) {
            $bag.psobject.TypeNames.Clear()
            foreach ($name in $typeNames) { $bag.psobject.TypeNames.Add($name) }
        }
        return $bag
    }

    # Modules convert such an object back to their own type, but only from the properties that deserializing made.
    static [psobject] Deserialized([string[]] $typeNames, [string[]] $names, [string] $text) {
        $types = foreach ($name in $typeNames) { "<T>$([Xml.XmlConvert]::EncodeLocalName($name -replace '^Deserialized\.'))</T>" }
        $blanks = foreach ($name in $names) { "<Nil N='$([Xml.XmlConvert]::EncodeLocalName($name))' />" }
        return [Management.Automation.PSSerializer]::Deserialize(
            "<Objs Version='1.1.0.1' xmlns='http://schemas.microsoft.com/powershell/2004/04'><Obj RefId='0'><TN RefId='0'>$(-join $types)</TN>" +
            "<ToString>$([Xml.XmlConvert]::EncodeLocalName($text))</ToString><Props>$(-join $blanks)</Props></Obj></Objs>")
    }

    # An object from a session that is gone or busy, if its properties are all that there was to it.
    static [object] Remake([string] $name, [psobject] $bag) {
        $actual = $name -as [type]
        if (-not $actual) { return $null }
        $type = [SmaType]::Of($actual)
        if (-not $type.IsPlain -or $actual -eq [Management.Automation.PSCustomObject]) { return $null }
        $made = [Runtime.Serialization.FormatterServices]::GetUninitializedObject($actual)
        foreach ($entry in $type.Fields.GetEnumerator()) {
            $property, $value = $bag.psobject.Properties[$entry.Key], $null
            if (-not $property) { return $null }
            if (-not [SmaReader]::Fit($property.Value, $entry.Value.FieldType, [ref]$value)) { return $null }
            $entry.Value.SetValue($made, $value)
        }
        foreach ($property in $bag.psobject.Properties) {
            if (-not $made.psobject.Properties[$property.Name]) { $made.psobject.Properties.Add([psnoteproperty]::new($property.Name, $property.Value)) }
        }
        return $made
    }

    static [bool] Fit([object] $value, [type] $wanted, [ref] $result) {
        if ($null -eq $value) { return $true }
        $arguments, $made = $wanted.GetGenericArguments(), $null
        if ($wanted.IsArray) { $arguments = @($wanted.GetElementType()) }
        if ($value -is [Collections.IDictionary] -and $arguments.Count -eq 2) {
            $made = [Activator]::CreateInstance([Collections.Generic.Dictionary`2].MakeGenericType($arguments))
            foreach ($entry in $value.GetEnumerator()) {
                $item = $null
                if (-not [SmaReader]::Fit($entry.Value, $arguments[1], [ref]$item)) { return $false }
                $made[$entry.Key] = $item
            }
        }
        elseif ($value -is [Collections.IList] -and $arguments.Count -eq 1) {
            $made = [Activator]::CreateInstance([Collections.Generic.List`1].MakeGenericType($arguments))
            foreach ($each in $value) {
                $item = $null
                if (-not [SmaReader]::Fit($each, $arguments[0], [ref]$item)) { return $false }
                $made.Add($item)
            }
        }
        # PowerShell would make a new instance from a bag's properties, which is no equal of the original.
        elseif ($value.psobject.TypeNames[0] -like 'Deserialized.*') { return $false }
        else { $made = $value }
        return [Management.Automation.LanguagePrimitives]::TryConvertTo($made, $wanted, $result)
    }

    [Exception] Exception([string] $name) {
        $message, $inner, $type = $this.Value(), $this.Value(), ($name -as [type])
        $constructor = if ($type) { $type.GetConstructor([type[]]([string], [Exception])) }
        if ($constructor) { return $constructor.Invoke(@([string]$message, [Exception]$inner)) }
        return [Exception]::new($message, $inner)
    }

    # Gives a collection or a custom object inside a live object the contents that the runbook gave its copy.
    static [void] Refill([object] $target, [object] $contents) {
        if ($target -is [array]) {
            for ($index = 0; $index -lt $contents.Count; $index++) { $target[$index] = $contents[$index] }
        }
        elseif ($target -is [Collections.IList]) {
            $target.Clear()
            foreach ($item in $contents) { $null = $target.Add($item) }
        }
        elseif ($target -is [Collections.IDictionary]) {
            $target.Clear()
            for ($index = 0; $index -lt $contents.Count; $index += 2) { $target[$contents[$index]] = $contents[$index + 1] }
        }
        else {
            $properties = $target.psobject.Properties
            foreach ($property in @($properties)) { $properties.Remove($property.Name) }
            for ($index = 0; $index -lt $contents.Count; $index += 2) {
                $properties.Add([psnoteproperty]::new($contents[$index], $contents[$index + 1]))
            }
        }
    }
}
