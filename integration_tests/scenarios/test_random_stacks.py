"""A stack with filled values, against the reference's run for each extract, in which no extract is skipped."""

from contextlib import suppress

from harness import PATHS, thorough
from reference.rules import SENT, Options, RefusedError, Table
from scenarios import draw, many, play, players_of

FILES = 5
KEYS = range(4)
REGIONS = (0, 1, None)


def some_options(random):
    on_absence = random.choice(["ignore", "delete", "tombstone"])
    grace = 30 if on_absence != "ignore" and random.random() < 0.3 else None
    return Options(
        recency=random.choice([(), ("v",), ("v",)]),
        ignored=random.choice([(), (), (), ("region",)]),
        filled=random.choice([("note",), ("note",), ("note",), ("note", "region")]),
        on_absence=on_absence,
        scope=random.choice([(), ("region",), ("region",)]),
        absence_where=random.random() < 0.3,
        extracts=True,
        brake=random.choice([(1, 0), (1, 0), (0.5, 1)]),
        markers=random.random() < 0.4,
        expiry=on_absence == "ignore" or random.random() < 0.4,
        remove_as=random.choice(["delete", "tombstone"]),
        times=("file",) if grace else (),
        grace=grace,
    )


def some_extract(random, file, going_back):
    """The last has every key at its newest version. Each region that an extract has gets a key that stays there."""
    rows = []
    for id_ in [id_ for id_ in KEYS if file == FILES or random.random() < 0.7]:
        version = random.randint(1, file) if file < FILES and random.random() < going_back else file
        region, amount = random.choice([0, 0, 0, *REGIONS]), random.choice([1, 1, 1, 2, 3])
        note = f"of {file}" if file < FILES and random.random() < 0.5 else None
        rows.append((id_, version, 1, region, amount, note, "d" if random.random() < 0.08 else "u"))
    regions = REGIONS if file >= FILES - 1 else {row[3] for row in rows} or {0}
    rows += [(10 + REGIONS.index(region), file, 1, region, 1, "stays", "u") for region in regions]
    return [dict(zip(SENT, ("a", *row, file), strict=True)) for row in rows]


def some_stack(random):
    going_back = random.choice([0, 0, 0.3])
    first, *others = [some_extract(random, file, going_back) for file in range(1, FILES + 1)]
    stack = [row for rows in [*[first] * random.randint(0, 1), *others] for row in rows]
    return some_options(random), random.choice(list(PATHS)), [first, stack]


def notes_after_a_run_for_each(player):
    table, rows = Table(player.options), player.batches[0] + player.batches[1]
    for file in range(1, FILES + 1):
        with suppress(RefusedError):  # The brake objects last of all, so this is as if it was forced.
            table.load([row for row in rows if row["file"] == file], file)
    return notes(table)


def notes(table):
    return {key: row["note"] for key, row in table.live_rows().items()}


@thorough
def test_a_stack_gives_the_values_of_one_run_for_each_extract_or_is_refused(project, engine):
    players = players_of(project, draw(some_stack, many(engine, 24), "stacks"))
    play(project, players, 1)
    _, applied = play(project, players, 2)
    for player in applied:
        assert notes(player.reference) == notes_after_a_run_for_each(player), player.story(2)
