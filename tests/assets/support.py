"""Files for assets, and running a script against an installation in this process."""

import io
import json
import zipfile
from datetime import UTC, datetime
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12

from cmdlets import CATALOG
from grammar.source import Source
from interpreter.execution import Execution
from interpreter.host import Stream
from interpreter.linking import link
from interpreter.values.tables import Hashtable
from runtime.assets.certificates import read_certificate
from runtime.assets.importing import import_module
from runtime.hosting import NoScreen, ServiceHost

MAIL = json.dumps(
    {
        "ConnectionTypeName": "Mail",
        "IntegrationModuleName": "Tools",
        "ConnectionFields": [
            {"Name": "Server", "TypeName": "System.String", "IsEncrypted": False, "IsOptional": False},
            {"Name": "Port", "TypeName": "System.Int32", "IsEncrypted": False, "IsOptional": True},
            {"Name": "Key", "TypeName": "System.String", "IsEncrypted": True, "IsOptional": False},
        ],
    }
)
SCRIPT = """<#
.SYNOPSIS
  Tells the
  edition.
#>
function Get-Edition { "edition $(Get-Content "$PSScriptRoot\\data\\edition.txt")" }
"""


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tools(edition="one"):
    manifest = "@{ RootModule = 'Tools.psm1'; ModuleVersion = '1.2'; Description = 'Handy' }"
    files = {"Tools.psd1": manifest, "Tools.psm1": SCRIPT, "Tools-Automation.json": MAIL, "data/edition.txt": edition}
    return zipped({f"Tools/{name}": content for name, content in files.items()})


def add_module(installation, data, file_name="Tools.zip"):
    return import_module(ServiceHost(installation), CATALOG, file_name, data)


@cache
def key_and_certificate():
    key, name = rsa.generate_private_key(65537, 2048), x509.Name.from_rfc4514_string("CN=signer")
    times = datetime(2020, 1, 1, tzinfo=UTC), datetime(2090, 1, 1, tzinfo=UTC)
    return key, x509.CertificateBuilder(name, name, key.public_key(), 7, *times).sign(key, hashes.SHA256())


def thumbprint():
    return key_and_certificate()[1].fingerprint(hashes.SHA1()).hex().upper()


def pfx(password="pfx-secret"):
    protection = serialization.BestAvailableEncryption(password.encode())
    return pkcs12.serialize_key_and_certificates(None, *key_and_certificate(), None, protection)


def add_one_of_each(installation):
    user = installation.user
    add_module(installation, tools())
    installation.credentials.set("Admin", "CORP\\ada", "hunter2", user)
    installation.certificates.set("Signer", read_certificate(pfx(), "pfx-secret"), user)
    installation.connections.create("Relay", "Mail", {"Server": "smtp", "Port": 25, "Key": "swordfish"}, user)


class Recorder(NoScreen):
    def __init__(self):
        self.texts = dict.fromkeys(Stream, "")

    def write(self, stream, text):
        self.texts[stream] += text

    @property
    def lines(self):
        return self.texts[Stream.OUTPUT].splitlines()

    @property
    def errors(self):
        return self.texts[Stream.ERROR]


def run(sma, script, *, errors=False):
    host = ServiceHost(sma.installation, screen := Recorder())
    Execution(link(Source("script.ps1", script), CATALOG), host, CATALOG, str(sma.folder)).start(Hashtable())
    assert bool(screen.errors) == errors, screen.errors
    return screen
