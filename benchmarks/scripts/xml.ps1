$text = '<farm>' + (-join (1..5000 | ForEach-Object { "<server name='s$_'><port>$(8000 + $_ % 10)</port></server>" })) + '</farm>'
$farm = ([xml]$text).farm
$sum = 0
foreach ($server in $farm.server) { $sum += [int]$server.port + $server.name.Length }
"$sum $($farm.SelectNodes('server[port=8003]').Count)"
