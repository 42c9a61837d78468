# Removes unused rules from a firewall export and turns on logging for wide-open ones.
$entries = foreach ($i in 1..24000) {
    $source = if ($i % 4) { "<member>net-$($i % 50)</member><member>net-$($i % 31)</member>" } else { '<member>any</member>' }
    "<entry name='rule$i' hits='$($i * 17 % 23)'><source>$source</source><service>tcp-$((22, 443, 1433)[$i % 3])</service>" +
    "<action>$(if ($i % 5) { 'allow' } else { 'deny' })</action><log>no</log></entry>"
}
[xml]$policy = "<config><rules>$($entries -join '')</rules></config>"
$rules = $policy.SelectSingleNode('/config/rules')
$removed = 0
foreach ($rule in @($rules.entry)) {
    if ([int]$rule.hits -eq 0) { [void]$rules.RemoveChild($rule); $removed++; continue }
    if ($rule.action -eq 'allow' -and $rule.source.member -contains 'any') {
        $rule.log = 'yes'
        $tag = $policy.CreateElement('tag')
        $tag.InnerText = "review-$($rule.SelectSingleNode('service').InnerText)"
        [void]$rule.AppendChild($tag)
    }
}
$logged = $policy.SelectNodes("//entry[log='yes']").Count
"Unused rules removed: $removed; flagged for review: $logged"
"Policy size: $($policy.OuterXml.Length) characters"
