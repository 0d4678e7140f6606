"""Each fast route, on random scenarios that are made to take it."""

from dataclasses import replace
from random import Random

import pytest

from harness import only, smoke
from scenarios import RUNS, SEED, Player, draw, erase_some, many, play, some_scenario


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


@smoke
@pytest.mark.parametrize(
    ("some", "route"),
    [
        pytest.param(some_extracts, "sift", marks=pytest.mark.long),
        pytest.param(some_lookbacks, "sift", marks=pytest.mark.long),
        pytest.param(some_trickle, "probe", marks=only("postgres")),
        pytest.param(some_versioned_trickle, "skim", marks=only("duckdb")),
        pytest.param(some_unversioned_trickle, "gather", marks=only("duckdb")),
        pytest.param(some_trickle, "direct", marks=[only("trino"), pytest.mark.long]),
        pytest.param(some_new_keys, "new_keys", marks=pytest.mark.long),
    ],
    ids=["full_extract", "lookback", "index_probe", "skim", "gather", "bounds", "new_keys"],
)
def test_a_route_equals_the_reference(project, engine, some, route):
    route = "stream" if (some, engine) == (some_extracts, "trino") else route
    count = {some_trickle: 16, some_versioned_trickle: 16, some_extracts: 18 if engine == "trino" else 6}.get(some, 5)
    drawn = draw(some, many(engine, count), some.__name__)
    players = [Player(project, f"m{n}", scenario) for n, scenario in enumerate(drawn)]
    play(project, players, 1)
    erase_some(project, players, Random(SEED))
    taken = []
    for run in range(2, RUNS + 1 if some in (some_extracts, some_trickle) else 4):
        invocation, applied = play(project, players, run)
        taken += [invocation.routes[player.model.name].partition(",")[0] for player in applied]
    assert taken.count(route) > len(taken) / 2, taken
