"""Which route a run takes, and what it logs of it."""

from harness import smoke, thorough, transactional


@transactional
@thorough
def test_real_sizes_take_each_route_and_log_it(project, engine):
    def load(first, last, version):
        orders.load(f"select n as id, {version} as v from generate_series({first}, {last}) as numbers (n)")
        return orders.last.routes["orders"]

    orders = project.model(recency="v")
    assert load(1, 20_000, 1) == "new_keys, ranking repeated keys"
    assert load(1, 20_000, 1) == "sift, ranking all rows"
    assert load(1, 20_000, 2) == "direct, ranking repeated keys"
    assert load(1, 100, 3) == f"{'probe' if engine == 'postgres' else 'skim'}, ranking all rows"
    assert load(20_001, 40_000, 1) == "new_keys, ranking repeated keys"
    assert load(20_001, 40_000, 1) == "direct, ranking repeated keys"
    assert project.sql("select count(*), sum(v) from $schema.orders") == [(40_000, 60_100)]


@smoke
def test_a_small_batch_is_ranked_only_if_a_key_repeats(project):
    orders = project.model(key=["id", "s"], recency="v")
    orders.load([(1, 1, "a")])
    assert orders.load([(1, 2, "a"), (1, 1, None)]) == {"updated": 1, "inserted": 1}
    assert orders.last.routes["orders"] == "direct, ranking no rows"
    assert orders.load([(1, 3, None), (1, 2, None)]) == {"updated": 1, "duplicates": 1}
    assert orders.last.routes["orders"] == "direct, ranking all rows"
    assert set(orders.rows()) == {(1, 2, "a"), (1, 3, None)}
