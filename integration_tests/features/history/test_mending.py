"""Late and corrected extracts, beside all that may have happened to a history since."""

import itertools
from datetime import timedelta
from random import Random

import pytest
from histories import SOUND, answers, as_of, day, now, timeline

from harness import only, smoke, thorough
from scenarios import SEED

NIGHTLY = {"on_absence": "delete", "extracted_at": "file", "batch_only_columns": "file", "history": True}
PLAIN = "id, file timestamp(6), s varchar"
VERSIONED = f"{PLAIN}, changed timestamp(6)"
SOFT = {**NIGHTLY, "recency": "changed", "delete_when": "s = 'gone'"}
SYNCS = {"on_schema_change": "sync_all_columns"}
REREAD = {"dedup_reread": ["orders"]}


def file(number, *values):
    """An extract with one row, of key 1."""
    return [(1, day(number), *values)]


def versioned(number, s=None, changed=None):
    """Key 9 is in every extract."""
    return [(9, day(number), "other", day(1))] + (file(number, s, day(changed)) if s else [])


@smoke
@thorough
def test_a_version_that_a_run_has_dated_belongs_to_no_extract(project):
    orders = project.model(PLAIN, config=SYNCS, **NIGHTLY)
    orders.describe(data_tests=SOUND)
    orders.load(file(1, "a"))
    orders.load(file(3, "b"))
    orders.load(file(3, "b", 8), columns=f"{PLAIN}, extra")
    orders.run(**REREAD)
    orders.load(file(2, "late", 8))
    assert as_of(orders, 1, 2, 3, 9) == [["a"], ["late"], ["b"], ["b"]]
    project.passes("test")


@thorough
def test_a_file_that_was_corrected_along_with_an_option_can_be_read_again(project):
    orders = project.model(PLAIN, **NIGHTLY)
    orders.load(file(1, "a") + file(2, "wrong"))
    orders.configure(absent_allowance=5)
    orders.load(file(2, "b"))
    orders.run(**REREAD)
    assert as_of(orders, 1, 2) == [["a"], ["b"]]


@thorough
@pytest.mark.parametrize("recency", [None, "n", "changed"])
def test_every_wrong_extract_is_mended_whatever_runs_lie_between(project, recency):
    """A key has a letter for each day's row or `-`, and one for the wrong extract. A column comes on some day."""
    random, days = Random(f"{SEED} {recency}"), [1, 2, 3, 4]
    stories = list(itertools.product("-abc", repeat=len(days) + 1))
    wrong_day, widened_on = random.choice(days[:-1]), random.choice(days)
    hidden = [name for name in ("file", "changed", "n") if name != recency]
    options = {"recency": recency, "batch_only_columns": hidden, "max_absent_fraction": 1}
    orders = project.model(f"{VERSIONED}, n", config=SYNCS, **NIGHTLY | options)
    orders.describe(data_tests=SOUND)

    def extract(number, is_wrong):
        letters = [story[-1 if is_wrong else number - 1] for story in stories]
        extra = [7] * orders.columns.endswith("extra")
        return [(id_, day(number), s, day(number), number, *extra) for id_, s in enumerate(letters) if s != "-"]

    for number in days:
        orders.load(extract(number, number == wrong_day))
        if number == widened_on:
            orders.columns += ", extra"
            orders.load(extract(number, number == wrong_day), columns=orders.columns)
    orders.load(extract(wrong_day, is_wrong=False), **REREAD)
    [answered] = answers(project, [orders], days, "id, s")
    shown = [dict(rows) for rows in answered]
    told = [tuple(rows.get(id_, "-") for rows in shown) for id_ in range(len(stories))]
    faults = [("".join(story), "".join(got)) for story, got in zip(stories, told, strict=True) if story[:-1] != got]
    assert faults == [], (wrong_day, widened_on)
    project.passes("test")


@thorough
@pytest.mark.parametrize(
    ("options", "wrong", "right", "shown"),
    [
        ({"ignore_changes_in": "n"}, ("b", 666), ("b", 2), ("b", 2)),
        ({"fill_nulls": "s"}, ("wrong", 2), (None, 2), ("a", 2)),
    ],
    ids=["ignored", "unsent"],
)
def test_any_value_is_mended(project, options, wrong, right, shown):
    orders = project.model(f"{PLAIN}, n", **NIGHTLY, **options)
    for number, values in enumerate([("a", 1), wrong, ("c", 3)], 1):
        orders.load(file(number, *values))
    orders.load(file(2, *right), **REREAD)
    assert as_of(orders, 2, columns="s, n") == [[shown]]
    orders.run(**REREAD)
    assert orders.log("versions_added")[-2:] == [(1,), (0,)]


@thorough
@pytest.mark.parametrize("status", ["b", "gone"])
def test_a_time_is_mended(project, status):
    options = {"recency": "n", "valid_from": "changed", "batch_only_columns": ["file", "changed"]}
    orders = project.model(f"{VERSIONED}, n", **SOFT | options)
    for number, s, changed in [(2, "a", 1), (10, status, 3), (12, "c", 11)]:
        orders.load(file(number, s, day(changed), number))
    orders.load(file(10, status, day(9), 10), **REREAD)
    assert timeline(orders)[0][:4] == (1, "a", 1, 9)


@thorough
@pytest.mark.parametrize("fax", ["new", None])
def test_a_mended_version_keeps_its_value_in_a_dropped_column(project, fax):
    orders = project.model(f"{PLAIN}, fax varchar", config=SYNCS, **NIGHTLY)
    orders.load(file(1, "a", "old") + file(2, "wrong", fax))
    orders.load(file(3, "c"), columns=PLAIN)
    orders.load(file(2, "b"), **REREAD)
    assert as_of(orders, 2, columns="s, fax") == [[("b", fax)]]


@thorough
@pytest.mark.parametrize("order", [(2, 4, 6, 8), (2, 6, 8, 4)], ids=["in turn", "late"])
def test_a_marker_after_an_absence_hides_no_version_and_can_come_again(project, order):
    orders = project.model(VERSIONED, **SOFT)
    rows = {2: ("a", 1), 4: ("b", 3), 6: (), 8: ("gone", 3)}
    for number in (*order, 8):
        orders.load(versioned(number, *rows[number]))
    assert timeline(orders, where="id = 1") == [(1, "a", 1, 3, "change"), (1, "b", 3, 6, "absence")]


@thorough
def test_a_late_extract_is_refused_where_the_next_dates_are_forgotten(project):
    orders = project.model(f"{PLAIN}, shop", **NIGHTLY)
    orders.load(file(1, "a", 1) + file(3, "a", 1))
    orders.configure(absence_scope="shop")
    orders.load(file(6, "a", 1), dedup_force={"orders": ["settings"]})
    orders.refuses(file(2, "late", 1), saying=["cannot take an earlier extract", "a change of dedup_extracted_at"])
    orders.load(file(8, "a", 1))
    orders.load(file(7, "late", 1))
    assert as_of(orders, 3, 7, 8) == [["a"], ["late"], ["a"]]


@thorough
def test_an_extract_that_came_ahead_of_its_date_is_replaced_whole(project):
    orders = project.model(PLAIN, **NIGHTLY)
    orders.load(file(1, "a"))
    ahead = now(project) + timedelta(hours=2)
    orders.load(file(ahead, "wrong"))
    orders.load(file(ahead, "b"), **REREAD)
    assert [row[1] for row in timeline(orders)] == ["a", "b"]


@thorough
@pytest.mark.parametrize("between", [[], file(5, "c", day(5))], ids=["alone", "after another"])
def test_a_late_extract_moves_no_older_version_that_a_later_one_has_brought(project, between):
    orders = project.model(VERSIONED, **SOFT)
    orders.load(file(1, "a", day(1)) + between)
    orders.load(file(6, "d", day(6)) + file(6, "b", day(2)))
    orders.load(file(3, "late", day(3)))
    assert as_of(orders, 1, 2, 3, 6) == [["a"], ["b"], ["late"], ["d"]]


@only("postgres")
@thorough
def test_a_column_may_come_back_in_a_narrower_type(project):
    orders = project.model(f"{VERSIONED}, n float8", config=SYNCS, **SOFT)
    orders.load(file(1, "a", day(1), 1))
    orders.load(file(5, "c", day(5)), columns=VERSIONED)
    orders.load(file(6, "d", day(6), 4) + file(6, "b", day(2), 2), columns=f"{VERSIONED}, n")
    orders.load(file(3, "late", day(3), 3))
    assert as_of(orders, 1, 2, 3, 6, columns="n") == [[1], [2], [3], [4]]
