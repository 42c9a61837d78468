# Checks a cluster's pod list for containers with no memory limit or an unpinned image.
$items = foreach ($i in 1..5500) {
    $containers = foreach ($c in 0..($i % 2)) {
        $limits = [ordered]@{ cpu = "$(100 + $i % 8 * 50)m" }
        if (($i + $c) % 6) { $limits.memory = "$(128 * (1 + $i % 4))Mi" }
        [ordered]@{ name = "c$c"; image = "registry.example/app$($i % 25):$(if ($i % 11) { '1.4' } else { 'latest' })"; limits = $limits }
    }
    [ordered]@{ metadata = [ordered]@{ name = "pod-$i"; namespace = "ns$($i % 9)" }; spec = @{ containers = @($containers) } }
}
$list = @{ items = $items } | ConvertTo-Json -Depth 8 | ConvertFrom-Json
$reservedMi = 0
$findings = foreach ($pod in $list.items) {
    foreach ($container in $pod.spec.containers) {
        if ($container.limits.memory) { $reservedMi += [int]$container.limits.memory.Replace('Mi', '') }
        else { [pscustomobject]@{ pod = $pod.metadata.name; rule = 'no-limit' } }
        if ($container.image.EndsWith(':latest')) { [pscustomobject]@{ pod = $pod.metadata.name; rule = 'unpinned' } }
    }
}
$report = ConvertTo-Json -InputObject @($findings) -Compress
"Pods: $($list.items.Count); memory limits total $reservedMi Mi"
"Findings: $($findings.Count), report $($report.Length) characters"
