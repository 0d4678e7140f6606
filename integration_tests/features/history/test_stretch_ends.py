"""What follows the stretch of a late or corrected extract, where the next extract has left no event."""

import pytest
from histories import SOUND, as_of, day

from harness import thorough

NIGHTLY = {"on_absence": "delete", "extracted_at": "file", "batch_only_columns": "file", "history": True}
COLUMNS = "id, file timestamp(6), s varchar, n"
REREAD = {"dedup_reread": ["orders"]}
UNFILLED = ["a filled value that the later ones may not have sent", "For example: (id=1)", "put it into them"]


def file(number, s, n=1):
    return [(1, day(number), s, n)]


def other(number):
    return [(2, day(number), "other", 1)]


@thorough
@pytest.mark.parametrize("options", [{"on_absence": "ignore"}, {"absence_where": "id = 2"}], ids=["ignored", "where"])
def test_a_wrong_row_that_later_extracts_lack_goes_only_when_they_are_read_again_too(project, options):
    orders = project.model(COLUMNS, **NIGHTLY | options)
    later = other(3) + other(4) + file(4, "c")
    for rows in (file(1, "a"), file(2, "wrong"), later):
        orders.load(rows)
    orders.refuses(file(2, "b"), saying=["whether the next extract had its key", "with the later extracts"], **REREAD)
    orders.load(file(2, "b") + later, **REREAD)
    assert as_of(orders, 2, 3) == [["b"], ["b", "other"]]


@thorough
@pytest.mark.parametrize("order", [(1, 3, 4, 9), (1, 4, 9, 3)], ids=["in turn", "late"])
def test_a_row_lasts_through_its_grace_also_if_its_extract_is_late(project, order):
    orders = project.model(COLUMNS, absence_grace_hours=100, **NIGHTLY)
    for number in order:
        orders.load(other(number) + {1: file(1, "a"), 3: file(3, "b")}.get(number, []))
    assert as_of(orders, 2, 3, 5, 9) == [["a", "other"], ["b", "other"], ["b", "other"], ["other"]]
    assert orders.intervals("s", "id = 1") == [("a", day(1), day(3), "change"), ("b", day(3), day(4), "absence")]


@thorough
@pytest.mark.parametrize("recency", [None, "n"])
@pytest.mark.parametrize("way", ["late", "read again", "read with the later ones"])
def test_an_interval_does_not_end_before_an_extract_that_shows_its_key_during_the_grace(project, way, recency):
    orders = project.model(COLUMNS, absence_grace_hours=60, recency=recency, **NIGHTLY)
    orders.describe(data_tests=SOUND)
    for number in [1, 2, 4, 5] if way == "late" else [1, 2, 3, 4, 5]:
        orders.load(other(number) + (file(1, "a") if number == 1 else []))
    assert orders.intervals("s", "id = 1") == [("a", day(1), day(2), "absence")]
    orders.send(other(3) + file(3, "b", 2) + (other(4) + other(5) if way == "read with the later ones" else []))
    for variables in ({} if way == "late" else REREAD, REREAD):
        orders.run(**variables)
        assert orders.intervals("s", "id = 1") == [("a", day(1), day(3), "change"), ("b", day(3), day(4), "absence")]
        assert as_of(orders, 2, 3, 4, 5) == [["a", "other"], ["b", "other"], ["b", "other"], ["other"]]
    project.passes("test")


@thorough
@pytest.mark.parametrize("options", [{"absence_grace_hours": 20}, {"on_absence": "ignore"}], ids=["grace", "ignored"])
def test_a_key_that_only_a_corrected_extract_has_ends_at_the_newest(project, options):
    orders = project.model(COLUMNS, **NIGHTLY | options)
    for number in (1, 2, 3):
        orders.load(other(number))
    for _ in range(2):
        orders.load(other(2) + file(2, "a") + other(3), **REREAD)
        assert orders.intervals("s", "id = 1") == [("a", day(2), day(3), "absence")]


@thorough
def test_a_wrong_extract_that_a_grace_keeps_from_being_read_again_is_mended_by_undo(project):
    orders = project.model(COLUMNS, absence_grace_hours=100, change_log_runs=5, **NIGHTLY)
    right = [file(2, "b") + other(2), other(3), file(4, "a") + other(4)]
    for rows in (file(1, "a") + other(1), file(2, "wrong") + other(2), *right[1:]):
        orders.load(rows)
    orders.refuses(right[0], saying=["with the later extracts", "undo the runs since its date"], **REREAD)
    together = [row for rows in right for row in rows]
    orders.refuses(together, saying=["keys are missing there", "undo the runs since its date"], **REREAD)
    for _ in right:
        orders.operate("undo")
    for rows in right:
        orders.load(rows)
    assert as_of(orders, 2, 3, 4) == [["b", "other"], ["b", "other"], ["a", "other"]]


@thorough
def test_a_late_extract_that_expiry_keeps_out_is_taken_after_an_undo(project):
    orders = project.model(COLUMNS, expire_when="s = 'closed'", change_log_runs=5, **NIGHTLY)
    missed, last = file(2, "closed") + other(2), file(3, "a") + other(3)
    orders.load(file(1, "a") + other(1))
    orders.load(last)
    orders.refuses(missed, saying="undo the runs since its date")
    orders.operate("undo")
    for rows in (missed, last):
        orders.load(rows)
    assert as_of(orders, 1, 2, 3) == [["a", "other"], ["other"], ["a", "other"]]


@thorough
@pytest.mark.parametrize("recency", [None, "n"])
@pytest.mark.parametrize("third", [1, 3], ids=["as the first", "with a change"])
def test_a_late_value_is_refused_until_the_table_has_it(project, recency, third):
    orders = project.model(COLUMNS, fill_nulls="s", recency=recency, **NIGHTLY)
    orders.describe(data_tests=SOUND)
    orders.load(file(1, "x"))
    orders.load(file(3, None, third))
    orders.refuses(file(2, "y"), saying=UNFILLED)
    orders.refuses(file(2, "y") + file(3, None, third), saying=UNFILLED, **REREAD)
    assert orders.load(file(2, "y") + file(3, "y", third), **REREAD) == {"updated": 1, "stale": 1}
    assert as_of(orders, 1, 2, 3) == [["x"], ["y"], ["y"]]
    project.passes("test")


@thorough
def test_a_late_value_passes_beside_the_next_extract_that_has_sent_its_own(project):
    orders = project.model(COLUMNS, fill_nulls="s", **NIGHTLY)
    orders.load(file(1, "x") + file(3, "x"))
    orders.refuses(file(2, "y"), saying=UNFILLED)
    assert orders.load(file(2, "y") + file(3, "x"), **REREAD) == {"unchanged": 1, "stale": 1}
    assert as_of(orders, 1, 2, 3) == [["x"], ["y"], ["x"]]


@thorough
@pytest.mark.parametrize("third", [1, 3], ids=["as the first", "with a change"])
def test_a_wrong_value_that_was_never_sent_stays_neither_in_the_table_nor_in_later_versions(project, third):
    orders = project.model(COLUMNS, fill_nulls="s", **NIGHTLY)
    for rows in (file(1, "a"), file(2, "wrong"), file(3, None, third)):
        orders.load(rows)
    orders.refuses(file(2, None), saying=UNFILLED, **REREAD)
    orders.refuses(file(2, None) + file(3, None, third), saying=UNFILLED, **REREAD)
    orders.load(file(4, "d"))
    orders.load(file(2, None) + file(3, None, third), **REREAD)
    assert as_of(orders, 2, 3, 4) == [["a"], ["a"], ["d"]]


@thorough
def test_late_and_old_extracts_pass_where_they_leave_no_filled_value_in_doubt(project):
    orders = project.model(COLUMNS, fill_nulls="s", **NIGHTLY)
    for rows in (file(1, "x"), file(4, "y"), file(6, None), file(2, "late", 2), file(5, None, 5)):
        orders.load(rows)
    orders.load(file(1, "x") + file(6, None), **REREAD)
    assert as_of(orders, 2, 4, 5, 6, columns="s, n") == [[("late", 2)], [("y", 1)], [("y", 5)], [("y", 1)]]


@thorough
def test_old_extracts_fill_nothing_when_the_history_starts_or_reads_them_again(project):
    orders = project.model(COLUMNS, fill_nulls="s", **NIGHTLY | {"history": False})
    files = [other(1) + file(1, "old"), other(2), other(3) + file(3, None)]
    for rows in files:
        orders.load(rows)
    orders.configure(history=True)
    orders.send([row for rows in files for row in rows])
    assert orders.run() == orders.run(**REREAD) == {"unchanged": 2, "stale": 3}
    assert as_of(orders, 1, 2, 3) == [["old", "other"], ["other"], [None, "other"]]
