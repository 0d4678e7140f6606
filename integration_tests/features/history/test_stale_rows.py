"""A row that a run would find stale is a late row in any extract. A key's story has a version for each extract, which
is negative in a marker and 0 where the key is missing. The last extract has a newer version for all."""

import itertools

import pytest
from histories import day, timeline

from harness import thorough

COLUMNS = "id, file timestamp(6), s varchar, changed timestamp(6)"
OPTIONS = {
    "extracted_at": "file",
    "batch_only_columns": "file",
    "recency": "changed",
    "delete_when": "s = 'gone'",
    "max_absent_fraction": 1,
    "history": True,
}
STORIES = [(*story, 15) for story in itertools.product([0, 2, -2, 3, -3, 4], repeat=4)]


def extracts(stories, *numbers):
    sent = [(id_, number, story[number - 1]) for number in numbers for id_, story in enumerate(stories)]
    return [(id_, day(10 + number), f"v{v}" if v > 0 else "gone", day(abs(v))) for id_, number, v in sent if v]


def differing(stories, intervals, others):
    return sorted({stories[row[0]] for row in set(intervals) ^ set(others)})


def goes_back(first, second):
    return second and (abs(second) < abs(first) or second == -first > 0)


@thorough
@pytest.mark.parametrize("on_absence", ["delete", "tombstone"])
@pytest.mark.parametrize("stored", [2, 3])
def test_a_stack_gives_the_history_of_one_run_each(project, on_absence, stored):
    stories = [story for story in STORIES if stored == 3 or not goes_back(*story[2:4])]
    in_turn, stacked = (project.model(COLUMNS, name, on_absence=on_absence, **OPTIONS) for name in ("turn", "stacked"))
    for number in range(1, 6):
        in_turn.load(extracts(stories, number), dedup_force={"turn": ["brake"]})
    for numbers in [*([number] for number in range(1, stored + 1)), range(stored + 1, 6)]:
        stacked.load(extracts(stories, *numbers), dedup_force={"stacked": ["brake"]})
    assert differing(stories, timeline(stacked), timeline(in_turn)) == []


@thorough
@pytest.mark.parametrize("on_absence", ["delete", "tombstone"])
@pytest.mark.parametrize("again", [[2], [3], [4], [1, 2, 3, 4, 5]], ids=str)
def test_an_extract_that_is_read_again_as_it_was_changes_nothing(project, on_absence, again):
    orders = project.model(COLUMNS, on_absence=on_absence, **OPTIONS)
    for number in range(1, 6):
        orders.load(extracts(STORIES, number), dedup_force={"orders": ["brake"]})
    before = timeline(orders)
    orders.load(extracts(STORIES, *again), dedup_reread="orders")
    assert differing(STORIES, timeline(orders), before) == []
