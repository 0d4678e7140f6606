"""Times over a day ahead must not freeze a table or a key."""

from datetime import date, timedelta

import pytest

from harness import only, smoke, thorough, transactional

TOMORROW = date.today() + timedelta(1)


def file(day, *ids):
    return [(id_, "a", str(day)) for id_ in ids]


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("date", marks=[smoke, pytest.mark.linted]),
        pytest.param("varchar", marks=thorough),
        pytest.param("timestamp with time zone", marks=[thorough, transactional]),
    ],
)
def test_an_extract_from_the_future_is_refused_and_if_forced_is_passed_over(project, kind):
    orders = project.model(f"id, s varchar, day {kind}", extracted_at="day", on_absence="delete")
    orders.load(file("2026-03-02", 1))
    orders.refuses(file("2062-03-03", 1, 2), saying=["an extract is dated over a day ahead", "(day=2062-03-03"])
    assert orders.force_as_advised() == {"inserted": 1, "unchanged": 1}
    assert orders.load(file("2026-03-01", 9)) == {"stale": 1}
    assert orders.load(file(TOMORROW, 1, 3)) == {"inserted": 1, "deleted": 1, "unchanged": 1}


@pytest.mark.parametrize("path", [pytest.param("small", marks=smoke), "sifted", pytest.param("probed", marks=thorough)])
def test_a_row_behind_a_version_from_the_future_is_refused_and_force_writes_it(project, path):
    absence = "delete" if path == "sifted" else "ignore"
    orders = project.model("id, s varchar, day date", recency="day", path=path, on_absence=absence)
    others = [(2, "a", "2026-03-02"), (3, "a", "2062-03-02")]
    orders.load([(1, "typo", "2062-03-01"), *others])
    late = [(2, "late", "2026-03-01"), (3, "late", "2062-03-01")]
    saying = ["stale in 1 key only because the stored version lies over a day ahead", "(id=1, day=2026-03-03)"]
    orders.refuses([(1, "shipped", "2026-03-03"), *late], saying=saying)
    assert orders.force_as_advised() == {"updated": 1, "stale": 2}
    assert orders.rows("id, s") == [(1, "shipped"), (2, "a"), (3, "a")]


@only("duckdb")
def test_only_the_column_that_decides_counts_and_an_ignored_version_thaws_too(project):
    orders = project.model("id, v, day date", recency=["v", "day"], ignore_changes_in="day")
    orders.load([(1, 2, "2062-03-01")])
    assert orders.load([(1, 1, "2026-03-01")]) == {"stale": 1}
    orders.refuses([(1, 2, "2026-03-01")], saying="guard future")
    assert orders.force_as_advised() == {"unchanged": 1}
    assert orders.rows("day") == [(date(2026, 3, 1),)]


@only("postgres")
def test_a_version_from_the_future_is_seen_in_citext(project):
    project.sql("create extension if not exists citext schema public")
    orders = project.model("id, day varchar", recency="day")
    orders.send([(1, "2062-03-01")])
    select = f"select id, cast(day as public.citext) as day from {orders.batch}"
    typed = project.model("id, day varchar", "typed", recency="day", select=select)
    project.passes("run", "-s", "typed")
    orders.send([(1, "2026-03-01")])
    project.fails("run", "-s", "typed", saying="guard future")
    assert typed.rows("day") == [("2062-03-01",)]
