Get-Item .
[IO.FileInfo]'no/such/file.txt'
Get-Location
Get-PSDrive Temp
(Get-Location).Provider
Get-FileHash -InputStream ([IO.MemoryStream]::new())
[IO.FileAttributes]'ReadOnly, Hidden'
[IO.MemoryStream]::new([byte[]](1, 2, 3))
[IO.StreamReader]::new([IO.MemoryStream]::new([byte[]](104, 105)))
[IO.StreamWriter]::new([IO.MemoryStream]::new())
[IO.BinaryReader]::new([IO.MemoryStream]::new([byte[]](1, 2, 3)))
[IO.BinaryWriter]::new([IO.MemoryStream]::new())
[IO.StringReader]::new('text')
[IO.StringWriter]::new()
[Diagnostics.ProcessStartInfo]::new('tool', '--help')
[Environment]::OSVersion
[Console]::Error
[Reflection.Assembly]::LoadWithPartialName('System.Web')
[IO.DriveInfo]::new("/")
[Threading.Thread]::CurrentThread
[Runtime.InteropServices.OSPlatform]::Linux
'ab' | Format-Hex
[Microsoft.PowerShell.Commands.FileSystemCmdletProviderEncoding]'utf8'
[IO.File]::ReadLines((New-Item lines.txt -Value a).FullName)
