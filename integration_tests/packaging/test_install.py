"""A project outside the checkout installs the package as a user would."""

import os
import re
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


def packages_of_the_readme():
    [block] = re.findall(r"(?ms)^```yaml\n(# packages\.yml\n.*?)^```", (REPOSITORY / "README.md").read_text())
    values = {"<the URL of this repository>": REPOSITORY.as_uri(), "<a full commit hash>": git("rev-parse", "HEAD")}
    return yaml.safe_load(re.sub(r"<.*?>", lambda placeholder: values[placeholder[0]], block))


@pytest.fixture(params=["git", "archive"])
def packages(request, tmp_path):
    """As the README says, and from an archive, which is how dbt Hub delivers a package."""
    if request.param == "git":
        yield packages_of_the_readme()
        return
    git("archive", "--prefix=dedup_merge/", "-o", tmp_path / "dedup_merge.tar.gz", "HEAD")
    with HTTPServer((LOOPBACK, 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        url = f"http://{LOOPBACK}:{server.server_port}/dedup_merge.tar.gz"
        yield {"packages": [{"tarball": url, "name": "dedup_merge"}]}
        server.shutdown()


@only("duckdb")
@thorough
def test_dbt_deps_and_build(engine, packages, tmp_path):
    folder = tmp_path / "shop"
    (folder / "models").mkdir(parents=True)
    files = {
        "dbt_project.yml": {"name": "shop", "profile": "shop"},
        "packages.yml": packages,
        "profiles.yml": {"shop": {"target": "dev", "outputs": {"dev": {"type": "duckdb", "path": "shop.duckdb"}}}},
        "models/orders.yml": {"models": [{"name": "orders", "data_tests": ["dedup_merge.one_row_per_key"]}]},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))
    model = "{{ config(materialized='dedup_merge', unique_key='id') }} select 1 as id union all select 1"
    (folder / "models/orders.sql").write_text(model)

    for task in ("deps", "build"):
        command = [Path(sys.executable).with_name("dbt"), task, "--warn-error"]
        environment = {**os.environ, "no_proxy": LOOPBACK}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
    assert "PASS=2 " in done.stdout and "TOTAL=2" in done.stdout and "hook" not in done.stdout
    with duckdb.connect(folder / "shop.duckdb") as database:
        assert database.sql("show tables").fetchall() == [("orders",), ("orders__dedup_runs",)]
        assert database.sql("select * from orders").fetchall() == [(1,)]
