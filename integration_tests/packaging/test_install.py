"""A project outside the checkout installs the package as a user would."""

import json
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

from harness import assert_says, not_on_ducklake, only, smoke, thorough
from tools import REPOSITORY
from tools.engines import postgres_engine
from tools.programs import LOOPBACK

pytestmark = [only("duckdb"), smoke, thorough]
TARGETS = {
    "duckdb": {"type": "duckdb", "path": "shop.duckdb"},
    "postgres": {**postgres_engine(port=1).target, "schema": "shop"},  # Parsing makes no connection.
    "other": {"type": "other", "path": "shop.duckdb"},
}
# A real plugin under a name for which the package has no folder.
OTHER_ADAPTER = """
import atexit

from dbt.adapters import duckdb
from dbt.adapters.base import AdapterPlugin

class Credentials(duckdb.DuckDBCredentials):
    type = "other"

class Connections(duckdb.DuckDBConnectionManager):
    TYPE = "other"

class OtherAdapter(duckdb.DuckDBAdapter):
    ConnectionManager = Connections

atexit.register(Connections.close_all_connections)  # DuckDB can crash at exit with a database still open.
Plugin = AdapterPlugin(OtherAdapter, Credentials, __path__[0], dependencies=["duckdb"])
"""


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


class Shop:
    """A project with one model and at first no profile, on which dbt runs as a program."""

    def __init__(self, folder, packages):
        self.folder = folder
        self.write("dbt_project.yml", {"name": "shop", "profile": "shop", "clean-targets": ["target", "dbt_packages"]})
        self.write("packages.yml", packages)
        self.write("models/orders.yml", {"models": [{"name": "orders", "data_tests": ["dedup_merge.one_row_per_key"]}]})
        model = "{{ config(materialized='dedup_merge', unique_key='id') }} select 1 as id union all select 1"
        self.write("models/orders.sql", model)

    def write(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(content if isinstance(content, str) else yaml.safe_dump(content))

    def use(self, target):
        self.write("profiles.yml", {"shop": {"target": target, "outputs": TARGETS}})

    def dbt(self, *arguments, status=0):
        command = [Path(sys.executable).with_name("dbt"), *arguments, "--warn-error"]
        folders = {"DBT_PROFILES_DIR": str(self.folder), "PYTHONPATH": str(self.folder / "plugins")}
        environment = {**os.environ, **folders, "no_proxy": LOOPBACK}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def adapters_loaded(self):
        macros = json.loads((self.folder / "target/manifest.json").read_text())["macros"].values()
        paths = [macro["original_file_path"] for macro in macros if macro["package_name"] == "dedup_merge"]
        return {Path(path).parts[2] for path in paths if path.startswith("macros/adapters/")}


def test_dbt_deps_and_build(engine, packages, tmp_path):
    shop = Shop(tmp_path / "shop", packages)
    shop.dbt("deps")  # With no profile, as in the build of an image.
    shop.use("duckdb")
    output = shop.dbt("build")
    assert "PASS=2 " in output and "TOTAL=2" in output and "hook" not in output
    assert shop.adapters_loaded() == {"duckdb"}
    with duckdb.connect(shop.folder / "shop.duckdb") as database:
        assert database.sql("show tables").fetchall() == [("orders",), ("orders__dedup_runs",)]
        assert database.sql("select * from orders").fetchall() == [(1,)]


@not_on_ducklake("dbt-postgres in its environment")
def test_each_command_loads_the_adapter_of_its_target(engine, tmp_path):
    shop = Shop(tmp_path, packages_of_the_readme())
    shop.use("postgres")
    shop.dbt("deps")
    shop.dbt("parse")
    assert shop.adapters_loaded() == {"postgres"}
    # Each of the next two finds the saved parse of the other adapter: after a change of the profile, and under a flag.
    shop.use("duckdb")
    shop.dbt("docs", "generate")
    assert shop.adapters_loaded() == {"duckdb"}
    shop.dbt("parse", "--target", "postgres")
    assert shop.adapters_loaded() == {"postgres"}
    (shop.folder / "profiles.yml").unlink()
    shop.dbt("clean")
    assert not (shop.folder / "dbt_packages").exists()


def test_an_adapter_without_a_folder_is_told_so_by_the_package(engine, tmp_path):
    shop = Shop(tmp_path, packages_of_the_readme())
    shop.dbt("deps")
    shop.write("plugins/dbt/adapters/other/__init__.py", OTHER_ADAPTER)
    shop.write("plugins/dbt/adapters/other/__version__.py", "version = '1.0.0'")
    shop.write("plugins/dbt/adapters/other/dbt_project.yml", {"name": "dbt_other"})
    shop.use("other")
    assert_says(shop.dbt("run", status=1), "dedup_merge has not been tested on the other adapter")
    assert shop.adapters_loaded() == set()
