"""A follower that could not equal a rebuild is refused before anything is written."""

from followers import REVENUE, Follower, followed
from harness import assert_says, transactional

PAIRS = "select shop, id, v from $orders where $touched(shop, id)"
BY_PAIR = {"key": ["shop", "id"], "follow": {"orders": ["shop", "id"]}}
CONTRADICTIONS = {
    "recency": "total",
    "delete_when": "total < 0",
    "expire_when": "total < 0",
    "absence_grace_hours": 1,
    "quarantine_when": {"negative": "total < 0"},
    "extracted_at": "total",
    "absence_where": "total > 0",
    "fill_nulls": "total",
    "unsent_values": {"total": -1},
    "ignore_changes_in": "total",
}
MISTAKES = [
    *((REVENUE, {name: value}, f"dedup_follow contradicts dedup_{name}.") for name, value in CONTRADICTIONS.items()),
    *(
        (REVENUE, {"config": {name: ["total"]}}, f"dedup_follow contradicts {name}.")
        for name in ("merge_update_columns", "merge_exclude_columns")
    ),
    (REVENUE, {"on_absence": "ignore"}, "dedup_follow contradicts dedup_on_absence ignore"),
    (REVENUE, {"follow": None}, "touched() needs dedup_follow"),
    (REVENUE, {"config": {"materialized": "table"}}, "touched() needs dedup_follow"),
    (REVENUE, {"follow": "orders"}, "dedup_follow must be a mapping such as {orders: customer_id}"),
    (REVENUE, {"follow": {"orders": None}}, "dedup_follow.orders must be a name or a list of names"),
    (REVENUE, {"follow": {"ordres": "shop"}}, "there is no model 'ordres'. Did you mean 'orders'?"),
    (REVENUE, {"follow": {"orders": "shpo"}}, "'shpo', which is not a column of orders. Did you mean 'shop'?"),
    (REVENUE, {"follow": {"unlogged": "shop"}}, "'unlogged', which this model does not ref()"),
    (REVENUE + " -- $unlogged", {"follow": {"unlogged": "shop"}}, "'unlogged', which keeps no change log"),
    (REVENUE + " -- $plain", {"follow": {"plain": "shop"}}, "'plain', which is materialized as view"),
    (
        REVENUE,
        {"follow": {"orders": "shop, id"}},
        "dedup_follow.orders has (shop, id), which does not match",
    ),
    (PAIRS, {**BY_PAIR, "follow": {"orders": "id, shop"}}, "has (id, shop), which does not match unique_key"),
    (
        PAIRS,
        {**BY_PAIR, "absence_scope": "shop"},
        "has (shop, id), which does not match dedup_absence_scope",
    ),
    (
        REVENUE + " having {{ dedup_merge.new_since('total', whole_scopes=true) }}",
        {"absence_scope": "shop"},
        "new_since contradicts dedup_follow",
    ),
]


@transactional
def test_mistakes_are_named_and_nothing_is_built(project):
    followed(project)
    project.model(name="unlogged")
    project.write("models/plain.sql", "select 1 as shop")
    before = project.relations()
    for number, (query, options, _) in enumerate(MISTAKES):
        Follower(project, query, f"wrong_{number}", **options)
    nodes = project.fails("run", "-s", "wrong_*", saying=[]).nodes
    for number, (_, _, problem) in enumerate(MISTAKES):
        if project.is_on_v2 and "dedup_follow.orders must be" in problem:  # It drops a null from the mapping.
            problem = "touched() needs dedup_follow"
        assert_says(nodes[f"wrong_{number}"].message, [f"wrong_{number}", problem])
    assert [name for name in project.relations() if project.commits_as_one or "__dedup_tmp_" not in name] == before
