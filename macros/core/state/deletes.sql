{#- Remembered deletes. Rows are only ever added, so taking a run back is deleting its rows. -#}


{% macro _delete_columns(layout) %}
    {{ return(dedup_merge._numbered_key(layout) + dedup_merge._numbered('version', layout.recency)) }}
{% endmacro %}


{% macro _numbered_key(layout) %}
    {{ return(dedup_merge._numbered('key', layout.key | sort(attribute='name'))) }}
{% endmacro %}


{% macro _deletes_are_outdated(run, layout) %}
    {{ return(layout.changed_settings | reject('equalto', 'deleted_at') | list | length > 0) }}
{% endmacro %}


{#- `existing` are the state table's columns. -#}
{% macro _all_remembered_deletes(run, layout, existing=none) %}
    {% set existing = existing or dedup_merge._state_columns(run, 'deletes') %}
    {% set select %}
        select
            run_number,
            run_at,
            {{ dedup_merge._kept_values_sql(dedup_merge._delete_columns(layout), existing) }},
            true as found
        from {{ dedup_merge._state(run, 'deletes') }}
    {% endset %}
    {{ return(dedup_merge._cte('deletes', select)) }}
{% endmacro %}


{#- The newest remembered delete of each candidate key. A run that probes the table probes these too, if they have an
    index and their key needs no cast. -#}
{% macro _remembered_deletes_sql(run, layout, candidates) %}
    {% set existing, key = dedup_merge._state_columns(run, 'deletes'), dedup_merge._numbered_key(layout) %}
    {% set deletes = dedup_merge._all_remembered_deletes(run, layout, existing) %}
    {% set typed = '{name} {type}{collate}' %}
    {% set is_cast = dedup_merge._each(key, typed) | reject('in', dedup_merge._each(existing, typed)) | list %}
    {% set probes = candidates.match.probes and not is_cast and dedup_merge._state_has_index(run, 'deletes', key) %}
    {% set find = dedup_merge._rows_looked_up if probes else dedup_merge._rows_with_keys %}
    {% set keys = dedup_merge._keys_of('candidate_keys', layout.key, candidates.rows) %}
    {% set ageing %}
        select
            deletes.*,
            row_number() over ({{ dedup_merge._partition_by(layout.key) }} order by run_number desc) as age
        from {{ find('met_deletes', candidates.match, deletes, keys) }} as deletes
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
