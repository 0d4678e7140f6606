"""A throwaway Trino on loopback, with Iceberg catalogs on local files."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import trino

from tools.programs import LOOPBACK, conda_install, free_port

TRINO_VERSION = "434"
START_SECONDS = 240
# Tests send many tiny statements, for which the optimizing compiler only burns cores.
TEST_JVM = ("-Xmx3G", "-XX:TieredStopAtLevel=1", "-XX:+UseParallelGC")
TEST_SETTINGS = {
    "task.concurrency": "1",
    "task.max-writer-count": "1",
    "task.min-writer-count": "1",
    "query.max-history": "20",
    "query.min-expire-age": "10s",
    "task.info.max-age": "10s",  # Trino goes over all the tasks that it remembers five times a second.
    "task.cpu-timer-enabled": "false",
    "task.per-operator-cpu-timer-enabled": "false",
    "task.statistics-cpu-timer-enabled": "false",
    "http-server.log.enabled": "false",
}
JVM = (
    "-server",
    "-XX:ReservedCodeCacheSize=512M",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djdk.attach.allowAttachSelf=true",
    "-Daws.disableEc2Metadata=true",
    "-Dcom.amazonaws.sdk.disableEc2Metadata=true",
)


def _write_properties(path: Path, properties: Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))


@contextmanager
def _node(folder: Path, catalogs: Sequence[str], settings: Mapping[str, object], jvm: Sequence[str]) -> Iterator[None]:
    prefix = conda_install("trino-server", TRINO_VERSION)
    home = prefix / "opt" / "trino-server"
    etc = folder / "etc"
    plugins = folder / "plugins"
    plugins.mkdir(parents=True)
    (plugins / "iceberg").symlink_to(home / "plugin" / "iceberg")
    _write_properties(etc / "config.properties", {**settings, "plugin.dir": plugins})
    _write_properties(
        etc / "node.properties",
        {
            "node.environment": "test",
            "node.id": folder.name,
            "node.bind-ip": LOOPBACK,
            "node.internal-address": LOOPBACK,
        },
    )
    for catalog in catalogs:
        warehouse = folder.parent / catalog
        warehouse.mkdir(exist_ok=True)
        _write_properties(
            etc / "catalog" / f"{catalog}.properties",
            {
                "connector.name": "iceberg",
                "iceberg.catalog.type": "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir": warehouse.as_uri(),
            },
        )
    (etc / "jvm.config").write_text("\n".join([*JVM, *jvm]))
    launcher = [sys.executable, str(home / "bin" / "launcher.py"), "run"]
    environment = {**os.environ, "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    with (folder / "output.log").open("w") as log:
        process = subprocess.Popen(
            [*launcher, f"--etc-dir={etc}", f"--data-dir={folder}"],
            env=environment,
            stdout=log,
            stderr=log,
        )
        try:
            yield
        finally:
            process.kill()
            process.wait()


def _wait_for_nodes(port: int, nodes: int, catalog: str, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        try:
            cursor = trino.dbapi.Connection(LOOPBACK, port, user="dedup", max_attempts=1).cursor()
            cursor.execute("select count(*) from system.runtime.nodes where state = 'active'")
            if cursor.fetchall() == [[nodes]]:
                cursor.execute(f"show schemas from {catalog}").fetchall()
                return
        except (trino.exceptions.Error, trino.exceptions.HttpError):
            pass
        time.sleep(1)
    raise SystemExit(f"Trino did not start in {START_SECONDS} s:\n{log.read_text()[-3000:]}")


@contextmanager
def trino_server(
    catalogs: Sequence[str],
    settings: Mapping[str, str] = TEST_SETTINGS,
    jvm: tuple[str, ...] = TEST_JVM,
    worker_jvm: tuple[str, ...] | None = None,
) -> Iterator[int]:
    """Run one node, or a coordinator and a worker if `worker_jvm` is given, and yield the port."""
    with tempfile.TemporaryDirectory(prefix="dedup_merge_trino_") as name, ExitStack() as nodes:
        folder = Path(name)
        port = free_port()
        shared = {**settings, "discovery.uri": f"http://{LOOPBACK}:{port}"}
        coordinator = {
            "coordinator": "true",
            "http-server.http.port": port,
            "node-scheduler.include-coordinator": str(worker_jvm is None).lower(),
        }
        nodes.enter_context(_node(folder / "coordinator", catalogs, {**shared, **coordinator}, jvm))
        if worker_jvm:
            worker = {"coordinator": "false", "http-server.http.port": free_port()}
            nodes.enter_context(_node(folder / "worker", catalogs, {**shared, **worker}, worker_jvm))
        _wait_for_nodes(port, 2 if worker_jvm else 1, catalogs[-1], folder / "coordinator" / "output.log")
        yield port
