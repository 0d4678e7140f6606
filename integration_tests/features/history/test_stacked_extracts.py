import csv
import os
from datetime import date, timedelta
from pathlib import Path

import pytest

from harness import assert_says, in_order, rows_sql, smoke, thorough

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


def test_a_tie_in_an_earlier_extract_is_found_and_other_models_take_the_newest_alone(project):
    orders = project.model(COLUMNS, **NIGHTLY)
    rows = [*stack({1: "a"}, {1: "b"}), (1, "c", night(1))]
    orders.refuses(rows, saying="tie in the extract of 2020-01-01: 1 key has no single winner")
    orders.configure(fill_nulls="s")
    orders.run("--warn-error")
    assert_says(orders.last.output, ["takes the newest extract alone, since the model fills", "1 earlier extract."])
    assert [row[:2] for row in orders.intervals()] == [(1, "b")]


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
def test_real_extracts_stacked_equal_one_run_each(project):
    header, files = read_extracts()
    assert len(files) == 12
    columns = [*((name, "varchar") for name in header), ("night", "date"), ("line", "integer")]
    for number, rows in enumerate(files, 1):
        select = rows_sql(columns, [(*row, night(number), line) for line, row in enumerate(rows)])
        project.sql(f"{'insert into $schema.files' if number > 1 else 'create table $schema.files as'} {select}")

    def where(condition):
        names = ", ".join(f'"{name}"' for name in header)
        return f"select {names}, night from $schema.files where {condition}"

    key = ["Entity", "AlphabeticCode", "WithdrawalDate"]
    stacked, nightly = (project.model(name=name, key=key, **NIGHTLY) for name in ("stacked", "nightly"))
    cut_off = where(f"night <> date '{night(7)}' or line < 100")
    stacked.refuses(cut_off, saying=f"are missing from the extract of {night(7)}")
    stacked.load(where("true"))
    for number in range(1, 13):
        nightly.load(where(f"night = date '{night(number)}'"))

    calls = [("history", stacked), ("history", nightly), *(("as_of", stacked, str(night(n))) for n in range(1, 13))]
    one_run, twelve_runs, *days = (in_order(project.sql(f"select * from {sql}")) for sql in project.relations_of(calls))
    assert one_run == twelve_runs
    assert {row[-1] for row in one_run} == {None, "change", "absence"}
    assert days == [in_order(set(rows)) for rows in files]
