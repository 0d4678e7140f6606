"""Further Python environments, for other versions of dbt and DuckDB and for the benchmark's rivals."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tools import REPOSITORY


def environment_with(name: str, packages: Sequence[str]) -> Path:
    """Return the `bin` folder of an environment that has these packages."""
    folder = REPOSITORY / ".cache" / name
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, str(folder)], check=True)
    overrides = ["--overrides", str(REPOSITORY / "requirements" / "overrides.txt")]
    subprocess.run([*uv, "pip", "install", "--python", str(folder), *overrides, *packages], check=True)
    return folder / "bin"
