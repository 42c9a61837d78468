[uri]'https://example.com/a b?c=d#e'
[uri]'a/b'
[UriBuilder]::new('https', 'example.com', 8443, 'api')
[ipaddress]'10.0.0.1'
[ipaddress]'fe80::1%3'
[mailaddress]'Ann Lee <ann@example.com>'
[Collections.Specialized.NameValueCollection]::new()
[Web.HttpUtility]::ParseQueryString('a=1&a=2&b=x+y')
[Net.IPEndPoint]::Parse('10.0.0.1:80')
[Net.IPNetwork]::Parse('10.0.0.0/8')
[Net.NetworkInformation.PhysicalAddress]::Parse('00-1A-2B-3C-4D-5E')
