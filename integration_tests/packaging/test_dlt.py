"""Recipe 11, as printed and with the changes that it describes, on rows that real dlt lands in DuckDB."""

import os
import shutil
import subprocess

import pytest

from harness import Project, not_on_ducklake, not_on_v2, only, thorough
from tools import REPOSITORY
from tools.engines import duckdb_engine
from tools.environments import environment_with

pytestmark = [only("duckdb"), not_on_ducklake("a DuckDB that reads the file that dlt writes"), thorough]
EXAMPLE = REPOSITORY / "examples/dlt_landing"

# dlt is slow to start, so one process serves all nights. It evaluates each line, and answers "ok" or with the error.
LOADER = """
import sys
from pathlib import Path
from unittest import mock

import dlt
from dlt.destinations.insert_job_client import InsertValuesLoadJob
from land import NIGHTS, customers, pipeline

crm = pipeline()

def land(rows):
    replaced = customers(rows).with_name("replaced").apply_hints(write_disposition="replace")
    crm.run([customers(rows), replaced])

def land_without_reaching(name, rows):
    insert = InsertValuesLoadJob.run

    def run(job):
        if f"'{name}'" in Path(job._file_path).read_text():
            raise ConnectionError("the connection was lost")
        insert(job)

    with mock.patch.object(InsertValuesLoadJob, "run", run):
        land(rows)

def land_changes(rows):
    crm.run(dlt.resource(rows, name="changes", incremental=dlt.sources.incremental("updated_at")))

for line in sys.stdin:
    try:
        eval(line)
        print("ok", flush=True)
    except Exception as error:
        print(" ".join(str(error).split()), flush=True)
"""
DLT_SETTINGS = {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "RUNTIME__LOG_LEVEL": "CRITICAL",
    # Plain files of one row, and no retry, so that a small load can stop half-way.
    "DATA_WRITER__BUFFER_MAX_ITEMS": "1",
    "DATA_WRITER__FILE_MAX_ITEMS": "1",
    "DATA_WRITER__DISABLE_COMPRESSION": "true",
    "LOAD__RAISE_ON_MAX_RETRIES": "1",
}

# The load id is cast, since the package would warn of a recency that is text.
FIRST_GUESS = """
{{ config(
    materialized='dedup_merge',
    unique_key='id',
    on_schema_change='append_new_columns',
    meta={'dedup_recency': '_dlt_load_id', 'dedup_on_absence': 'delete'}
) }}
select * replace (cast(_dlt_load_id as decimal(18, 7)) as _dlt_load_id) from {{ source('raw', 'customers') }}
"""
FOR_A_CURSOR = {
    "'dedup_extracted_at': 'load_time'": "'dedup_recency': 'updated_at'",
    "'dedup_on_absence': 'delete'": "'dedup_ignore_changes_in': 'load_time'",
    "['load_time', ": "[",
    "new_since('load_time')": "new_since('load_time', lookback=86400)",
}


def recipe_over(table, changes):
    text = (EXAMPLE / "models/customers.sql").read_text()
    for old, new in {"{{ source('raw', 'customers') }}": f"raw.{table}", **changes}.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def landing(engine, tmp_path):
    leftovers = shutil.ignore_patterns("*.duckdb", "dbt_packages", "target", "package-lock.yml")
    folder = shutil.copytree(EXAMPLE, tmp_path / "dlt_landing", ignore=leftovers)
    project = Project(folder, duckdb_engine(folder / "dlt_landing.duckdb"), "main")
    project.write_profile("dlt_landing")
    yield project
    project.engine.close()


@pytest.fixture
def dlt(landing, tmp_path):
    python = environment_with("dlt_landing", ["-r", str(REPOSITORY / "requirements/dlt_landing.txt")]) / "python"
    environment = {**os.environ, **DLT_SETTINGS, "DLT_DATA_DIR": str(tmp_path / "dlt")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", LOADER], cwd=landing.folder, env=environment, **pipes) as loader:

        def call(expression, failing_with=None):
            landing.engine.close()
            print(expression, file=loader.stdin, flush=True)
            answer = loader.stdout.readline()
            assert failing_with in answer if failing_with else answer == "ok\n", answer

        yield call


@not_on_v2("dlt makes the file with a DuckDB that is newer than its driver.")
def test_recipe_11_follows_what_dlt_lands(landing, dlt):
    landing.write("models/replaced.sql", recipe_over("replaced", {}))
    landing.write("models/changes.sql", recipe_over("changes", FOR_A_CURSOR))
    landing.write("models/first_guess.sql", FIRST_GUESS)
    landing.manifest()  # While dlt starts.

    def run(*more):
        return landing.passes("run", "--warn-error", "-s", "customers", "replaced", *more)

    def assert_holds(rows):
        for model in ("customers", "replaced"):
            assert landing.sql(f"select * from main.{model} order by id") == rows

    dlt("land(NIGHTS['1'])")
    dlt("land_changes([{'id': 1, 'updated_at': 1}, {'id': 2, 'updated_at': 1}])")
    night = run("first_guess", "changes")
    assert night.counts("customers") == night.counts("replaced") == night.counts("first_guess") == {"inserted": 3}

    # A changed list, a missing key and a new column.
    dlt("land(NIGHTS['2'])")
    night = run("first_guess")
    changed = {"inserted": 1, "updated": 1, "deleted": 1, "unchanged": 1}
    assert night.counts("replaced") == changed
    assert night.counts("customers") == {**changed, "stale": 3}
    second = [('["regular"]', 1, "Ann", None), ('["trade"]', 3, "Cy", None), ("[]", 4, "Di", "Oslo")]
    assert_holds(second)

    # The first guess rewrites Cy, who did not change, and keeps Bob.
    assert night.counts("first_guess") == {"inserted": 1, "updated": 2, "unchanged": 1, "duplicates": 2}
    assert landing.sql("select id from main.first_guess order by id") == [(1,), (2,), (3,), (4,)]

    # A night with no rows, and then two loads of another resource only. The first night is no longer read.
    dlt("land([])")
    dlt("land_changes([{'id': 1, 'updated_at': 2}, {'id': 2, 'updated_at': 1}])")
    dlt("land_changes([{'id': 1, 'updated_at': 2}, {'id': 2, 'updated_at': 1}, {'id': 3, 'updated_at': 3}])")
    night = run("changes")
    assert (night.counts("customers"), night.counts("replaced")) == ({"unchanged": 3}, {})
    assert_holds(second)
    assert night.counts("changes") == {"inserted": 1, "updated": 1, "unchanged": 1, "duplicates": 1}
    assert landing.sql("select id, updated_at from main.changes order by id") == [(1, 2), (2, 1), (3, 3)]

    # A load stops half-way.
    third = [{"id": 1, "name": "Ann", "tags": ["regular"]}, {"id": 5, "name": "Ed"}, {"id": 4, "name": "Di"}]
    dlt(f"land_without_reaching('Di', {third})", failing_with="the connection was lost")
    for table in ("customers", "replaced"):
        unfinished = f"select id from raw.{table} where _dlt_load_id not in (select load_id from raw._dlt_loads)"
        assert sorted(landing.sql(unfinished)) == [(1,), (5,)]
    night = run()
    assert_holds(second)
    assert (night.counts("customers"), night.counts("replaced")) == ({"unchanged": 3}, {})

    # dlt finishes that load. The next has a key that would go to a variant column, and does not land.
    dlt("crm.run()")
    dlt("land([{'id': 'A-1', 'name': 'Ann'}])", failing_with="id__v_text")
    night = run()
    assert (night.counts("customers"), night.counts("replaced")) == ({**changed, "stale": 3}, changed)
    assert_holds([('["regular"]', 1, "Ann", None), (None, 4, "Di", None), (None, 5, "Ed", None)])
