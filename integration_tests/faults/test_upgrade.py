"""A database that an earlier release really wrote."""

import itertools
import shutil
import subprocess

import pytest

from harness import Project, assert_says, at, smoke, thorough
from tools import REPOSITORY

FORMAT_1 = "50e5d76"
COLUMNS = "id, v, s varchar, file"
EVERY_STATE = {
    "recency": "v",
    "delete_when": "s = 'gone'",
    "remove_as": "tombstone",
    "extracted_at": "file",
    "batch_only_columns": "file",
    "reconcile_by": "s",
    "change_log_runs": 3,
}


def writes_state(statement):
    return statement.purpose.startswith(("alter", "add to ", "update runs"))


def on_release(project, commit, folder):
    """The same models and schema, with the package as it was at that commit."""
    archive = subprocess.run(["git", "-C", REPOSITORY, "archive", commit], capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"this clone does not have commit {commit}")
    package = folder / "dbt_packages/dedup_merge"
    package.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", package], input=archive.stdout, check=True)
    shutil.copytree(project.folder / "models", folder / "models")
    released = Project(folder, project.engine, project.schema)
    released.configure()
    released.write_profile("tests")
    return released


@smoke
@pytest.mark.long
@thorough
def test_format_1_is_upgraded_through_kills_and_undone_across(project, tmp_path):
    orders = project.model(COLUMNS, **EVERY_STATE)
    released = on_release(project, FORMAT_1, tmp_path)
    states = []
    for batch in ([(1, 1, "a", 1), (2, 1, "a", 1)], [(1, 2, "b", 2), (2, 5, "gone", 2)]):
        orders.send(batch)
        released.passes("run")
        states.append(orders.everything())
    old_log = orders.state("runs")
    assert_says(orders.operate("explain", key=2), ["Run 2", "tombstoned by a delete marker", "Remembered delete"])

    orders.send([(1, 3, "c", 3), (2, 4, "late", 3), (3, 1, "old file", 1)])
    for number in itertools.count(1):
        if number > 4 or not project.is_killed("run", when=lambda kill, number=number: at(number, kill, writes_state)):
            break
        assert orders.rows("id, s", "_deleted_at is null") == [(1, "b")]
    assert number > 4
    assert orders.run() == {"updated": 1, "stale": 2}
    assert [row[: len(old_log[0])] for row in orders.state("runs")[:2]] == old_log
    assert orders.log("format_version, removed_by_repair") == [(1, None), (1, None), (2, 0)]
    assert_says(orders.operate("explain", key=1), ["Run 1", "Run 2", "Run 3", "b -> c"])
    assert_says(project.comment_on("orders__dedup_deletes"), "the remembered deletes")
    released.fails("run", saying="its state has format version 2")

    for state in reversed(states):
        orders.operate("undo")
        assert orders.everything() == state
    assert orders.load([(2, 4, "late", 2)]) == {"updated": 1}
