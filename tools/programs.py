"""What the throwaway servers share: a conda-forge install, a user and a loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind((LOOPBACK, 0))
        port: int = listener.getsockname()[1]
        return port


def unprivileged_user() -> str | None:
    """Whom to run a server as: neither PostgreSQL nor PgBouncer will run as root."""
    return "nobody" if os.geteuid() == 0 else None


def conda_install(package: str, version: str) -> Path:
    """Return the prefix that holds the package, installing it on first use."""
    # Not under the checkout or home: PostgreSQL's unprivileged user must be able to read it.
    default = Path(tempfile.gettempdir()) / f"dedup_merge_programs_{os.getuid()}"
    prefix = Path(os.environ.get("DEDUP_PROGRAMS", default)) / f"{package}-{version}"
    installed = prefix / "installed"
    if not installed.exists():
        if not shutil.which("micromamba"):
            raise SystemExit(f"{package} {version} is installed with micromamba, which is not on PATH.")
        shutil.rmtree(prefix, ignore_errors=True)
        command = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge"]
        subprocess.run([*command, f"{package}={version}"], check=True)
        installed.touch()
    return prefix
