"""Each extract is the truth for its stretch of the history, whenever it arrives."""

import csv
import os
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest
from histories import SOUND, timeline

from harness import assert_says, at, in_order, is_of_chunk_2, rows_sql, smoke, thorough, transactional
from scenarios import SEED

EXTRACTS = os.environ.get("DEDUP_CURRENCY_CODES")
NIGHTLY = {"on_absence": "delete", "extracted_at": "night", "batch_only_columns": "night", "history": True}
COLUMNS = "id, s varchar, night date"


def night(number):
    return date(2020, 1, 1) + timedelta(number - 1)


def stack(*files):
    return [(id_, s, night(number)) for number, rows in enumerate(files, 1) for id_, s in rows.items()]


def ids(first, last):
    return dict.fromkeys(range(first, last), "a")


@smoke
@pytest.mark.linted
def test_the_brake_judges_each_extract_and_not_their_sum(project):
    orders = project.model(COLUMNS, absent_allowance=1, **NIGHTLY)
    files = [ids(first, first + 10) for first in (0, 2, 4, 6)]
    orders.load(stack(files[0]))
    orders.refuses(
        stack(*files[:2], ids(6, 8), files[3]),
        saying=["8 of 10 live keys (80%) are missing from the extract of 2020-01-03", "For example: (id=2), (id=3)"],
    )
    assert_says(orders.last.output, "removes from the table all keys that the newest one lacks")
    assert orders.load(stack(*files)) == {"inserted": 6, "deleted": 6, "unchanged": 4, "stale": 30}
    ends = {id_: end and end.day for id_, _, end, _ in orders.intervals("id", "id < 7")}
    assert ends == {0: 2, 1: 2, 2: 3, 3: 3, 4: 4, 5: 4, 6: None}


def test_a_tie_in_an_earlier_extract_is_found(project):
    orders = project.model(COLUMNS, **NIGHTLY)
    rows = [*stack({1: "a"}, {1: "b"}), (1, "c", night(1))]
    orders.refuses(rows, saying="tie in the extract of 2020-01-01: 1 key has no single winner")


def file(number, rows):
    return [(id_, s, night(number)) for id_, s in rows.items()]


@smoke
@pytest.mark.linted
def test_a_late_file_is_slotted_in_and_a_wrong_one_is_read_again(project):
    orders = project.model(COLUMNS, change_log_runs=1, **NIGHTLY)
    orders.describe(data_tests=SOUND)
    orders.load(file(1, {1: "a", 2: "a"}))
    orders.load(file(3, {1: "c", 2: "a"}))
    before = timeline(orders)
    assert orders.load(file(2, {1: "b", 3: "b"})) == {"stale": 2}
    assert timeline(orders) == [
        (1, "a", 1, 2, "change"),
        (1, "b", 2, 3, "change"),
        (1, "c", 3, None, None),
        (2, "a", 1, 2, "absence"),
        (2, "a", 3, None, None),
        (3, "b", 2, 3, "absence"),
    ]
    assert orders.log("versions_added, changed")[-1] == (3, True)

    wrong = orders.everything()
    orders.load(file(2, {1: "a", 2: "a"}))
    assert orders.everything() == wrong
    orders.run(dedup_reread="orders")
    assert timeline(orders) == before
    project.passes("test")
    orders.operate("undo")
    assert orders.everything() == wrong


@transactional
def test_a_late_file_meets_the_brake_and_an_equal_one_adds_nothing(project):
    orders = project.model(COLUMNS, **NIGHTLY)
    orders.load(file(1, ids(0, 20)) + file(3, ids(1, 20)))
    orders.refuses(file(2, ids(0, 2)), saying="18 of 20 live keys (90%) are missing from the extract of 2020-01-02")
    events = orders.state("history")
    orders.load(file(1, ids(0, 20)) + file(3, ids(1, 20)), dedup_reread="orders")
    assert orders.state("history") == events


@transactional
def test_a_history_that_starts_on_a_built_table_takes_all_extracts(project):
    files = [{1: "a", 2: "a"}, {1: "b"}, {1: "b", 3: "a"}, {1: "c", 3: "a"}]
    options = {**NIGHTLY, "on_absence": "tombstone"}
    orders, kept = project.model(COLUMNS, **{**options, "history": False}), project.model(COLUMNS, "kept", **options)
    for count in (1, 3):
        orders.load(stack(*files[:count]))
    orders.configure(history=True)
    for model in (orders, kept):
        model.load(stack(*files))
    assert timeline(orders) == timeline(kept)
    assert len(timeline(kept)) == 5


@transactional
def test_rows_that_an_earlier_extract_holds_join_their_own_stretch(project):
    orders = project.model(COLUMNS, quarantine_when={"bad": "s = 'x'"}, **NIGHTLY)
    files = [{0: "a", 1: s} for s in "axxaxb"]
    for count in (1, 2, 6):
        orders.load(stack(*files[:count]))
    assert timeline(orders, "s", "id = 1") == [("a", 1, 6, "change"), ("b", 6, None, None)]
    assert orders.held("id, s") == [(1, "x"), (1, "x")]
    orders.configure(quarantine_when=None)
    orders.run()
    assert [row[:2] for row in timeline(orders, "s", "id = 1")] == [("a", 1), ("x", 2), ("a", 4), ("x", 5), ("b", 6)]


@transactional
@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"expire_when": "s = 'b'"}, "it has rows that have expired"),
        ({"absence_grace_hours": 99}, "keys are missing there and the model has dedup_absence_grace_hours"),
        ({"select": "select id, s, night - date '2020-01-01' as night from $batch"}, "is not a date or a timestamp"),
        (
            {
                "select": "select *, 1 as shop from $batch",
                "absence_scope": "shop",
                "on_absence": "ignore",
                "batch_only_columns": "night, shop",
            },
            "dedup_absence_scope is not stored",
        ),
    ],
    ids=["expiry", "grace", "numbered", "unstored_scope"],
)
def test_an_extract_that_cannot_be_taken_is_refused_until_it_is_passed_over(project, options, saying):
    orders = project.model(COLUMNS, **{**NIGHTLY, **options})
    orders.load(file(1, {1: "a", 2: "a"}) + file(3, {1: "c", 2: "a"}))
    before = timeline(orders)
    assert [row[1] for row in before] == ["a", "c", "a"]
    orders.refuses(
        file(2, {1: "b"}), saying=["the history cannot take an earlier extract", saying], dedup_force="orders"
    )
    assert orders.force_as_advised() == orders.run() == {"stale": 1}
    assert timeline(orders) == before


@pytest.mark.parametrize("select", ["*", "id, s, extract(day from night) as night"], ids=["dated", "numbered"])
@thorough
def test_a_stack_that_stops_between_its_chunks_is_finished_whole(project, select):
    orders = project.model(COLUMNS, chunk_size=1, select=f"select {select} from $batch", **NIGHTLY)
    files = [dict.fromkeys([1, 2, 3], s) for s in "abc"]
    orders.load(stack(files[0]))
    orders.send(stack(*files))
    assert project.is_killed("run", when=lambda kill: at(1, kill, is_of_chunk_2))
    orders.run()
    assert sorted(row[:2] for row in timeline(orders)) == [(id_, s) for id_ in (1, 2, 3) for s in "abc"]


def read_extracts():
    """The header, and the rows of each file that has any."""
    files = []
    for path in sorted(Path(EXTRACTS).glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        files += [[tuple(cell or None for cell in row) for row in rows]] if rows else []
    return header, files


@pytest.mark.skipif(not EXTRACTS, reason="DEDUP_CURRENCY_CODES names no folder of extracts")
@thorough
def test_real_extracts_give_one_history_in_any_order_and_split(project):
    header, files = read_extracts()
    assert len(files) == 12
    columns = [*((name, "varchar") for name in header), ("night", "date"), ("line", "integer")]
    for number, rows in enumerate(files, 1):
        select = rows_sql(columns, [(*row, night(number), line) for line, row in enumerate(rows)])
        project.sql(f"{'insert into $schema.files' if number > 1 else 'create table $schema.files as'} {select}")

    def nights(*numbers, condition="true"):
        names, dates = ", ".join(f'"{name}"' for name in header), ", ".join(f"date '{night(n)}'" for n in numbers)
        return f"select {names}, night from $schema.files where night in ({dates}) and ({condition})"

    # Files that lie years apart differ by more than the brake allows.
    options = {**NIGHTLY, "key": ["Entity", "AlphabeticCode", "WithdrawalDate"], "max_absent_fraction": 0.6}
    variants = {
        "plain": {},
        "held": {"quarantine_when": {"nameless": '"Entity" is null'}},
        "versioned": {"recency": "night", "batch_only_columns": None},
    }
    nightly, stacked = (project.model(name=name, **options) for name in ("nightly", "stacked"))
    mixed = [project.model(name=name, **{**options, **more}) for name, more in variants.items()]
    everything, cut_off = range(1, 13), f"night <> date '{night(7)}' or line < 100"
    stacked.refuses(nights(*everything, condition=cut_off), saying=f"are missing from the extract of {night(7)}")
    stacked.force_as_advised()
    stacked.load(nights(7), dedup_reread="stacked")
    for number in everything:
        nightly.load(nights(number))
    for model in mixed:
        random = Random(f"{SEED} {model.name}")
        order, cuts = random.sample(everything, 12), sorted(random.sample(range(1, 12), 3))
        for first, last in zip([0, *cuts], [*cuts, 12], strict=True):
            model.load(nights(*order[first:last]))

    shown = ", ".join([*(f'"{name}"' for name in header), "_valid_from, _valid_to, _ended_by"])
    expected, *others = (
        in_order(project.sql(f"select {shown} from {sql}")) for sql in project.histories([nightly, stacked, *mixed])
    )
    assert others == [expected] * 4
    assert {row[-1] for row in expected} == {None, "change", "absence"}
    days = project.relations_of(("as_of", mixed[0], str(night(number))) for number in everything)
    assert [in_order(project.sql(f"select * from {sql}")) for sql in days] == [in_order(set(rows)) for rows in files]
