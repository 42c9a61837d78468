$settings = (1..12 | ForEach-Object { "<add key='Setting$_' value='$_' />" }) -join ''
$text = "<configuration><appSettings>$settings</appSettings><system.web><compilation debug='true' /></system.web></configuration>"
$length = 0
foreach ($site in 1..1200) {
    [xml]$config = $text
    $config.configuration.'system.web'.compilation.debug = 'false'
    $node = $config.configuration.appSettings.add | Where-Object { $_.key -eq 'Setting7' }
    $node.value = "site$site"
    $added = $config.CreateElement('add'); $added.SetAttribute('key', 'Site'); $added.SetAttribute('value', $site)
    [void]$config.configuration.appSettings.AppendChild($added)
    $length += $config.OuterXml.Length
}
$length
