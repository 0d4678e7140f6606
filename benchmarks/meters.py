"""What a run costs besides time."""

import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from tools.engines import Engine


@contextmanager
def megabytes_written(engine: Engine) -> Iterator[list[float]]:
    """Afterwards the list holds PostgreSQL's WAL or Iceberg's new files, scratch tables included."""
    written: list[float] = []
    if engine.name == "postgres":
        position = "select pg_current_wal_insert_lsn() - '0/0'"
        before = engine.query(position)[0][0]
        yield written
        written.append(float(engine.query(position)[0][0] - before) / 1e6)
    elif engine.name == "trino":
        [(file,)] = engine.query('select file_path from bench."few$files"')
        with _new_files(Path(urlsplit(file).path).parents[2]) as sizes:
            yield written
        written.append(sum(sizes.values()) / 1e6)
    else:
        yield written


@contextmanager
def _new_files(folder: Path) -> Iterator[dict[Path, int]]:
    """Watches the folder, since a scratch table is gone by the end of its run."""
    old, sizes, done = set(folder.rglob("*")), {}, threading.Event()

    def watch() -> None:
        is_last = False
        while not is_last:
            is_last = done.wait(0.2)
            with suppress(FileNotFoundError):
                sizes.update({file: file.stat().st_size for file in set(folder.rglob("*")) - old if file.is_file()})

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()


def peak_megabytes(process: subprocess.Popen[str]) -> float:
    """Read while the process runs: what the kernel reports at its end includes the parent that it was forked from."""
    peak = 0.0
    while process.poll() is None:
        with suppress(OSError, subprocess.TimeoutExpired):
            pages = Path(f"/proc/{process.pid}/statm").read_text().split()[1]
            peak = max(peak, int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6)
            process.wait(0.05)
    if process.returncode:
        raise SystemExit(process.communicate()[0])
    return peak
