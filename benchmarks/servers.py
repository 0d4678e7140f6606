"""The engines as the benchmark sets them up."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.engines import Engine, duckdb_engine, postgres_engine, trino_engine
from tools.postgres_server import find_binaries, postgres_server
from tools.programs import LOOPBACK
from tools.trino_server import trino_server

LOCAL = ("duckdb", "postgres")
# Background work would fall on whichever contender happened to be running.
POSTGRES = {
    "shared_buffers": "2GB",
    "work_mem": "64MB",
    "maintenance_work_mem": "512MB",
    "max_wal_size": "8GB",
    "autovacuum": "off",
}
TRINO = {"query.max-memory": "20GB"}


@contextmanager
def started(name: str, folder: Path, **settings: str) -> Iterator[Engine]:
    if name == "duckdb":
        yield duckdb_engine(folder / "warehouse.duckdb")
    elif name == "postgres":
        binaries = find_binaries()
        if not binaries:
            raise SystemExit("PostgreSQL's initdb was not found. Install it, or pass --engines duckdb.")
        with postgres_server(binaries, POSTGRES | settings) as port:
            yield postgres_engine(port)
    else:
        with trino_server(["iceberg"], TRINO | settings, ("-Xmx3G",), worker_jvm=("-Xmx12G",)) as port:
            yield trino_engine(f"http://dedup@{LOOPBACK}:{port}/iceberg")
