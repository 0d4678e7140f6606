"""The held rows and the waiting keys are stored once, however many runs can be undone."""

import random

from harness import at, only, thorough
from scenarios import SEED

BAD = {"quarantine_when": {"bad": "s like 'bad%'"}, "limits": {"quarantined": {"max": 999}}}
HELD = "id, v, s, day, note, _dedup_rules, _dedup_first_seen, _dedup_last_seen"


def nightly(project, **options):
    dated = {"extracted_at": "day", "batch_only_columns": ["day", "note"], "on_absence": "delete"}
    return project.model("id, v, s varchar, day date, note", change_log_runs=5, **BAD, **dated, **options)


def test_rows_that_are_held_again_or_go_on_waiting_are_not_stored_again(project):
    orders = nightly(project, absence_grace_hours=999)
    held = []
    for day in range(1, 5):
        rows = [(id_, 1, "bad") for id_ in range(50 + day)] + [(id_, 1, "a") for id_ in range(100 + day, 120)]
        orders.load([(*row, f"2026-03-0{day}", 0) for row in rows])
        held.append(orders.held(HELD))
    assert (orders.state("held", "count(id)"), orders.state("missing", "count(key_1)")) == ([(54,)], [(3,)])
    for before in (held[2], held[1]):
        orders.operate("undo")
        assert orders.held(HELD) == before
    assert orders.state("missing", "count(key_1)") == [(1,)]


@thorough
def test_undo_restores_any_quarantine(project):
    draw, orders = random.Random(SEED), project.model("id, v, s varchar, day, note", recency="v", **BAD)
    orders.configure(batch_only_columns=["day", "note"], change_log_runs=3)
    orders.load([(id_, 1, "bad", 0, 0) for id_ in range(6)])
    stack = []
    for _ in range(14):
        before = orders.held(HELD)
        if stack and draw.random() < 0.3:
            orders.operate("undo")
            assert orders.held(HELD) == stack.pop()
            continue
        ids = draw.sample(range(7), draw.randint(1, 7))
        orders.load([(id_, 1, draw.choices(["bad", "a"], [15, 1])[0], 0, int(draw.random() < 0.1)) for id_ in ids])
        stack = [*stack, before][-3:] if orders.log("changed")[-1] == (True,) else stack
    for before in reversed(stack):
        orders.operate("undo")
        assert orders.held(HELD) == before


def is_write(statement):
    return statement.step == "apply" and statement.purpose in ("amend held", "write")


@only("trino")
@thorough
def test_an_amendment_that_is_cut_off_shows_each_row_once_and_is_taken_back(project):
    orders = nightly(project)
    orders.load([(id_, 1, "bad", "2026-03-01", 0) for id_ in (1, 2, 3)])
    before = orders.held(HELD)
    orders.send([(id_, 1, "bad", "2026-03-02", id_ // 3) for id_ in (1, 2, 3)] + [(4, 1, "a", "2026-03-02", 0)])
    for number in (1, 2, 3):
        assert project.is_killed("run", when=lambda kill, number=number: at(number, kill, is_write))
        assert orders.held("id") == [(1,), (2,), (3,)]
        orders.operate("purge", older_than_days=9)
        assert orders.held(HELD) == before
