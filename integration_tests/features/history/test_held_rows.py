"""Rows that were held reach the history as if they had passed at once. Each key has a story with a letter for each
day's extract: a small one for a good row, a capital for a held one, and `-` if it is missing."""

import itertools
from random import Random

import pytest
from histories import SOUND, answers, day, timeline

from harness import thorough
from scenarios import SEED

DAYS = [1, 2, 3, 4, 5]
STORIES = ["".join(letters) for letters in itertools.product("-aXY", repeat=len(DAYS)) if letters[-1] in "-a"]
COLUMNS = "id, s varchar, v, changed timestamp(6), file timestamp(6)"
VERSIONS = {
    "none": {"batch_only_columns": ["v", "changed", "file"]},
    "number": {"recency": "v", "batch_only_columns": ["changed", "file"]},
    "time": {"recency": "changed", "batch_only_columns": ["v", "file"]},
}


def last_change(story, number):
    """The day since which a key has had its letter, wherever it was not missing."""
    alike = itertools.takewhile(lambda day: story[day - 1] in ("-", story[number - 1]), range(number, 0, -1))
    return min(day for day in alike if story[day - 1] != "-")


def extract(number, keeps_versions=False):
    sent = [(id_, story) for id_, story in enumerate(STORIES) if story[number - 1] != "-"]
    versions = {id_: last_change(story, number) if keeps_versions else number for id_, story in sent}
    return [(id_, story[number - 1], versions[id_], day(versions[id_]), day(number)) for id_, story in sent]


def some_runs():
    random = Random(SEED)
    order, cut = random.sample(DAYS, len(DAYS)), random.randint(1, 3)
    return [order[:cut], *([number] for number in order[cut:])]


RUNS = {
    "in turn": [[number] for number in DAYS],
    "late": [[1], [5], [3], [2, 4]],
    "around": [[1], [5], [4], [2], [3]],
    "drawn": some_runs(),
}


def told(orders):
    [answered] = answers(orders.project, [orders], DAYS, "id, s")
    days = [dict(rows) for rows in answered]
    return ["".join(rows.get(id_, "-") for rows in days) for id_ in range(len(STORIES))]


def holding(project, **options):
    options |= {"on_absence": "delete", "max_absent_fraction": 1, "limits": {"quarantined": {"max": 5000}}}
    orders = project.model(COLUMNS, history=True, extracted_at="file", quarantine_when={"bad": "s <> 'a'"}, **options)
    orders.describe(data_tests=SOUND)
    return orders


def assert_all_is_told_once_the_rule_is_mended(orders, keeps_versions=False):
    orders.configure(quarantine_when={"bad": "s is null"})
    orders.load(extract(DAYS[-1], keeps_versions))
    assert orders.held("id") == []
    assert [pair for pair in zip(STORIES, told(orders), strict=True) if pair[0] != pair[1]] == []
    orders.project.passes("test")


@thorough
@pytest.mark.parametrize("runs", RUNS)
@pytest.mark.parametrize("versions", VERSIONS)
def test_each_day_has_the_row_of_its_extract(project, versions, runs):
    orders = holding(project, **VERSIONS[versions])
    for numbers in RUNS[runs]:
        orders.load([row for number in numbers for row in extract(number)])
    assert_all_is_told_once_the_rule_is_mended(orders)


@thorough
@pytest.mark.parametrize("runs", RUNS)
@pytest.mark.parametrize("versions", ["number", "time"])
def test_a_version_that_goes_and_comes_back_has_its_gap(project, versions, runs):
    orders = holding(project, **VERSIONS[versions])
    for numbers in RUNS[runs]:
        orders.load([row for number in numbers for row in extract(number, keeps_versions=True)])
    assert_all_is_told_once_the_rule_is_mended(orders, keeps_versions=True)


@thorough
def test_an_old_version_that_each_extract_brings_again_stays_one_held_row(project):
    orders = holding(project, **VERSIONS["number"])
    for number in (3, 4, 5):
        orders.load([(1, "X", 1, day(1), day(number)), (1, "a", 2, day(2), day(number))])
    assert orders.held("id, s") == [(1, "X")]


@thorough
def test_an_extract_that_is_read_again_replaces_its_held_rows(project):
    orders = holding(project, **VERSIONS["none"])
    wrong = [(id_, "Z", *rest) for id_, _, *rest in extract(3)[::2]] + extract(3)[1::4]
    orders.load([*extract(1), *extract(2), *wrong, *extract(4), *extract(5)])
    orders.load(extract(3), dedup_reread=["orders"])
    assert_all_is_told_once_the_rule_is_mended(orders)


@thorough
def test_a_row_that_passes_as_another_is_held_in_its_place_ends_at_their_extract(project):
    orders = holding(project, **VERSIONS["none"])
    for number in (1, 2):
        orders.load([(1, "X", number, day(number), day(number))])
    orders.configure(quarantine_when={"bad": "s = 'Y'"})
    orders.load([(1, "Y", 2, day(2), day(2))])
    assert timeline(orders) == [(1, "X", 1, 2, "absence")]
