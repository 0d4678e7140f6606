{#- What a feature asks of the route that a run takes, without knowing which it is. -#}


{#- Whether a SELECT over the batch must be stored for its values to stay the same in each statement.
    A sift stores the rows that it keeps, which spares a copy of the whole batch, but it reads the batch twice. -#}
{% macro _must_store_batch(run, layout, batch, is_dear) %}
    {{ return(layout.is_staged and (is_dear or not dedup_merge._sifts_extract(run, layout, batch))) }}
{% endmacro %}


{#- The stored rows that stand for the batch's rows of these `keys`, where those were dropped as unchanged; or none.
    To find them takes another pass over the table, so it pays to ask first whether any was dropped. -#}
{% macro _unchanged_among(run, plan, keys) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% if not candidates.unchanged %}
        {{ return(none) }}
    {% endif %}
    {% set match = dedup_merge._new_match(layout.key) %}
    {% set unsent = dedup_merge._unsent_rows(layout, candidates, keys) %}
    {% set unseen = dedup_merge._rows_without_keys('unseen', match, unsent, candidates.copied) %}
    {% if not dedup_merge._finds_rows(run, 'look for unchanged keys', unseen) %}
        {{ return(none) }}
    {% endif %}
    {% set live = dedup_merge._subset('live', plan.stored.rows, dedup_merge._is_live_sql(layout)) %}
    {{ return(dedup_merge._rows_with_keys('unchanged', match, live, unseen)) }}
{% endmacro %}


{#- The cheapest relation that has the stored row of each key that the change set writes, just before it does. -#}
{% macro _rows_before_write(run, plan) %}
    {% set rows = dedup_merge._table_rows(run, plan.layout.columns) %}
    {{ return(plan.candidates.copied or dedup_merge._within(plan.candidates.bounds, rows)) }}
{% endmacro %}


{#- The match by which to look keys up in a state table: through its index, if it has one. -#}
{% macro _match_in_state(run, suffix, match) %}
    {% set has_few_nullable = match.nullable | length <= run.thresholds.probe_up_to_nullable %}
    {{ return(dict(match, probes=has_few_nullable and dedup_merge._state_has_index(run, suffix, match.columns))) }}
{% endmacro %}


{#- The match by which to find the stored rows of a batch that covers some groups. If those are few and the table is
    large, they are looked up, provided that the columns have an index. -#}
{% macro _match_in_coverage(run, match, has_index=false) %}
    {% set thresholds, live = run.thresholds, run.past.last.live_after %}
    {% set probes = live >= thresholds.large_table and run.coverage.size <= live * thresholds.probe_up_to_share
        and match.nullable | length <= thresholds.probe_up_to_nullable
        and (has_index or dedup_merge._seam('_key_index')(run, match.columns).can_probe) %}
    {{ return(dict(match, probes=probes)) }}
{% endmacro %}
