{#- Remembered deletes. Rows are only ever added, so taking a run back is deleting its rows. -#}

{% macro _delete_columns(layout) %}
    {% set key = dedup_merge._numbered('key', layout.key | sort(attribute='name')) %}
    {{ return(key + dedup_merge._numbered('version', layout.recency)) }}
{% endmacro %}


{% macro _deletes_are_outdated(run, layout) %}
    {{ return(layout.resettled | reject('equalto', 'deleted_at') | list | length > 0) }}
{% endmacro %}


{% macro _all_remembered_deletes(run, layout) %}
    {% set held = dedup_merge._state_columns(run, 'deletes') %}
    {% set select %}
        select
            run_number,
            run_at,
            {{ dedup_merge._kept_values_sql(dedup_merge._delete_columns(layout), held) }}
        from {{ dedup_merge._state(run, 'deletes') }}
    {% endset %}
    {{ return(dedup_merge._cte('deletes', select)) }}
{% endmacro %}


{#- The newest remembered delete of each suspect key. -#}
{% macro _remembered_deletes_sql(run, layout, suspects) %}
    {% set deletes = dedup_merge._all_remembered_deletes(run, layout) %}
    {% set keys = dedup_merge._keys_of('suspect_keys', layout.key, suspects.rows) %}
    {% set ageing %}
        select
            deletes.*,
            true as found,
            row_number() over ({{ dedup_merge._partition_by(layout.key) }} order by run_number desc) as age
        from {{ dedup_merge._rows_with_keys('met_deletes', suspects.match, deletes, keys) }} as deletes
    {% endset %}
    {{ return('select * from ' ~ dedup_merge._cte('aged', ageing) ~ ' where age = 1') }}
{% endmacro %}


{#- `rows` are a change set, or a chunk of one. -#}
{% macro _remember_deletes(run, layout, rows) %}
    {% set key = dedup_merge._each(dedup_merge._without(layout.key, layout.recency), '{slot}') %}
    {% set select %}
        select {{ (key + dedup_merge._each(layout.recency, 'sent_{slot} as {slot}')) | join(', ') }}
        from {{ rows }}
        where remembers
    {% endset %}
    {% set markers = dedup_merge._cte('markers', select) %}
    {% do dedup_merge._append_state(run, 'deletes', dedup_merge._delete_columns(layout), markers) %}
{% endmacro %}


{% macro _meets_remembered_deletes(run, layout) %}
    {{ return(layout.recency and dedup_merge._has_state(run, layout, 'deletes')) }}
{% endmacro %}
