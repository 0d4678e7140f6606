{#- The route `skim` copies the stored rows that a small batch meets. An inner join lets an engine drop the other rows
    while it scans, and the copy is small enough to be searched for repeated keys. -#}


{#- A row of another version is stale or an update, whatever the stored values are. So the values that an update would
    replace are read only for the keys that need them: at the same version, for a tombstone to keep, or for a row that
    may gain a value from a late one. -#}
{% macro _copy_matching_versions(run, layout, candidates, may_gain) %}
    {% set replaced = dedup_merge._without(layout.updatable, layout.recency + layout.filled) %}
    {% set read = dedup_merge._without(layout.located, replaced) %}
    {% set skimmed = dedup_merge._copy_of_met(run, 'skimmed', read, candidates, candidates.rows) %}
    {% set is_undecided = 'not ' ~ dedup_merge._is_newer_sql(run, layout, 'sent', 'stored') if may_gain
        else dedup_merge._same_version_sql(layout) %}
    {% set needing %}
        select {{ dedup_merge._list(layout.key, 'sent.{slot}') }}
        from {{ candidates.rows }} as sent
        inner join {{ skimmed }} as stored
            on {{ dedup_merge._same_key_sql(candidates.match, 'sent', 'stored') }}
        where {{ 'sent.is_marker or ' if layout.deleted_at }}{{ is_undecided }}
    {% endset %}
    {% set undecided = dedup_merge._cte('undecided', needing) %}
    {% set counting %}
        select
            (select count(*) from {{ dedup_merge._repeated_keys(layout.key, skimmed) }}) as repeats,
            (select count(*) from {{ undecided }}) as undecided_rows
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count the skimmed rows', counting) %}
    {% if counted.repeats %}
        {{ return(dict(candidates, met_repeats=true)) }}
    {% elif not counted.undecided_rows %}
        {{ return(dict(candidates, stored_rows=dedup_merge._padded_with_nulls(layout, read, skimmed))) }}
    {% endif %}

    {% set whole = dedup_merge._copy_of_met(run, 'whole', layout.located, candidates, undecided) %}
    {% set others = dedup_merge._rows_without_keys('others', candidates.match, skimmed, whole) %}
    {% set select %}
        select * from {{ whole }}
        union all
        select * from {{ dedup_merge._padded_with_nulls(layout, read, others) }}
    {% endset %}
    {{ return(dict(candidates, stored_rows=dedup_merge._cte('stored', select))) }}
{% endmacro %}


{#- Skimmed rows in the table's columns, with NULL in those that were not `read`. -#}
{% macro _padded_with_nulls(layout, read, rows) %}
    {% set select %}
        select
            {{ dedup_merge._lines(dedup_merge._values_or_nulls(layout.located, 'skimmed', read)) }},
            true as found
        from {{ rows }} as skimmed
    {% endset %}
    {{ return(dedup_merge._cte('padded', select)) }}
{% endmacro %}


{#- A table with these columns of the stored rows whose keys are in `rows`. -#}
{% macro _copy_of_met(run, purpose, columns, candidates, rows) %}
    {% set keys = dedup_merge._keys_of('sent_keys', candidates.match.columns, rows) %}
    {% set select %}
        select {{ dedup_merge._list(columns) }}, found
        from {{ dedup_merge._rows_with_keys('met', candidates.match, candidates.stored_rows, keys) }}
    {% endset %}
    {{ return(dedup_merge._scratch(run, purpose, select)) }}
{% endmacro %}
