"""What the package costs whatever the size of the data."""

import json

from benchmarks.arena import REPEATS, Arena, Figures, medians
from benchmarks.contenders import STOCK, model_sql
from benchmarks.data import Orders
from tools.dbt_project import DbtProject

PROCESSES = 5


def hundred_each(arena: Arena, engine: str, contenders: list[str], detour: dict[str, float] | None = None) -> Figures:
    """The sum of each contender's tiny models. dbt runs them in the order of their names, and so in turns."""
    tiny = Orders(engine, 100)
    arena.create("stored", tiny.stored())
    arena.create("batch", tiny.trickle(10))
    models = {contender: [f"tiny_{number:02}_{contender}" for number in range(100)] for contender in contenders}
    for contender, names in models.items():
        for name in names:
            arena.write(f"models/tiny/{name}.sql", model_sql(contender, False, detour))
    arena.run("-s", "tiny", batch="stored")
    rounds = []
    for turn in range(REPEATS):
        arena.engine.query(f"update bench.batch set weight = {turn}")
        nodes = arena.run("-s", "tiny").nodes
        rounds += [{contender: sum(nodes[name].execution_time for name in models[contender])} for contender in models]
    arena.assert_equal([names[-1] for names in models.values()])
    return medians(rounds)


def tiny_models(arena: Arena, orders: Orders) -> Figures:
    return hundred_each(arena, orders.engine, ["ours", *STOCK])


def first_model(arena: Arena, orders: Orders) -> Figures:
    """One tiny model, in a process that has yet to compile any macro."""
    tiny, contenders = Orders(orders.engine, 100), ["ours", *STOCK]
    arena.create("stored", tiny.stored())
    arena.create("batch", tiny.trickle(10))
    for contender in contenders:
        arena.write(f"models/{contender}.sql", model_sql(contender, is_extract=False))
    arena.run(batch="stored")
    rounds = []
    for turn in range(PROCESSES):
        arena.engine.query(f"update bench.batch set weight = {turn}")
        rounds += [{contender: arena.seconds_in_a_new_process(contender)[0]} for contender in contenders]
    arena.assert_equal(contenders)
    return medians(rounds)


def parse(arena: Arena, orders: Orders) -> Figures:
    """A full parse of a project with one model, with the package and without it."""
    bare = DbtProject(arena.folder / "bare", arena.engine, arena.schema)
    bare.write("dbt_project.yml", {"name": "bare", "profile": "bare"})
    bare.write_profile("bare")
    (bare.folder / "packages.yml").unlink()
    (bare.folder / "dbt_packages" / "dedup_merge").unlink()
    for project in (arena, bare):
        project.write("models/one.sql", "select 1 as id")
    rounds = [{"ours": _parse_seconds(arena), "bare": _parse_seconds(bare)} for _ in range(PROCESSES)]
    return medians([{**figures, "added": figures["ours"] - figures["bare"]} for figures in rounds])


def _parse_seconds(project: DbtProject) -> float:
    process = project.start_dbt("parse", "--no-partial-parse")
    output, _ = process.communicate()
    if process.returncode:
        raise SystemExit(output)
    return float(json.loads((project.folder / "target" / "perf_info.json").read_text())["load_all_elapsed"])
