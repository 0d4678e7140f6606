{#- dedup_follow recomputes only the groups in which the followed models have changed. -#}
{% macro _followers_feature() %}
    {{ return(dedup_merge._new_feature(
        options={'follow': [{}, dedup_merge._read_follow]},
        log_column='followed',
        check_options=dedup_merge._reject_unfit_follower,
        stage=dedup_merge._follow,
        describe=dedup_merge._describe_touched_groups,
        log_entry=dedup_merge._followed_entry,
        before_write=dedup_merge._forget_positions
    )) }}
{% endmacro %}


{#- What a follower's run logs, as JSON, so that the next can go on from it.
    definition   a hash of the model's SQL and config; `sent` is one of its SELECT's columns, `stored` of its table's
    zone         the session's time zone
    positions    for each followed model the `number` of the newest row in its log and a `stamp` of that row,
                 or none if the log did not describe its table
    sizes        for each followed model the number of its live rows; `tallies` has the engine's own running figure
    flaw         why this SELECT cannot be evaluated in parts, in words
    doubt        why the next run must touch everything, in words -#}
{% macro _new_followed() %}
    {{ return(dict({
        'definition': none, 'sent': none, 'stored': none, 'zone': none, 'positions': {}, 'sizes': {}, 'tallies': {},
        'flaw': none, 'doubt': none
    }, **kwargs)) }}
{% endmacro %}


{#- A follower's columns before its layout is settled: all that its SELECT has `sent` and its table has `stored`.
    `key` and `scope` are among the first. -#}
{% macro _new_grouping() %}
    {{ return(dict({'sent': [], 'stored': [], 'key': [], 'scope': []}, **kwargs)) }}
{% endmacro %}


{#- A followed model, by its `name` in dedup_follow, with its `node`, a `run` over its table, and its `columns`.
    group        those that stand for the follower's scope; none if it is followed as a whole
    deleted_at   the name of the column that marks its tombstones
    numbers      those of its runs that have changed it since; `doubt` says why they do not tell all
    growth       the live rows that they have added, less those that they have removed -#}
{% macro _new_upstream() %}
    {{ return(dict({
        'name': none, 'node': none, 'run': none, 'columns': [], 'group': [], 'deleted_at': none, 'position': none,
        'numbers': [], 'growth': 0, 'doubt': none
    }, **kwargs)) }}
{% endmacro %}
