from datetime import datetime, timedelta

import pytest

import lapses
from harness import assert_says, at, is_of_chunk_2, smoke, thorough, transactional

START = datetime(2026, 3, 1)
DATED = {"extracted_at": "taken", "batch_only_columns": "taken", "on_absence": "delete", "absence_grace_hours": 30}


def extract(hour, *ids):
    return [(id_, START + timedelta(hours=hour)) for id_ in ids]


def dated_model(project, **options):
    return project.model("id, taken timestamp(6)", **{**DATED, **options})


@smoke
@pytest.mark.linted
@thorough
def test_a_key_goes_when_its_grace_is_over_and_its_history_ends_at_the_first_miss(project):
    orders = dated_model(project, history=True, change_log_runs=1)
    orders.load(extract(0, 1, 2))
    assert orders.last.nodes["orders"].message.endswith("duplicates=0 missing=0")
    assert orders.load(extract(24, 1)) == {"unchanged": 1, "missing": 1}
    assert_says(orders.operate("explain", key=2), ["absent since 2026-03-02 00:00:00", "misses it 30 hours after"])
    assert orders.load(extract(53.99, 1)) == {"unchanged": 1, "missing": 1}
    assert orders.load(extract(54, 1)) == {"unchanged": 1, "deleted": 1}
    assert orders.intervals("id", "id = 2") == [(2, START, START + timedelta(1), "absence")]
    orders.operate("undo")
    assert orders.run() == {"unchanged": 1, "deleted": 1}
    assert orders.log("missing") == [(0,), (1,), (1,), (0,), (0,)]


@pytest.mark.parametrize("path", [pytest.param("small", marks=transactional), "sifted"])
def test_a_key_that_returns_unchanged_starts_anew(project, engine, path):
    orders = project.model(on_absence="tombstone", absence_grace_hours=0.00001, path=path)
    both = [(1, 1, "a"), (2, 1, "a")]
    orders.load(both)
    assert orders.load(both[:1]) == {"unchanged": 1, "missing": 1}
    assert orders.load(both) == {"unchanged": 2}
    assert orders.route() == {"small": "direct", "sifted": "stream" if engine == "trino" else "sift"}[path]
    assert orders.load(both[:1]) == {"unchanged": 1, "missing": 1}
    assert orders.run() == {"unchanged": 1, "deleted": 1}


@transactional
@thorough
def test_an_extract_that_is_passed_over_is_a_sighting_if_it_is_after_the_first_miss(project):
    orders = dated_model(project)
    orders.load(extract(0, 1, 2, 3))
    orders.load(extract(24, 1))
    batch = extract(0, 1, 2, 3) + extract(48, 1, 2) + extract(72, 1)
    assert orders.load(batch) == {"unchanged": 1, "stale": 5, "deleted": 1, "missing": 1}
    assert orders.ids() == [1, 2]


@transactional
def test_a_numbered_extract_is_a_sighting_if_it_is_after_the_last_applied_one(project):
    orders = project.model("id, taken", **{**DATED, "absence_grace_hours": 0.00001})
    orders.load([(1, 1), (2, 1), (3, 1)])
    orders.load([(1, 2)])
    assert orders.load([(3, 1), (1, 3), (2, 3), (1, 4)]) == {"unchanged": 1, "stale": 3, "deleted": 1, "missing": 1}
    assert orders.ids() == [1, 2]


@thorough
def test_a_numbered_extract_is_still_a_sighting_for_the_run_that_finishes_a_stopped_one(project):
    orders = project.model("id, v, taken", **{**DATED, "absence_grace_hours": 0.00001}, chunk_size=1)
    orders.load([(1, 1, 1), (2, 1, 1), (3, 1, 1)])
    orders.load([(1, 1, 2), (2, 1, 2)])
    orders.send([(1, 1, 3), (3, 1, 3), (1, 2, 4), (2, 2, 4)])
    assert project.is_killed("run", when=lambda kill: at(1, kill, is_of_chunk_2))
    assert orders.run()["missing"] == 1
    assert orders.ids() == [1, 2, 3]


def test_refused_dry_and_partial_runs_neither_start_nor_stop_the_clock(project):
    orders = project.model(on_absence="delete", absence_grace_hours=0.00001, row_checks={"good": "v > 0"})
    orders.load([(1, 1, "a"), (2, 1, "a")])
    orders.refuses([(1, -1, "a")], saying="dedup_row_checks.good")
    assert orders.load([(1, 1, "a")], dedup_plan=True) == {"unchanged": 1, "missing": 1}
    hours = "0.00001" if project.is_on_v2 else "1e-05"
    assert_says(orders.last.output, [f"absent, and waiting out a grace of {hours} hours: 1", "(id=2, first missed=20"])
    assert orders.run("--empty") == {"unchanged": 1}
    assert orders.run() == {"unchanged": 1, "missing": 1}
    assert orders.load([(1, 1, "a"), (2, 1, "a")], "--empty") == {"unchanged": 2, "missing": 1}
    assert orders.load([(1, 1, "a")]) == {"unchanged": 1, "deleted": 1}


@thorough
def test_the_brake_judges_keys_when_they_are_first_missed(project):
    orders = dated_model(project, absent_allowance=0, max_absent_fraction=0.3)
    orders.load(extract(0, 1, 2, 3, 4))
    orders.refuses(extract(1, 1, 2), saying=["2 of 4 live keys (50%) are missing", "once their grace is over"])
    assert orders.load(extract(1, 1, 2, 3)) == {"unchanged": 3, "missing": 1}
    assert orders.load(extract(2, 1, 2)) == {"unchanged": 2, "missing": 2}
    assert orders.load(extract(99, 1, 2)) == {"unchanged": 2, "deleted": 2}


@transactional
def test_a_grace_follows_its_option(project):
    orders = dated_model(project, absence_grace_hours=" 30 ")
    orders.load(extract(0, 1, 2))
    orders.load(extract(1, 1))
    orders.configure(absence_grace_hours=-1)
    orders.refuses(extract(2, 1), saying="dedup_absence_grace_hours must be a number from 0")
    orders.configure(absence_grace_hours=0)
    assert orders.run() == {"unchanged": 1, "deleted": 1}
    assert "missing" not in orders.last.nodes["orders"].message
    assert "orders__dedup_missing" not in project.relations()


def rows(numbers, v=1, s="a"):
    return [(number, v, s) for number in numbers]


@transactional
def test_absent_and_expired_keys_count_together(project):
    graces = {"at_once": None, "waiting": 99}
    for name, grace in graces.items():
        model = project.model(name=name, on_absence="tombstone", expire_when="s = 'closed'", absence_grace_hours=grace)
        model.load(rows(range(50)))
        saying = "12 of 50 live keys (24%) are missing from the batch or have expired"
        model.refuses(rows(range(6), s="closed") + rows(range(6, 44)), saying=saying)
        assert model.load(rows(range(4), s="closed") + rows(range(4, 44)))["deleted"] == (4 if grace else 10)


@thorough
@pytest.mark.parametrize("hours", [20, 40])
def test_a_filled_value_goes_in_a_stack_only_if_its_key_is_missing_beyond_the_grace(project, hours):
    in_turn, *stacked = lapses.play(project, {"on_absence": "delete", "absence_grace_hours": hours}, "a- ")
    assert stacked == [in_turn] * 3
    assert [in_turn[story] for story in ("a- --", "a-  -", "a   -")] == ["a", None if hours == 20 else "a", None]
