"""Each fast route, on random scenarios that are made to take it."""

from dataclasses import replace
from random import Random

import pytest

from harness import only, smoke
from scenarios import FIXED, RUNS, SEED, draw, erase_some, many, play, players_of, some_scenario


def some_extracts(random):
    """Trino compares these without staging them."""
    options, _, batches = some_scenario(random)
    plain = {"markers": False, "expiry": False, "extracts": False, "scope": (), "filled": (), "unsent": ()}
    options = replace(options, on_absence=random.choice(["delete", "tombstone"]), brake=(1, 0), on_tie="warn", **plain)
    options = replace(options, times=(), grace=options.grace and 0.00001)
    return options, "sifted", [batch + random.choices(batch, k=len(batch) // 3) for batch in batches]


def some_lookbacks(random):
    options, _, batches = some_scenario(random)
    return replace(options, on_absence="ignore", expiry=False, on_tie="warn"), "sifted", batches


def some_trickle(random):
    options, _, batches = some_lookbacks(random)
    return options, "probed", batches


def some_versioned_trickle(random):
    options, path, batches = some_trickle(random)
    ignored = tuple(name for name in options.ignored if name == "note")
    return replace(options, recency=options.recency or ("v",), ignored=ignored, on_null_key="allow"), path, batches


def some_unversioned_trickle(random):
    options, path, batches = some_trickle(random)
    return replace(options, recency=(), winner="latest"), path, batches


def some_new_keys(random):
    options, _, batches = some_lookbacks(random)
    batches = [[{**row, "shop": f"{row['shop']} {run}"} for row in batch] for run, batch in enumerate(batches)]
    return replace(options, markers=False), "sampled", batches


@pytest.mark.parametrize(
    ("some", "route"),
    [
        (some_extracts, "sift"),
        (some_lookbacks, "sift"),
        pytest.param(some_trickle, "probe", marks=[only("postgres"), smoke]),
        pytest.param(some_versioned_trickle, "skim", marks=[only("duckdb"), smoke]),
        pytest.param(some_unversioned_trickle, "direct", marks=[only("duckdb"), smoke]),
        pytest.param(some_trickle, "direct", marks=only("trino")),
        (some_new_keys, "new_keys"),
    ],
    ids=["full_extract", "lookback", "index_probe", "skim", "unskimmed", "bounds", "new_keys"],
)
def test_a_route_equals_the_reference(project, engine, some, route):
    route = "stream" if (some, engine) == (some_extracts, "trino") else route
    count = many(engine, 4 if some in (some_trickle, some_versioned_trickle) else 2)
    fixed = players_of(project, draw(some, count, some.__name__, FIXED), "fixed")
    drawn = players_of(project, draw(some, 2, some.__name__))
    players = fixed + drawn
    play(project, players, 1)
    erase_some(project, fixed, Random(int(FIXED)))
    erase_some(project, drawn, Random(SEED))
    taken = []
    for run in range(2, RUNS + 1 if some in (some_extracts, some_trickle) else 4):
        invocation, applied = play(project, players, run)
        taken += [invocation.routes[player.model.name].partition(",")[0] for player in applied if player in fixed]
    assert taken.count(route) > len(taken) / 2, taken
