"""Runs each test on every engine in DEDUP_ENGINES. tools/run_tests.py starts the servers and sets the variables."""

import gc
import os
import zlib
from functools import cache

import parsedatetime
import pytest
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.tests import enable_test_caching

from tools.engines import Engine, duckdb_engine, ducklake_engine, postgres_engine, trino_engine

pytest.register_assert_rewrite("followers", "harness", "scenarios", "selects")
from harness import Project  # noqa: E402

# At the defaults, dbt spends a good part of each invocation collecting garbage.
gc.freeze()
gc.set_threshold(2_000_000)
parsedatetime.Constants = cache(parsedatetime.Constants)  # dbt builds these locale tables anew for each result.
# A quarter of each invocation goes to reading the call stack for this label, which only dbt's deprecation notes show.
BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
enable_test_caching()  # dbt then looks for plugins and parses each macro once in a process.
ENGINES = os.environ.get("DEDUP_ENGINES", "duckdb").split(",")
ON_DUCKLAKE = ENGINES == ["ducklake"]
WORKER = os.environ.get("PYTEST_XDIST_WORKER", "gw0")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        # DuckLake is a way of storing DuckDB's tables, so it takes DuckDB's tests.
        metafunc.parametrize("engine", [name.replace("ducklake", "duckdb") for name in ENGINES], ids=ENGINES)


def pytest_collection_modifyitems(config, items):
    """A test that means nothing on an engine is left out, so that a skip always means a gap."""
    is_quick = not (config.option.keyword or config.option.markexpr or "DEDUP_HISTORY_SHARE" in os.environ)

    def applies(item):
        if is_quick and item.get_closest_marker("thorough"):
            return False
        if item.get_closest_marker("not_on_ducklake" if ON_DUCKLAKE else "ducklake"):
            return False
        marker = item.get_closest_marker("engines")
        return not marker or item.callspec.params["engine"] in marker.args

    items[:] = filter(applies, items)
    if "DEDUP_TURN" in os.environ:
        items[:] = filter(has_its_turn, items)


def has_its_turn(item):
    """A `thorough` test that suits several of the engines runs on one, and with the next DEDUP_TURN on the next."""
    marker = item.get_closest_marker("engines")
    suited = [name for name in ENGINES if not marker or name in marker.args]
    turn = int(os.environ["DEDUP_TURN"]) + zlib.crc32(item.originalname.encode())
    return not item.get_closest_marker("thorough") or item.callspec.params["engine"] == suited[turn % len(suited)]


@pytest.fixture(scope="session")
def projects(tmp_path_factory):
    """One project per engine and worker, since a first parse takes seconds and a later one does not."""
    made = {}

    def project_on(name):
        if name not in made:
            folder = tmp_path_factory.mktemp(name)
            engine = {
                "duckdb": lambda: duckdb_engine(folder / "warehouse.duckdb"),
                "ducklake": lambda: ducklake_engine(folder / "warehouse.ducklake"),
                "postgres": lambda: postgres_engine(int(os.environ["DEDUP_POSTGRES_PORT"])),
                "trino": lambda: trino_engine(os.environ["DEDUP_TRINO_URL"].format(worker=WORKER)),
            }["ducklake" if ON_DUCKLAKE else name]()
            made[name] = Project(folder, engine, f"dedup_test_{os.getpid()}")
        return made[name]

    return project_on


@pytest.fixture
def project(projects, engine):
    project = projects(engine)
    project.set_up()
    yield project
    project.tear_down()


@pytest.fixture
def database_of_its_own(project):
    """For what reaches a whole PostgreSQL database, and so the tests that run beside this one."""
    shared = project.engine
    shared.query(f"create database {project.schema}")
    project.engine = Engine({**shared.target, "dbname": project.schema})
    project.set_up()
    yield
    # A temporary slot outlives its connection for a moment, and would block the drop.
    project.sql("select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = '$schema'")
    project.engine.close()
    project.engine = shared
    shared.query(f"drop database {project.schema} with (force)")
