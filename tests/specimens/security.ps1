ConvertTo-SecureString text -AsPlainText
[pscredential]::new('ann', (ConvertTo-SecureString text -AsPlainText))
[Net.NetworkCredential]::new('ann', 'text', 'corp')
[Runtime.InteropServices.Marshal]::SecureStringToBSTR((ConvertTo-SecureString text -AsPlainText))
[Security.Cryptography.SHA256]::Create()
[Security.Cryptography.MD5CryptoServiceProvider]::new()
[Security.Cryptography.HMACSHA256]::new([byte[]](1, 2))
[Security.Cryptography.HashAlgorithmName]::SHA256
[Security.Cryptography.Rfc2898DeriveBytes]::new('text', 8)
[Security.Cryptography.RandomNumberGenerator]::Create()
[Security.Cryptography.Aes]::Create()
[Security.Cryptography.Aes]::Create().CreateEncryptor()
[Security.Cryptography.X509Certificates.X509Certificate2]::new([Convert]::FromBase64String('MIICCDCCAa+gAwIBAgIUfzxq0GJikt9FTfdDqR/592DvI30wCgYIKoZIzj0EAwIwTDELMAkGA1UEBhMCVVMxCzAJBgNVBAgMAldBMRYwFAYDVQQKDA1FeGFtcGxlLCBJbmMuMRgwFgYDVQQDDA93ZWIuZXhhbXBsZS5jb20wHhcNMjcwMTAyMTQzMDUwWhcNMzYxMjMwMTQzMDUwWjBMMQswCQYDVQQGEwJVUzELMAkGA1UECAwCV0ExFjAUBgNVBAoMDUV4YW1wbGUsIEluYy4xGDAWBgNVBAMMD3dlYi5leGFtcGxlLmNvbTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABOfIM5PV8lnFb/CJFt8A76wHZ6CbhZkek5HhihE6oUywbhP1oWMVK41IrY/HDXeIf32RMYHvAI5nPoe4iHPh6MajbzBtMB0GA1UdDgQWBBTSCS8vZBI7e5O7q1H8880kewE3HDAfBgNVHSMEGDAWgBTSCS8vZBI7e5O7q1H8880kewE3HDAPBgNVHRMBAf8EBTADAQH/MBoGA1UdEQQTMBGCD3dlYi5leGFtcGxlLmNvbTAKBggqhkjOPQQDAgNHADBEAiBFnDcGUtWew3Lq5g4n31s/xdlJlLhd2fPTsaqVz63oogIgXJ6i46Mfi4ZmumzHWsJryR5M29B/5BQq4Xh3qNQdfzk='))
[Security.Cryptography.RSASignaturePadding]::Pkcs1
[Security.Cryptography.RSA]::Create(1024)
[Security.Cryptography.RSAEncryptionPadding]::OaepSHA256
