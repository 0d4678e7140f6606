{#- Every choice between ways of doing the same work, and every threshold. They change the speed and never the result.
    A route stays only while the benchmark's `routes` workload shows that it pays.

    direct     ranks the batch, and joins the winners to the table
    probe      the same, through the key's index: a small batch on a large table
    skim       first copies the stored versions that the batch meets: a small batch on a large table of columns
    sift       first sets aside the keys that the table already holds as they are: a full extract
    stream     the same without staging the batch, where staging is dear
    new_keys   loads as a first load does, with no stored row to meet and no change set to store

    A dialect lists its `shortcuts`: `stream`; `skim`; `search in sift`, if its sift can notice a
    repeated stored key; and `bounds`, if it skips files only by literals. -#}


{#- Returns the thresholds. A share is of the table's live rows; the `changed` and `level` ones are of a sample.
    It is a seam so that the tests and the benchmark can reach each route with any table. -#}
{% macro default___thresholds() %}
    {{ return({
        'small_run_below_rows': 20000,
        'large_table': 20000,
        'search_all_from_share': 0.5,
        'probe_up_to_share': 0.1,
        'probe_up_to_nullable': 4,
        'skim_up_to_share': 0.5,
        'skim_up_to_known_share': 0.25,
        'stream_from_rows': 20000,
        'sift_from_rows': 20000,
        'sift_from_share': 0.8,
        'sift_up_to_changed_share': 0.5,
        'new_keys_from_rows': 20000,
        'new_keys_from_share': 0.04,
        'sample_rows': 500,
        'rank_repeats_from_rows': 20000,
        'cost_of_dear_staging': 50,
        'tally_from_rows': 500000,
        'rebuild_above_share': 0.2,
        'slow_seconds': 10
    }) }}
{% endmacro %}


{#- Asked of a full extract, before anything is known of it. A cast that needs a check has it staged after all. -#}
{% macro _may_stream(run) %}
    {% set settings, live = run.settings, run.past.last.live_after %}
    {% if 'stream' not in run.dialect.shortcuts or run.needs_every_row %}
        {{ return(false) }}
    {% endif %}
    {% set is_plain = not (settings.absence_scope or settings.extracted_at or settings.delete_when
        or settings.expire_when or settings.fill_nulls or settings.unsent_values) %}
    {{ return(is_plain and live is not none and live >= run.thresholds.stream_from_rows) }}
{% endmacro %}


{#- On a small table a run's time goes into planning and round trips. So one statement counts the batch and the
    table, and searches both for repeated keys. -#}
{% macro _has_small_table(run) %}
    {% set live = run.past.last.live_after %}
    {{ return(not run.is_fresh and live is not none and live < run.thresholds.small_run_below_rows
        and not run.coverage.is_idle) }}
{% endmacro %}


{#- Repeated keys are sought among all stored rows that the run can meet, unless the key is known to be unique. -#}
{% macro _choose_search(run, layout, batch) %}
    {% set expected = none if layout.changed_settings or run.past.cut_off_number else run.past.last.live_after %}
    {% if expected is none or expected < run.thresholds.large_table %}
        {{ return(dedup_merge._new_search()) }}
    {% endif %}
    {{ return(dedup_merge._search_of_large_table(run, layout, batch, expected)) }}
{% endmacro %}


{% macro _search_of_large_table(run, layout, batch, expected) %}
    {% set thresholds = run.thresholds %}
    {% set index = dedup_merge._seam('_key_index')(run, layout.key) %}
    {% set can_probe = index.can_probe and batch.nullable | length <= thresholds.probe_up_to_nullable
        and not layout.key | selectattr('old_type') | list %}
    {% set reads_table = batch.shows_absence and not run.coverage.groups or run.expire_when %}
    {% set probes = can_probe and not reads_table and batch.size <= expected * thresholds.probe_up_to_share %}
    {% set meets_most_rows = reads_table or not probes and batch.size > expected * thresholds.search_all_from_share %}
    {#- A table with versions that is not known to be unique has had another writer. -#}
    {% set repeats_in = none if index.is_unique else 'all' if meets_most_rows or run.session.table_version else 'met' %}
    {% set is_left_to_route = expected and repeats_in and (dedup_merge._searches_in_sift(run, layout, batch)
        or repeats_in == 'met' and dedup_merge._may_skim(run, layout, batch, expected)) %}
    {#- Counting would cost a small batch a scan of the table, so the last figure stands unless a limit rests on it. -#}
    {% set needs_count = run.settings.limits.values() | selectattr('max_fraction', 'defined') | list %}
    {% set is_untouched = run.session.table_version and index.is_unique %}
    {{ return(dedup_merge._new_search(
        repeats_in='route' if is_left_to_route else repeats_in,
        expected=expected,
        trusts_count=is_untouched or probes and not needs_count and repeats_in != 'all',
        can_probe=can_probe,
        probes=probes
    )) }}
{% endmacro %}


{#- That sift passes keys and values through an aggregate, which keeps only plain ones exactly as they are. -#}
{% macro _searches_in_sift(run, layout, batch) %}
    {{ return('search in sift' in run.dialect.shortcuts and dedup_merge._sifts_extract(run, layout, batch)
        and not layout.columns | selectattr('collation') | list
        and not layout.columns | selectattr('family', 'in', ['nested', 'other']) | list) }}
{% endmacro %}


{#- Whether no stored row matters to the change set unless the batch has its key. -#}
{% macro _meets_only_its_keys(run) %}
    {{ return(not run.settings.removes_absent and not run.expire_when) }}
{% endmacro %}


{#- Whether the run joins its batch to the table, and nothing else. -#}
{% macro _joins_only_by_key(run) %}
    {{ return(run.kind == 'incremental' and dedup_merge._meets_only_its_keys(run)
        and not run.features and run.session.state == ['runs']) }}
{% endmacro %}


{#- The lowest and highest values of the batch's key then limit each statement that reads the table by key. -#}
{% macro _bounds_keys(run, live) %}
    {{ return('bounds' in run.dialect.shortcuts and not run.is_fresh and dedup_merge._meets_only_its_keys(run)
        and (live or 0) >= run.thresholds.large_table) }}
{% endmacro %}


{#- An inner join with such a batch drops the other stored rows as they are read. An outer one sends them all on. -#}
{% macro _meets_few_rows(run, batch) %}
    {{ return(batch.size <= (run.past.last.live_after or 0) * run.thresholds.probe_up_to_share) }}
{% endmacro %}


{% macro _choose_route(run, layout, batch, stored) %}
    {% do dedup_merge._enter(run, 'route') %}
    {% set thresholds = run.thresholds %}
    {% set fewest = [thresholds.sift_from_rows, thresholds.new_keys_from_rows] | min %}
    {% if not layout.is_staged %}
        {{ return('stream') }}
    {% elif run.coverage.is_idle %}
        {{ return('new_keys') }}
    {% elif stored.match.probes %}
        {{ return('probe') }}
    {% elif run.is_fresh and not run.expire_when and batch.size >= thresholds.new_keys_from_rows %}
        {{ return('new_keys') }}
    {% elif batch.shows_absence and (stored.live or layout.flag) %}
        {{ return('sift' if dedup_merge._sifts_extract(run, layout, batch) else 'direct') }}
    {% elif run.expire_when or not stored.live or not stored.is_unsearched and batch.size < fewest %}
        {{ return('direct') }}
    {% endif %}
    {{ return(dedup_merge._route_into_table(run, layout, batch, stored)) }}
{% endmacro %}


{#- For a batch that is no extract. Beside a much larger table, a sample would be a wasted pass. -#}
{% macro _route_into_table(run, layout, batch, stored) %}
    {% set thresholds, share = run.thresholds, batch.size / stored.live %}
    {% set may_sift = batch.size >= thresholds.sift_from_rows and share >= thresholds.sift_from_share
        and not stored.is_unsearched %}
    {% set may_be_new = batch.size >= thresholds.new_keys_from_rows and share >= thresholds.new_keys_from_share
        and not dedup_merge._meets_remembered_deletes(run, layout) %}
    {% set counted = dedup_merge._sampled(run, layout, batch, stored, may_sift) if may_sift or may_be_new else none %}
    {% if may_sift and counted.changed <= counted.sampled * thresholds.sift_up_to_changed_share %}
        {{ return('sift') }}
    {% elif may_be_new and not counted.known %}
        {% set known = dedup_merge._rows_with_keys('known', stored.match, batch.rows, stored.rows) %}
        {% if not dedup_merge._count(run, 'known keys', known) %}
            {{ return('new_keys') }}
        {% endif %}
    {% endif %}
    {% set is_level = counted and counted.level > counted.sampled * thresholds.skim_up_to_known_share %}
    {{ return('skim' if stored.is_unsearched and not is_level else 'direct') }}
{% endmacro %}


{#- Another version must be enough to tell the action, and nothing else may need the old values, as the check of a row
    with no key does. -#}
{% macro _may_skim(run, layout, batch, live) %}
    {% set is_small = batch.size <= live * run.thresholds.skim_up_to_share %}
    {{ return('skim' in run.dialect.shortcuts and is_small and dedup_merge._meets_only_its_keys(run)
        and layout.recency and not dedup_merge._without(layout.recency, layout.compared)
        and not run.features | selectattr('needs_old_values') | list
        and not dedup_merge._may_be_keyless(run, layout, batch.nullable)) }}
{% endmacro %}


{% macro _sifts_extract(run, layout, batch) %}
    {% set is_large = batch.size >= run.thresholds.sift_from_rows %}
    {% set is_scoped = run.coverage.groups if run.coverage else layout.scope %}
    {{ return(batch.shows_absence and is_large and not is_scoped and not run.expire_when) }}
{% endmacro %}


{#- Sorting wide rows is the costliest thing a run does, so among many rows only the keys that repeat are ranked.
    This is the last choice before the change set, so the whole way to it is logged here. -#}
{% macro _choose_ranking(run, batch, candidates) %}
    {% set fewest = run.thresholds.rank_repeats_from_rows %}
    {% set factor = run.thresholds.cost_of_dear_staging if 'stream' in run.dialect.shortcuts else 1 %}
    {% set is_many = candidates.size is not none and candidates.size >= factor * fewest %}
    {% set ranking = 'no rows' if batch.is_unique else 'repeated keys' if is_many else 'all rows' %}
    {% do log(run.name ~ ': route ' ~ candidates.route ~ ', ranking ' ~ ranking) %}
    {{ return(ranking) }}
{% endmacro %}


{#- A change set that follows from scratch tables alone stays a query where storing it would be dear. -#}
{% macro _stores_changes(run, route) %}
    {{ return(not (route == 'new_keys' or route == 'stream' and not run.settings.absence_where)) }}
{% endmacro %}


{#- A small change set is made and counted in one round trip. A large one, or one that goes to storage, could fail
    for lack of room, and so is sent alone. -#}
{% macro _counts_with_changes(run, batch) %}
    {{ return(run.dialect.has_temporary_tables and not run.expire_when
        and batch.table_counts is not none and batch.size < run.thresholds.small_run_below_rows) }}
{% endmacro %}


{#- A small batch meets few of the remembered deletes. But an index would refuse a marker with a very long key. -#}
{% macro _indexes_deletes(run, layout, changes) %}
    {{ return(changes.remembers and changes.live_after >= run.thresholds.large_table
        and not layout.key | selectattr('family', 'in', ['text', 'nested', 'other']) | list) }}
{% endmacro %}


{#- Senders are kept only for stored keys, and a run that probes shows that those fit an index. -#}
{% macro _indexes_senders(candidates) %}
    {{ return(candidates.match.probes) }}
{% endmacro %}


{#- Building an index once beats maintaining it only when the write is a large share of the table. -#}
{% macro _rebuilds_indexes(run, stored, changes) %}
    {{ return(run.settings.rebuild_indexes
        and dedup_merge._rows_to(changes.actions) > stored.live * run.thresholds.rebuild_above_share) }}
{% endmacro %}


{#- A run that probed has an index. For a small table, the name of one that the package made is proof enough. -#}
{% macro _may_lack_key_index(run, plan) %}
    {% set is_small = (run.past.last.live_after or 0) < run.thresholds.large_table %}
    {% set keeps_key = not run.is_fresh and run.past.shape.key == plan.layout.shape.key %}
    {{ return(not (plan.changes.match.probes or is_small and keeps_key and run.found.has_own_index)) }}
{% endmacro %}
