"""A throwaway PostgreSQL on loopback."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tools.programs import LOOPBACK, free_port, unprivileged_user

# Nothing in a test has to survive a power cut. Some tests decode the write-ahead log.
TEST_SETTINGS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off", "wal_level": "logical"}


def find_binaries() -> Path | None:
    """The folder of initdb and pg_ctl: DEDUP_POSTGRES_BIN, then PATH, then Debian's newest."""
    if named := os.environ.get("DEDUP_POSTGRES_BIN"):
        return Path(named)
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return debian[-1].parent if debian else None


@contextmanager
def postgres_server(binaries: Path, settings: Mapping[str, str] = TEST_SETTINGS) -> Iterator[int]:
    """Run a server that trusts the user `postgres`, and yield its port."""
    owner = unprivileged_user()
    with tempfile.TemporaryDirectory(prefix="dedup_merge_postgres_") as folder:
        if owner:
            shutil.chown(folder, owner)

        def call(program: str, *arguments: str) -> None:
            command = [str(binaries / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=owner, cwd=folder, stdout=subprocess.DEVNULL)

        port = free_port()
        address = {"port": str(port), "listen_addresses": LOOPBACK, "unix_socket_directories": folder}
        options = " ".join(f"-c {name}={value}" for name, value in {**settings, **address}.items())
        call("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        call("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield port
        finally:
            call("pg_ctl", "-w", "-m", "immediate", "stop")
