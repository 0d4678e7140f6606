"""A throwaway PgBouncer in transaction mode, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.programs import LOOPBACK, free_port, unprivileged_user

START_SECONDS = 10
# Taking the servers in turn hands the next client another session than the last one had.
SETTINGS = """
[databases]
postgres = host={host} port={server_port} user=postgres

[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


def find_pgbouncer() -> str | None:
    return shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


def _wait_for(port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with socket.socket() as client:
            if client.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.05)
    raise SystemExit(f"PgBouncer did not start in {START_SECONDS} s.")


@contextmanager
def pgbouncer_server(program: str, server_port: int) -> Iterator[int]:
    """Pool the PostgreSQL on `server_port`, and yield the pool's port."""
    with tempfile.TemporaryDirectory(prefix="dedup_merge_pgbouncer_") as folder:
        Path(folder).chmod(0o755)
        port = free_port()
        settings = Path(folder) / "pgbouncer.ini"
        settings.write_text(SETTINGS.format(host=LOOPBACK, server_port=server_port, port=port))
        process = subprocess.Popen([program, "--quiet", str(settings)], user=unprivileged_user())
        try:
            _wait_for(port)
            yield port
        finally:
            process.kill()
            process.wait()
