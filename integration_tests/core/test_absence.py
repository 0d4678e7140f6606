import csv
import os
from pathlib import Path

import pytest

from harness import rows_sql, smoke, thorough, transactional


def ids(*numbers):
    return [(number, 1) for number in numbers]


def test_a_key_returns_as_it_was(project):
    orders = project.model("id, v", recency="v", on_absence="tombstone")
    orders.load(ids(1, 2))
    assert orders.load(ids(1)) == {"deleted": 1, "unchanged": 1}
    [tombstone] = orders.rows(where="_deleted_at is not null")
    assert tombstone[:2] == (2, 1)
    assert orders.run() == {"unchanged": 1}
    assert orders.rows(where="id = 2") == [tombstone]
    assert orders.load(ids(1, 2)) == {"restored": 1, "unchanged": 1}
    assert orders.rows() == [(1, 1, None), (2, 1, None)]


@smoke
def test_an_emptied_source_is_refused_until_forced(project):
    orders = project.model("id, v", on_absence="delete")
    orders.load(ids(1, 2, 3, 4))
    orders.refuses([], saying=["orders: the batch is empty", "4 of 4", "--vars '{dedup_force: {orders: [brake]}}'"])
    orders.refuses([], saying="the batch is empty", dedup_force=["customers"])
    assert orders.run(dedup_force=" Orders") == {"deleted": 4}
    assert orders.log("status, deleted_by_absence, live_after")[1:] == [("refused", 4, 4)] * 2 + [("applied", 4, 0)]


def test_the_brake_needs_both_the_allowance_and_the_fraction_exceeded(project):
    sizes = {"at_allowance": (20, 10), "past_both": (20, 11), "at_fraction": (100, 20), "past_fraction": (100, 21)}
    models = {name: project.model("id, v", name, on_absence="delete") for name in sizes}
    models["off"], sizes["off"] = project.model("id, v", "off", on_absence="delete", max_absent_fraction=1), (20, 20)
    for name, (live, _) in sizes.items():
        models[name].send(ids(*range(live)))
    project.passes("run")
    for name, (live, absent) in sizes.items():
        models[name].send(ids(*range(absent, live)))
    project.fails("run", saying=["21 of 100 live keys (21%) are missing", "is 20%", "(id=0), (id=1)", "11 of 20"])
    assert [len(model.rows()) for model in models.values()] == [10, 20, 80, 100, 0]


@transactional
def test_a_sample_removes_nothing(project):
    project.write("models/extract.sql", "{{ config(event_time='day') }} select * from {{ target.schema }}.batch_0")
    orders = project.model("id, day date", on_absence="delete", select="select * from {{ ref('extract') }}")
    orders.send([(1, "2026-01-01"), (2, "2026-02-01")])
    project.passes("run")
    assert orders.run("--sample", "{'start': '2026-01-20', 'end': '2026-03-01'}") == {"unchanged": 1}
    assert orders.ids() == [1, 2]


def test_a_predicate_with_or_a_comment_and_a_quote_stays_in_its_place(project):
    where = "day = 2 or day = 3 or 'it''s; 100%' = '' -- the days that are sent"
    orders = project.model("id, day, v", recency="v", on_absence="tombstone", absence_where=where)
    orders.load([(1, 1, 1), (2, 2, 1), (3, 3, 1), (4, 1, 1), (5, None, 1)])
    assert orders.load([(2, 2, 1), (4, 2, 2)]) == {"updated": 1, "deleted": 1, "unchanged": 1}
    assert orders.rows("id, day", "_deleted_at is null") == [(1, 1), (2, 2), (4, 2), (5, None)]
    assert orders.run() == {"unchanged": 2}


def test_late_lines_bring_no_scope(project):
    lines = project.model(
        "order, line, v", key=["order", "line"], recency="v", on_absence="delete", absence_scope="order"
    )
    lines.load([(7, 1, 2), (7, 2, 2), (7, 3, 2), (8, 1, 1), (None, 1, 1), (None, 2, 1)])
    assert lines.load([(7, 1, 1), (7, 2, 1)]) == {"stale": 2}
    assert lines.load([(7, 1, 3), (None, 1, 1)]) == {"updated": 1, "deleted": 3, "unchanged": 1}
    assert lines.rows() == [(7, 1, 3), (8, 1, 1), (None, 1, 1)]


def test_only_the_newest_extract_is_read(project):
    orders = project.model("id, s varchar, file date", on_absence="delete", extracted_at="file")
    monday, tuesday = [(1, "a", "2026-01-05"), (2, "a", "2026-01-05")], [(1, "a", "2026-01-06")]
    orders.load(monday)
    assert orders.load(monday + tuesday) == {"deleted": 1, "unchanged": 1, "stale": 2}
    assert orders.load(monday) == {"stale": 2}
    assert orders.ids() == [1]
    orders.refuses([(3, "a", None)], saying=["dedup_extracted_at is NULL in 1 row", "(id=3)"])
    assert orders.load(monday, "--full-refresh") == {"inserted": 2}
    assert orders.run() == {"unchanged": 2}


EXTRACTS = os.environ.get("DEDUP_CURRENCY_CODES")


@pytest.mark.skipif(not EXTRACTS, reason="DEDUP_CURRENCY_CODES names no folder of extracts")
@pytest.mark.parametrize("path", ["small", "sifted"])
@thorough
def test_real_extracts(project, path):
    """DEDUP_CURRENCY_CODES names a folder of ISO 4217 extracts; their expected counts are in a file beside it."""
    codes = project.model(key=["Entity", "AlphabeticCode", "WithdrawalDate"], on_absence="tombstone", path=path)
    expectations = list(csv.DictReader(Path(f"{EXTRACTS}_expected.csv").read_text().splitlines()))
    for expected in expectations:
        with (Path(EXTRACTS) / expected.pop("file")).open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        batch = rows_sql([(name, "varchar") for name in header], [[cell or None for cell in row] for row in rows])
        live, tombstones = int(expected.pop("live")), int(expected.pop("tombstones"))
        if expected.pop("status") == "refused":
            codes.refuses(batch, saying="the batch is empty")
        else:
            assert codes.load(batch) == {name: int(count) for name, count in expected.items() if int(count)}
        assert codes.rows("count(*) - count(_deleted_at), count(_deleted_at)") == [(live, tombstones)]
    assert len(expectations) == 13
