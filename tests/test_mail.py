import asyncio
import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP, AuthResult

from cmdlets import CATALOG
from interpreter.execution import Execution
from interpreter.host import Abort
from interpreter.values.tables import Hashtable
from tests.casefiles import run_in_powershell
from tests.harness import MemoryHost, link_text, run
from tests.loopback import LOOPBACK, write_identity


class Mailbox:
    def __init__(self):
        self.envelopes = []
        self.logins = []

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append((login.login, session.ssl is not None))
        return AuthResult(success=login.password == b"right", handled=False)

    @property
    def messages(self):
        return [message_from_bytes(envelope.content, policy=policy.default) for envelope in self.envelopes]


@contextmanager
def mail_server(tls=None, **settings):
    box, loop = Mailbox(), asyncio.new_event_loop()
    options = {"hostname": "loopback", "tls_context": tls, "authenticator": box.authenticate, "loop": loop}
    server = loop.run_until_complete(loop.create_server(lambda: SMTP(box, **options, **settings), LOOPBACK, 0))
    box.port = server.sockets[0].getsockname()[1]
    box.prelude = f"$mail = @{{ SmtpServer = '{LOOPBACK}'; Port = {box.port}; From = 'Ops <ops@example.com>' }}\n"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield box
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        for task in asyncio.all_tasks(loop):
            task.cancel()
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()


@pytest.fixture
def box():
    with mail_server() as running:
        yield running


def summary(envelope, message):
    people = {name: [str(it) for it in message[name].addresses] for name in ("From", "To", "Cc", "Reply-To")}
    files = [(part.get_filename(), part.get_payload(decode=True)) for part in message.iter_attachments()]
    body = message.get_body(("html", "plain"))
    content = body.get_content_type(), body.get_content().rstrip()
    return (
        envelope.mail_from,
        envelope.rcpt_tos,
        people,
        message["Bcc"],
        message["Subject"],
        message["Importance"],
        content,
        files,
    )


def test_a_message_is_as_powershell_sends_it(pwsh, box):
    script = """
        Set-Content a.csv 'x,y' -NoNewline; Set-Content 'Übersicht.txt' 'z' -NoNewline
        $people = @{ To = 'a@example.com', 'Zoë <z@example.com>'
            Cc = 'c@example.com'; Bcc = 'b@example.com'; ReplyTo = 'r@example.com' }
        Send-MailMessage @mail @people -Subject 'Größe – ok' -Body "<b>é</b>`r`n.`r`nend" -BodyAsHtml `
            -Encoding utf8 -Priority High -Attachments a.csv, Übersicht.txt
    """
    assert run_in_powershell(box.prelude + script, pwsh).stderr == ""
    assert run(box.prelude + script).stderr == ""
    theirs, ours = map(summary, box.envelopes, box.messages)
    assert ours == theirs


def test_piped_files_go_in_one_message_through_the_preferred_server(box):
    script = f"""
        $PSEmailServer = '{LOOPBACK}'; 'a', 'b' | % {{ Set-Content "$_.log" $_ }}
        Get-ChildItem *.log | Send-MailMessage -To a@example.com -From b@example.com -Subject logs -Port {box.port}
    """
    assert run(script).stderr == ""
    (message,) = box.messages
    assert [part.get_filename() for part in message.iter_attachments()] == ["a.log", "b.log"]


@pytest.mark.parametrize(
    "arguments",
    [
        '-To a@example.com -Subject "s`r`nBcc: thief@example.com"',
        '-To "a@example.com`r`nBcc: thief@example.com" -Subject s',
        "-To a@example.com -Subject s -Attachments absent.txt",
    ],
)
def test_a_faulty_message_is_not_sent(box, arguments):
    assert run(f"{box.prelude}Send-MailMessage @mail {arguments}").stderr
    assert box.envelopes == []


def test_a_subject_that_looks_encoded_stays_text(box):
    subject = "=?utf-8?q?s=0D=0ABcc:_thief@example.com?="
    run(f"{box.prelude}Send-MailMessage @mail -To a@example.com -Subject '{subject}'")
    assert [(message["Subject"], message["Bcc"]) for message in box.messages] == [(subject, None)]


def test_a_refused_recipient_is_reported_with_what_was_sent(box):
    result = run(f"{box.prelude}Send-MailMessage @mail -To nobody@example.com, a@example.com -Subject s; 'went on'")
    assert "nobody@example.com: 550 No such user. It was sent to the other recipients." in result.stderr
    assert result.stdout == "went on\n"
    assert [envelope.rcpt_tos for envelope in box.envelopes] == [["a@example.com"]]


def test_ssl_is_never_dropped(box):
    assert "secure connections" in run(f"{box.prelude}Send-MailMessage @mail -To a@example.com -UseSsl").stderr
    assert box.envelopes == []


def test_a_password_goes_only_to_a_verified_server(tmp_path):
    script = """
        function send($password) {
            $credential = [pscredential]::new('ann', (ConvertTo-SecureString $password -AsPlainText))
            try { Send-MailMessage @mail -To a@example.com -UseSsl -Credential $credential -ErrorAction Stop; 'sent' }
            catch [Net.Mail.SmtpException] { $_.Exception.Message }
        }
        send right; $env:SSL_CERT_FILE = "$PWD/cert.pem"; send wrong; send right
    """
    with mail_server(write_identity(tmp_path)) as box:
        untrusted, wrong, right = run(box.prelude + script, tmp_path).stdout.splitlines()
    assert ("not trusted" in untrusted, "535" in wrong, right) == (True, True, "sent")
    assert set(box.logins) == {(b"ann", True)}
    assert len(box.envelopes) == 1


SIGNED_IN = """
    $credential = [pscredential]::new('ann', (ConvertTo-SecureString right -AsPlainText))
    Send-MailMessage @mail -To a@example.com -Credential $credential
"""


def test_a_password_takes_tls_when_it_is_offered(tmp_path):
    with mail_server(write_identity(tmp_path), auth_require_tls=False) as box:
        assert run(f'{box.prelude}$env:SSL_CERT_FILE = "$PWD/cert.pem"{SIGNED_IN}', tmp_path).stderr == ""
    assert box.logins == [(b"ann", True)]


def test_a_password_goes_in_clear_only_to_this_machine(monkeypatch):
    with mail_server(auth_require_tls=False) as box:
        assert run(box.prelude + SIGNED_IN).stderr == ""
        monkeypatch.setattr("interpreter.dotnet.web.smtp._is_local", lambda server: False)
        assert "offers no TLS" in run(box.prelude + SIGNED_IN).stderr
    assert (box.logins, len(box.envelopes)) == ([(b"ann", False)], 1)


def test_the_smtp_client_sends_a_message_made_before_a_resume(box):
    script = f"""workflow Main {{
        $message = InlineScript {{
            $message = New-Object Net.Mail.MailMessage 'ops@example.com', 'a@example.com, b@example.com'
            $message.Subject = 'Done'; $message.Body = 'text'; $message.CC.Add('c@example.com')
            $message.Attachments.Add([Net.Mail.Attachment]::new([IO.MemoryStream]::new([byte[]](1, 2)), 'n.bin'))
            $message
        }}
        Suspend-Workflow
        InlineScript {{ (New-Object Net.Mail.SmtpClient '{LOOPBACK}', {box.port}).Send($using:message) }}
    }}"""
    assert run(script) == ("<suspended>\n", "")
    assert box.envelopes[0].rcpt_tos == ["a@example.com", "b@example.com", "c@example.com"]
    assert [part.get_content() for part in box.messages[0].iter_attachments()] == [b"\1\2"]


def test_an_attachment_goes_as_its_headers_describe_it_after_a_resume(box):
    script = f"""workflow Main {{
        $file = [Net.Mail.Attachment]::CreateAttachmentFromString('é', 'r.txt')
        Checkpoint-Workflow
        $file.ContentType.MediaType = 'text/csv'
        $file.ContentDisposition.Inline = $true
        $file.ContentDisposition.FileName = 's.csv'
        Suspend-Workflow
        InlineScript {{
            $message = [Net.Mail.MailMessage]::new('ops@example.com', 'a@example.com')
            $message.Attachments.Add($using:file)
            [Net.Mail.SmtpClient]::new('{LOOPBACK}', {box.port}).Send($message)
        }}
    }}"""
    assert run(script) == ("<suspended>\n", "")
    part = box.messages[0].get_payload(1)
    described = part.get_content_type(), part.get_content_disposition(), part.get_filename(), part.get_content()
    assert described == ("text/csv", "inline", "s.csv", "é")


@pytest.mark.parametrize("field", ["ContentType.CharSet", "ContentDisposition.DispositionType"])
def test_an_attachments_field_cannot_start_another_header(box, field):
    script = f"""$message = [Net.Mail.MailMessage]::new('ops@example.com', 'a@example.com')
        $message.Attachments.Add([Net.Mail.Attachment]::CreateAttachmentFromString('a', 'r.txt'))
        $message.Attachments[0].{field} = "a`r`nX-Other: b"
        [Net.Mail.SmtpClient]::new('{LOOPBACK}', {box.port}).Send($message)"""
    assert "is not valid in an attachment's header" in run(script).stderr
    assert not box.envelopes


def test_a_stop_hangs_up_on_a_silent_server(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as silent:
        where = f"-SmtpServer {LOOPBACK} -Port {silent.getsockname()[1]}"
        runbook = link_text(f"Send-MailMessage -To a@example.com -From b@example.com {where}", tmp_path)
        execution, callers = Execution(runbook, MemoryHost(), CATALOG, str(tmp_path)), []

        def stop_once_called():
            callers.append(silent.accept()[0])
            execution.interrupt(Abort())

        threading.Thread(target=stop_once_called, daemon=True).start()
        with pytest.raises(Abort):
            execution.start(Hashtable())
        with callers[0] as caller:
            assert caller.recv(1) == b""
