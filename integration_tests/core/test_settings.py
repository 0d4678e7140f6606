"""Bad settings are refused before anything is written, with the cause and the nearest valid choice."""

from harness import assert_each_is_refused, only, transactional

BAD = {
    "no_key": ({"key": None}, "unique_key is required"),
    "unknown_option": (
        {"recncy": "v"},
        "'dedup_recncy' is not an option of dedup_merge. Did you mean 'dedup_recency'?",
    ),
    "outside_meta": ({"config": {"dedup_recency": "v"}}, "'dedup_recency' is set outside meta"),
    "twice": ({"recency": "v", "config": {"meta": {"DEDUP_RECENCY": "s"}}}, "meta has both"),
    "bad_choice": ({"on_absence": "tombstones"}, "Did you mean 'tombstone'?"),
    "bad_schema_change": ({"config": {"on_schema_change": "append"}}, "Did you mean 'append_new_columns'?"),
    "bad_fraction": ({"on_absence": "delete", "max_absent_fraction": 20}, "must be a number from 0 to 1, not 20"),
    "bad_chunk": ({"chunk_size": 0.5}, "dedup_chunk_size must be a whole number of at least 1"),
    "bad_boolean": ({"rebuild_indexes": "maybe"}, "must be true or false"),
    "bad_limit": ({"limits": {"delted": {"max": 1}}}, "Did you mean 'deleted'?"),
    "empty_range": ({"limits": {"deleted": {"min": 2, "max": 1}}}, "so nothing could pass"),
    "bad_list": ({"recency": {"v": "desc"}}, "must be a name or a list of names"),
    "missing_key": ({"key": ["id", "shop"]}, "unique_key names 'shop', which is not a column of the batch"),
    "missing_recency": ({"recency": "vv"}, "Did you mean 'v'?"),
    "missing_excluded": ({"config": {"merge_exclude_columns": ["t"]}}, "merge_exclude_columns names 't'"),
    "predicates": ({"config": {"incremental_predicates": ["v > 1"]}}, "incremental_predicates is not supported"),
    "earliest_alone": ({"winner": "earliest"}, "needs dedup_recency"),
    "earliest_markers": (
        {"winner": "earliest", "recency": "v", "delete_when": "true"},
        "contradicts dedup_delete_when",
    ),
    "both_merges": ({"config": {"merge_update_columns": "s", "merge_exclude_columns": "v"}}, "contradicts"),
    "chunks_indexes": ({"chunk_size": 5, "rebuild_indexes": True}, "contradicts dedup_rebuild_indexes"),
    "batch_only_key": ({"batch_only_columns": "id"}, "unique_key names 'id', which is not stored"),
    "filled_version": ({"recency": "v", "fill_nulls": "v"}, "part of the key or the version"),
    "unsent_list": ({"unsent_values": ["s"]}, "dedup_unsent_values must be a mapping such as"),
    "unsent_key": ({"unsent_values": {"id": 0}}, "dedup_unsent_values names 'id', which is part of the key"),
    "unsent_and_filled": ({"unsent_values": {"s": "?"}, "fill_nulls": "s"}, "and so does dedup_fill_nulls"),
    "unsent_misfit": ({"unsent_values": {"v": "?"}}, "which '?' is not"),
    "bad_null_key": ({"on_null_key": "alow"}, "Did you mean 'allow'?"),
    "added_clash": ({"changed_at_column": "S"}, "the batch has a column 'S', which dedup_changed_at_column adds"),
    "added_twice": ({"changed_at_column": "_deleted_at", "on_absence": "tombstone"}, "are both '_deleted_at'"),
    "bad_marker": ({"delete_when": "op = 'd'"}, "the database rejects dedup_delete_when"),
    "bad_where": ({"on_absence": "delete", "absence_where": "v = = 1"}, "the database rejects dedup_absence_where"),
    "unbalanced": ({"expire_when": "v = 1) or (v = 2"}, "the database rejects dedup_expire_when"),
    "expiry_on_filled": ({"expire_when": "s = 'x'", "fill_nulls": "s"}, "compared columns that are not filled"),
}


def test_each_bad_setting_is_named_and_builds_nothing(project):
    refused_by_dbt = ["outside_meta", "bad_schema_change", "both_merges"] if project.is_on_v2 else []
    assert_each_is_refused(project, {name: case for name, case in BAD.items() if name not in refused_by_dbt})


@transactional
def test_settings_as_people_type_them(project):
    orders = project.model(
        "Shop, id, v, s varchar",
        key="shop, 'ID'",
        recency=[' "V" '],
        on_absence=" Delete ",
        absent_allowance="0",
        max_absent_fraction="1",
        ignore_changes_in="[S]",
        config={"meta": {"Dedup_On_Tie": "'ERROR'"}},
    )
    orders.load([(1, 1, 5, "a"), (1, 2, 5, "a"), (1, 3, 5, "a")])
    assert orders.load([(1, 1, 4, "a"), (1, 2, 5, "b")]) == {"deleted": 1, "unchanged": 1, "stale": 1}


@transactional
def test_folder_defaults_combine_and_null_unsets(project):
    meta = {
        "dedup_recency": "v",
        "dedup_on_absence": "delete",
        "dedup_max_absent_fraction": 0,
        "dedup_absence_scope": "x",
    }
    project.configure(models={"tests": {"+incremental_strategy": "append", "+meta": meta}})
    orders = project.model(on_absence=None)
    orders.load([(1, 5, "a"), (2, 5, "a")])
    assert orders.load([(1, 4, "b")]) == {"stale": 1}


@transactional
def test_a_mistyped_dry_run_is_not_a_real_one(project):
    orders = project.model()
    orders.refuses([(1, 1, "a")], saying="'dedup_dry_run' is not a var of dedup_merge", dedup_dry_run=True)
    for typed in ("{dedup_plan:true}", "{dedup_plan=true}", "{dedup_merge: {dedup_plan: true}}"):
        orders.refuses(
            [(1, 1, "a")],
            "--vars",
            typed,
            saying="a space after" if project.is_on_v2 else "with a space after the colon",
        )
    orders.refuses([(1, 1, "a")], saying="dedup_plan must be true or false", dedup_plan="please")


@only("postgres")
def test_an_exact_name_wins_and_an_ambiguous_one_is_an_error(project):
    orders = project.model("Id, ID", key="ID")
    assert orders.load([(1, 1), (1, 2)]) == {"inserted": 2}
    orders.configure(key="id")
    orders.refuses([(1, 1)], saying='ambiguous. It could be "Id" or "ID"')


@only("duckdb")
def test_an_untested_adapter_gets_a_plain_message(project):
    project.write(
        "macros/other.sql", "{% macro duckdb___dialect() %}{{ return(dedup_merge.default___dialect()) }}{% endmacro %}"
    )
    project.model().refuses([(1, 1, "a")], saying=["has not been tested on the duckdb adapter", "docs/design.md"])
