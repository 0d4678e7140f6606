"""Runs each test on every engine in DEDUP_ENGINES. tools/run_tests.py starts the servers and sets the variables."""

import gc
import os

import pytest

from tools.engines import duckdb_engine, postgres_engine, trino_engine

pytest.register_assert_rewrite("harness", "histories")
from harness import Project  # noqa: E402

gc.set_threshold(100_000)  # At the default, dbt spends a good part of each invocation collecting garbage.
ENGINES = os.environ.get("DEDUP_ENGINES", "duckdb").split(",")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        metafunc.parametrize("engine", ENGINES)


def pytest_collection_modifyitems(items):
    """A test that means nothing on an engine is left out, so that a skip always means a gap."""

    def applies(item):
        marker = item.get_closest_marker("engines")
        return not marker or item.callspec.params["engine"] in marker.args

    items[:] = filter(applies, items)


@pytest.fixture(scope="session")
def projects(tmp_path_factory):
    """One project per engine and worker, since a first parse takes seconds and a later one does not."""
    made = {}

    def project_on(name):
        if name not in made:
            folder = tmp_path_factory.mktemp(name)
            engine = {
                "duckdb": lambda: duckdb_engine(folder / "warehouse.duckdb"),
                "postgres": lambda: postgres_engine(int(os.environ["DEDUP_POSTGRES_PORT"])),
                "trino": lambda: trino_engine(os.environ["DEDUP_TRINO_URL"]),
            }[name]()
            made[name] = Project(folder, engine, f"dedup_test_{os.getpid()}")
        return made[name]

    return project_on


@pytest.fixture
def project(projects, engine):
    project = projects(engine)
    project.set_up()
    yield project
    project.tear_down()
