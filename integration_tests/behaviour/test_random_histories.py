from dataclasses import replace

import pytest
from hypothesis import strategies as st

from harness import PATHS, in_order, smoke
from histories import RUNS, Player, draw, histories, model_for, send, some_history, some_row
from reference import STORED, Options


def many(engine, count):
    """A model takes seconds on Trino, and a tenth of one elsewhere."""
    return max(2, count // 6) if engine == "trino" else count


def play_and_check(project, players, runs=RUNS, full_refresh_at=None):
    for run in range(1, runs + 1):
        for player in players:
            send(player.model, player.batches[run - 1])
        full_refresh = run == full_refresh_at
        invocation = project.dbt("run", *["--full-refresh"] * full_refresh)
        for player in players:
            player.check(invocation, run, full_refresh)


@pytest.mark.parametrize("salt", [pytest.param(1, marks=smoke), 2, 3])
def test_rows_and_counts_equal_the_reference(project, engine, salt):
    players = [Player(project, f"m{n}", history) for n, history in enumerate(histories(many(engine, 18), salt))]
    play_and_check(project, players, full_refresh_at=3 if salt == 3 else None)


def some_plain_extracts(random):
    """What Trino compares without staging, which few of the other histories are."""
    options, _, batches = some_history(random)
    plain = {"markers": False, "expiry": False, "extracts": False, "scope": (), "filled": (), "on_tie": "warn"}
    options = replace(options, on_absence=random.choice(["delete", "tombstone"]), brake=(1, 0), **plain)
    return options, "sifted", [batch + random.choices(batch, k=len(batch) // 3) for batch in batches]


def test_plain_extracts_with_exact_repeats_equal_the_reference(project):
    drawn = draw(st.randoms(use_true_random=True).map(some_plain_extracts), 6, "extracts")
    players = [Player(project, f"m{n}", history) for n, history in enumerate(drawn)]
    play_and_check(project, players)


def test_chunked_runs_equal_the_reference(project, engine):
    drawn = histories(many(engine, 10), "chunks")
    players = [Player(project, f"m{n}", history, chunk_size=3) for n, history in enumerate(drawn)]
    play_and_check(project, players, runs=3)


def test_the_same_batch_again_writes_nothing(project, engine):
    # The guarantee leaves out expiry by a value that an older version may not have.
    drawn = [(replace(options, expiry=False), *rest) for options, *rest in histories(many(engine, 14), "replay")]
    players = [Player(project, f"m{n}", history) for n, history in enumerate(drawn)]
    for run in range(3):
        for player in players:
            send(player.model, player.batches[run])
        first = project.dbt("run")
    applied = [player.model for player in players if first.nodes[player.model.name].status == "success"]
    before = [model.everything() for model in applied]
    again = project.passes("run", "-s", *[model.name for model in applied])
    assert [model.everything() for model in applied] == before
    assert all(set(again.counts(model.name)) <= {"unchanged", "stale", "duplicates"} for model in applied)


def some_feed(random):
    rows = [some_row(random, 3) for _ in range(30)]
    for seq, row in enumerate(rows):
        row["seq"] = seq  # No ties.
    parts = [[] for _ in range(4)]
    for row in rows:
        for part in random.sample(parts, random.choice([1, 1, 2])):
            part.append(row)
    options = Options(recency=("v", "seq"), markers=True, remove_as=random.choice(["delete", "tombstone"]))
    return options, random.choice(list(PATHS)), rows, parts


def test_any_split_order_and_replay_equals_one_full_refresh(project, engine):
    feeds = draw(st.randoms(use_true_random=True).map(some_feed), many(engine, 10), "feeds")
    models = [model_for(project, f"m{n}", options, path) for n, (options, path, _, _) in enumerate(feeds)]

    def live_rows():
        conditions = ["_deleted_at is null" if options.tombstones else "true" for options, *_ in feeds]
        return [in_order(model.rows(", ".join(STORED), live)) for model, live in zip(models, conditions, strict=True)]

    for part in range(4):
        for model, (*_, parts) in zip(models, feeds, strict=True):
            send(model, parts[part])
        project.passes("run")
    piecemeal = live_rows()
    for model, (*_, rows, _) in zip(models, feeds, strict=True):
        send(model, rows)
    project.passes("run", "--full-refresh")
    assert piecemeal == live_rows()
    assert any(piecemeal)


def test_a_dry_run_foretells_the_run_and_undo_takes_it_back(project, engine):
    drawn = histories(many(engine, 12), "undo")
    players = [Player(project, f"m{n}", h, change_log_runs=3, reconcile_by="region") for n, h in enumerate(drawn)]
    models = [player.model for player in players]
    undone = 0
    for run in range(3):
        for player in players:
            send(player.model, player.batches[run])
        if run == 0:
            project.dbt("run")
            continue
        before = [model.everything() for model in models]
        plan = project.dbt("run", variables={"dedup_plan": True})
        assert [model.everything() for model in models] == before
        real = project.dbt("run")
        applied = [model for model in models if real.nodes[model.name].status == "success"]
        assert [plan.counts(model.name) for model in applied] == [real.counts(model.name) for model in applied]
    for model, earlier in zip(models, before, strict=True):
        if model in applied and model.log("kind, changed")[-1] == ("incremental", True):
            model.operate("undo")
            assert model.everything() == earlier
            undone += 1
    assert undone
