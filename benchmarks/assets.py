"""How the cost of assets grows: `python benchmarks/assets.py`. Exits 1 on a miss."""

from __future__ import annotations

import io
import random
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from checkpoints import report

from cmdlets import CATALOG
from runtime.assets.importing import import_module
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.settings import Settings

READS = 5_000


def read_credential(host: ServiceHost, stored: int) -> float:
    with host.installation.database:
        for number in range(stored):
            host.installation.credentials.set(f"c{number}", "user", "password", host.actor)
    started = time.process_time()
    for _ in range(READS):
        host.credential("c0")
    return (time.process_time() - started) / READS


def import_and_unpack(host: ServiceHost, files: int) -> float:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Bulk/Bulk.psm1", "".join(f"function Get-Thing{n} {{ {n} }}\n" for n in range(files)))
        for number in range(files):
            archive.writestr(f"Bulk/lib/{number}.dll", random.randbytes(32 << 10))
    started = time.process_time()
    import_module(host, CATALOG, "Bulk.zip", buffer.getvalue())
    assert host.stored_modules()[0].folder
    return time.process_time() - started


def measure(host: ServiceHost) -> bool:
    alone, among_many = read_credential(host, 1), read_credential(host, 10_000)
    _, small, large = (import_and_unpack(host, files) for files in (1, 200, 2_000))
    reads = f"{among_many * 1e6:.0f} µs, {among_many / alone:.2f} of the only one's"
    modules = f"{large:.2f} s of CPU, {large / small:.1f} times 200 files'"
    return all(
        [
            report("A credential among 10,000", reads, "1.5 or less", among_many <= 1.5 * alone),
            report("A module of 2,000 files, 63 MiB", modules, "15 or less", large <= 15 * small),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Installation(Settings(Path(folder))) as installation:
        sys.exit(0 if measure(ServiceHost(installation)) else 1)
