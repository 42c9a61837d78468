[Net.WebClient]::new()
[Net.WebHeaderCollection]::new()
[Net.WebException]::new('down')
[Net.Http.HttpRequestException]::new('down')
[Net.HttpStatusCode]::NotFound
[Net.Cookie]::new('a', '1')
[Net.CookieContainer]::new()
[Net.CookieContainer]::new().GetAllCookies()
[Microsoft.PowerShell.Commands.WebRequestSession]::new()
[Net.Mail.MailMessage]::new('a@example.com', 'b@example.com', 'subject', 'body')
[Net.Mail.MailMessage]::new().To
[Net.Mail.MailMessage]::new().Attachments
[Net.Mail.Attachment]::new([IO.MemoryStream]::new([byte[]](1, 2)), 'a.bin')
[Net.Mail.SmtpClient]::new()
[Net.WebRequest]::Create('https://example.com/')
Invoke-WebRequest $url -NoProxy
$(try { Invoke-WebRequest $url/missing -NoProxy } catch { $_.Exception.Response })
$(try { Invoke-WebRequest $url/missing -NoProxy } catch { $_.Exception.Response.Content })
$(try { Invoke-WebRequest $url/missing -NoProxy } catch { $_.Exception.Response.Content.ReadAsStringAsync() })
[Net.Dns]::GetHostEntry('localhost')
[Net.Mime.ContentType]::new('text/csv; charset=utf-8')
[Net.Mail.Attachment]::CreateAttachmentFromString('a', 'a.txt').ContentDisposition
