"""A project outside the checkout installs the package as a user would."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import duckdb
import pytest
import yaml

from harness import only, thorough
from tools import REPOSITORY
from tools.programs import LOOPBACK


def git(*arguments):
    return subprocess.run(
        ["git", "-C", REPOSITORY, *arguments], check=True, capture_output=True, text=True
    ).stdout.strip()


@pytest.fixture(params=["git", "archive"])
def package(request, tmp_path):
    if request.param == "git":
        yield {"git": REPOSITORY.as_uri(), "revision": git("rev-parse", "HEAD")}
        return
    git("archive", "--prefix=dedup_merge/", "-o", tmp_path / "dedup_merge.tar.gz", "HEAD")
    with HTTPServer((LOOPBACK, 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield {"tarball": f"http://{LOOPBACK}:{server.server_port}/dedup_merge.tar.gz", "name": "dedup_merge"}
        server.shutdown()


@only("duckdb")
@thorough
def test_dbt_deps_and_build(engine, package, tmp_path):
    folder = tmp_path / "shop"
    (folder / "models").mkdir(parents=True)
    files = {
        "dbt_project.yml": {"name": "shop", "profile": "shop"},
        "packages.yml": {"packages": [package]},
        "profiles.yml": {"shop": {"target": "dev", "outputs": {"dev": {"type": "duckdb", "path": "shop.duckdb"}}}},
        "models/orders.yml": {"models": [{"name": "orders", "data_tests": ["dedup_merge.one_row_per_key"]}]},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))
    model = "{{ config(materialized='dedup_merge', unique_key='id') }} select 1 as id union all select 1"
    (folder / "models/orders.sql").write_text(model)

    for arguments in (["deps"], ["build", "--warn-error"]):
        command = [Path(sys.executable).with_name("dbt"), *arguments]
        environment = {**os.environ, "no_proxy": LOOPBACK}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
    assert "PASS=2 " in done.stdout and "TOTAL=2" in done.stdout and "hook" not in done.stdout
    with duckdb.connect(folder / "shop.duckdb") as database:
        assert database.sql("show tables").fetchall() == [("orders",), ("orders__dedup_runs",)]
        assert database.sql("select * from orders").fetchall() == [(1,)]
