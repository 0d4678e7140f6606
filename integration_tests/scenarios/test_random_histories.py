"""What a user expects of a history, whatever the rules say."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import chain, pairwise
from random import Random

from histories import answers, now

from harness import PATHS, in_order, smoke, thorough
from reference.rules import KEY, SENT, STORED, Options
from scenarios import (
    DAY_0,
    FUTURE,
    as_sent,
    columns_of,
    draw,
    many,
    model_for,
    send,
    some_options,
    some_row,
    withholding,
)

# Guards that these batches may meet. None of them bears on the past.
LIFTED = ["brake", "future", "pages", "quarantine", "settings"]


def newer_batch(random, run):
    """All times lie in the run's own ten days, unless they are NULL or in the future."""
    rows = [some_row(random, 3) for _ in range(8)]
    for row in rows:
        time = 10 * run + random.randint(0, 4)
        odd_time = [time] * 4 + [None, FUTURE]
        row.update(
            v=time if row["op"] == "d" else random.choice(odd_time), seq=random.choice(odd_time), file=10 * run + 5
        )
    return rows


def some_life(random):
    options = withholding(some_options(random), random)
    valid_from = random.choice([None, None, "v", "seq", "file"])
    options = replace(options, history=True, times=("v", "seq", "file"), valid_from=valid_from, winner="latest")
    options = replace(options, on_tie="warn", on_null_key="allow", on_schema_change="sync_all_columns")
    options = replace(options, rules=tuple(rule for rule in options.rules if rule != "banned"))
    changed = replace(
        options,
        recency=random.choice([("v",), ("v", "seq")]) if options.recency else (),
        ignored=random.choice([(), ("note",), ("amount",) * (not options.expiry)]),
        excluded=random.choice([(), ("region",)]),
        on_absence=random.choice(["delete", "ignore"]) if options.on_absence != "tombstone" else "tombstone",
    )
    return options, changed, random.choice(list(PATHS)), [newer_batch(random, run) for run in range(1, 5)]


@smoke
@thorough
def test_as_of_now_is_the_table_and_earlier_answers_stand(project, engine):
    lives = draw(some_life, many(engine, 4), "lives")
    models = [model_for(project, f"m{n}", options, path) for n, (options, _, path, _) in enumerate(lives)]
    for model in models:
        model.describe(data_tests=["dedup_merge.history_is_sound"])
    names, asked = list(STORED), {}

    def ask(moments, columns):
        return dict(zip(moments, zip(*answers(project, models, moments, ", ".join(columns)), strict=True), strict=True))

    def check(moments):
        """These moments must answer as they did. Returns the present, which must be the table."""
        present = now(project)
        answered = ask([*moments, present], [*names, "extra"])
        for model, rows in zip(models, answered[present], strict=True):
            live = "_deleted_at is null" if "_deleted_at" in model.types() else "true"
            extra = "extra" if "extra" in model.types() else "null"
            assert rows == model.rows(", ".join([*names, extra]), live), model.options
        for moment in moments:
            for model, old, new in zip(models, asked.get(moment, answered[moment]), answered[moment], strict=True):
                assert old == new, (moment, set(old) ^ set(new), model.options)
        asked.update(answered)
        return present

    def run(number, has_extra=True):
        for model, (options, _, _, batches) in zip(models, lives, strict=True):
            rows = [as_sent(options, row, SENT) + [row["amount"]] * has_extra for row in batches[number - 1]]
            model.send(rows, columns_of(options) + ", extra" * has_extra)
        project.passes("build", variables={"dedup_force": {model.name: LIFTED for model in models}})

    def days_up_to(number):
        return [DAY_0 + timedelta(10 * run + offset) for run in range(1, number + 1) for offset in (2, 7)]

    run(1)
    check(days_up_to(1))
    run(2)
    present = check(days_up_to(2))
    for number, (model, (_, changed, path, _)) in enumerate(zip(list(models), lives, strict=True)):
        batch = model.batch
        models[number] = model_for(project, model.name, changed, path)
        project.sql(f"drop view {batch}")
    run(2)
    check([*days_up_to(2), present])
    run(3)
    present = check(days_up_to(3))
    run(3, has_extra=False)
    present = check([*days_up_to(3), present])

    project.operate_each("rename", [{"model": model.name, "columns": {"id": "an_id"}} for model in models])
    names[names.index("id")] = "an_id"
    for model in models:
        model.configure(
            key=["shop", "an_id"], select=f"select id as an_id, {', '.join(set(SENT) - {'id'})} from $batch"
        )
    check([*days_up_to(3), present])
    run(4, has_extra=False)
    check(days_up_to(3))
    assert any(rows for answered in asked.values() for rows in answered)


def some_source(random):
    """The options, and six extracts of rows that come, go, change with a new version and without, and are marked."""
    options = Options(
        recency=random.choice([(), ("v",)]),
        on_absence=random.choice(["delete", "tombstone"]),
        scope=random.choice([(), ("shop",)]),
        markers=random.random() < 0.4,
        expiry=random.random() < 0.4,
        rules=random.choice([(), ("no_op",)]),
        extracts=True,
        history=True,
        times=("v", "file"),
        valid_from=random.choice([None, None, "v"]),
        on_null_key="allow",
    )
    rows, files = {}, []
    for date in range(10, 70, 10):
        for key in [(shop, id_) for shop in ("a", None) for id_ in range(5)]:
            was, step = rows.pop(key, None), random.choice(["keep", "keep", "keep", "change", "edit", "mark", "drop"])
            row = {**dict(zip(KEY, key, strict=True)), "seq": 1, "region": 0, "note": "y", "op": "u", "amount": 1}
            row.update(v=date - random.randint(0, 9), op=None if key[1] == 4 else "u")
            if key[1] == 0:  # It keeps each scope in each extract.
                rows[key] = was or row
            elif step == "change" or (step == "keep" and not was):
                rows[key] = {**row, "amount": random.choice([1, 2, 3])}
            elif was and step != "drop" and was["op"] != "d" and not (options.expiry and was["amount"] == 3):
                edit = {"edit": {"region": was["region"] + 2}, "mark": {"op": "d", "v": row["v"]} if was["op"] else {}}
                rows[key] = {**was, **edit.get(step, {})}
        files.append([{**row, "file": date} for row in rows.values()])
    order, cuts = random.sample(files, len(files)), sorted(random.sample(range(1, 6), 2))
    if options.expiry or (options.markers and not options.recency):  # Those leave no trace of a key that is not live.
        order = files
    parts = [list(chain(*order[first:last])) for first, last in pairwise([0, *cuts, 6])]
    return options, random.choice(list(PATHS)), files, parts


@thorough
def test_extracts_give_one_history_in_any_order_and_a_wrong_one_is_mended(project, engine):
    sources = draw(some_source, 1 if engine == "trino" else 3, "sources")
    in_turn = [model_for(project, f"in_turn{n}", options, path) for n, (options, path, *_) in enumerate(sources)]
    mixed = [model_for(project, f"mixed{n}", options, path) for n, (options, path, *_) in enumerate(sources)]

    def play(models, batches, **variables):
        for model, (options, *_), batch in zip(models, sources, batches, strict=True):
            send(model, options, batch)
        selected = [model.name for model, batch in zip(models, batches, strict=True) if batch]
        project.passes("run", "-s", *selected or ["none"], variables=variables)

    def assert_alike(stories):
        for story, got, wanted in zip(stories, intervals(mixed), expected, strict=True):
            assert Counter(got) == Counter(wanted), story

    def intervals(models):
        return [in_order(project.sql(f"select * from {relation}")) for relation in project.histories(models)]

    for number in range(6):
        play(in_turn, [files[number] for _, _, files, _ in sources])
    for number in range(3):
        play(mixed, [parts[number] for *_, parts in sources])
    expected = intervals(in_turn)
    assert_alike(sources)

    chosen = [(options, Random(str(files)).choice(files[:-1])) for options, _, files, _ in sources]
    right = [[] if options.expiry else file for options, file in chosen]
    reread = {"dedup_reread": [model.name for model in mixed]}
    play(mixed, [[{**row, "note": "wrong"} for row in file[::2]] for file in right], **reread)
    assert [got != wanted for got, wanted in zip(intervals(mixed), expected, strict=True)] == list(map(bool, right))
    play(mixed, right, **reread)
    assert_alike(zip(sources, right, strict=True))
