"""Both forms of the protocol, with a run that is cut off or overtaken before each of its statements in turn.

Each disturbed model must end as one that no one has disturbed, in its rows, its log and all of its state.
"""

import multiprocessing
import sys
from collections import Counter
from random import Random

import pytest
from dbt.adapters.factory import get_adapter_by_type
from dbt_common.exceptions import DbtRuntimeError

from harness import not_on_ducklake, not_on_v2, thorough, transactional
from scenarios import SEED
from sessionless import KINDS, Copies

pytestmark = [
    transactional,
    thorough,
    not_on_ducklake("a MERGE with both an update and a delete"),
    not_on_v2("It stands in for another engine inside dbt 1."),
]


@pytest.fixture
def copies(project, warehouse, kind):
    if project.engine.name == "duckdb":
        project.write_profile("tests", keep_open=False)
    return Copies(project, kind)


@pytest.fixture
def names(request, copies):
    """Of a copy for each statement. The model `written` gets batch 2, to show how many there are."""
    copies.add(["written"])
    size = len([message for message in copies.load(["written"], 2).statements if message.model])
    drawn = Random(f"{SEED} {request.node.name}").sample(range(2, size), size - 2)[: request.config.option.statements]
    # The first and the last show that a run can end both ways.
    names = [f"m{number}" for number in sorted([1, *drawn, size])]
    copies.add(names)
    return names


def at_its_number(action):
    """Acts on the model m7 just before its seventh message, and so on."""
    sent = Counter()

    def watch(message):
        sent[message.model] += 1
        if message.model == f"m{sent[message.model]}":
            action(message.model)

    return watch


def cut_off(name):
    """Jinja can catch nothing, and no session is left to roll back. So an error ends a run as a kill does."""
    raise DbtRuntimeError(f"{name} is cut off")


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_that_is_cut_off_at_any_statement_counts_whole_or_not_at_all(project, warehouse, copies, names):
    copies.add(["unwritten"])

    warehouse.before = at_its_number(cut_off)
    assert {node.status for node in copies.run(names, 2).nodes.values()} == {"error"}
    warehouse.before = len
    by_rows = {repr(copies.rows(twin)): twin for twin in ("written", "unwritten")}
    twins = {name: by_rows[repr(copies.rows(name))] for name in names}
    assert set(twins.values()) == {"written", "unwritten"}

    copies.load(copies.models, 3)
    outcomes = copies.outcomes()
    for name, twin in twins.items():
        assert outcomes[name] == outcomes[twin], name


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_that_is_overtaken_at_any_statement_does_not_mix_with_the_other(project, warehouse, copies, names):
    copies.add(["failed", "late"])
    copies.load(["written", "failed", "late"], 3)
    copies.load(["late"], 2)

    ours, theirs = multiprocessing.get_context("fork").Pipe()

    def overtake_on_request():
        for name in iter(theirs.recv, None):
            invocation = copies.run([name], 3)
            project.engine.close()
            theirs.send(invocation.success or invocation.output)
        sys.exit()

    other = project.fork(overtake_on_request)
    answers = []

    def overtake(name):
        get_adapter_by_type(project.engine.name).connections.release()
        project.engine.close()
        ours.send(name)
        answers.append(ours.recv())
        project.sql("select 1")  # This keeps DuckDB's file open between the messages.

    warehouse.before = at_its_number(overtake)
    try:
        overtaken = copies.run(names, 2).nodes
    finally:
        ours.send(None)
        other.join()
    warehouse.before = len
    assert set(answers) == {True} and len(answers) == len(names), answers

    copies.load(copies.models, 4)
    outcomes = copies.outcomes()
    for name in names:
        # A run can fail after its write, when the other has taken its claim.
        twins = ["written", "late"] if overtaken[name].status == "success" else ["failed", "written"]
        assert outcomes[name] in [outcomes[twin] for twin in twins], name
    assert overtaken["m1"].status == "success"
