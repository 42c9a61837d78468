"""TLS settings. Servers are verified against the system's authorities, or those in SSL_CERT_FILE."""

from __future__ import annotations

import os
import ssl
from functools import lru_cache
from typing import TYPE_CHECKING

from interpreter import ambient
from interpreter.errors import net_error

if TYPE_CHECKING:
    from interpreter.dotnet.security.certificates import Certificate


def _new_context(authorities: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authorities)
    except OSError as error:
        message = f"SSL_CERT_FILE names '{authorities}', which cannot be read as certificates: {error}"
        raise net_error("System.IO.IOException", message) from None


_shared_context = lru_cache(maxsize=4)(_new_context)


def tls_context(verify: bool = True, identity: Certificate | None = None, versions: str = "") -> ssl.SSLContext:
    """`versions` is Tls12 or Tls13 to allow only that one."""
    authorities = ambient.session().job.environment.get("SSL_CERT_FILE") or None
    if verify and identity is None and not versions:
        return _shared_context(authorities)
    context = _new_context(authorities)
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if versions:
        context.minimum_version = context.maximum_version = ssl.TLSVersion[f"TLSv1_{versions[-1]}"]
    if identity is not None:
        from tempfile import TemporaryDirectory

        # OpenSSL takes a key only from a file, so it gets one under a password that is never stored.
        password = os.urandom(24).hex().encode()
        with TemporaryDirectory() as folder:
            with open(path := os.path.join(folder, "identity.pem"), "wb") as file:
                file.write(identity.to_pem(password))
            context.load_cert_chain(path, password=password)
    return context


def root_cause(error: BaseException) -> BaseException:
    while (cause := error.__cause__ or error.__context__) is not None and not isinstance(error, OSError):
        error = cause
    return error
