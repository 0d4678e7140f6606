{#- Remembered deletes. Rows are only ever added, so taking a run back is deleting its rows. -#}


{% macro _numbered_key_and_version(layout) %}
    {{ return(dedup_merge._numbered_key(layout) + dedup_merge._numbered('version', layout.recency)) }}
{% endmacro %}


{% macro _numbered_key(layout) %}
    {{ return(dedup_merge._numbered('key', dedup_merge._in_name_order(layout.key))) }}
{% endmacro %}


{% macro _deletes_are_outdated(run, layout) %}
    {{ return(layout.changed_settings | reject('equalto', 'deleted_at') | list | length > 0) }}
{% endmacro %}


{% macro _all_remembered_deletes(run, layout) %}
    {{ return(dedup_merge._versions_in_state(run, layout, 'deletes')) }}
{% endmacro %}


{#- The rows of a state table of keys and versions, with these of its `own` columns. It has the `existing` ones. -#}
{% macro _versions_in_state(run, layout, suffix, own=[], existing=none) %}
    {% set existing = existing or dedup_merge._state_columns(run, suffix) %}
    {% set select %}
        select
            {{ dedup_merge._lines(['run_number', 'run_at'] + own) }},
            {{ dedup_merge._kept_values_sql(dedup_merge._numbered_key_and_version(layout), existing) }},
            true as found
        from {{ dedup_merge._state(run, suffix) }}
    {% endset %}
    {{ return(dedup_merge._cte(suffix, select)) }}
{% endmacro %}


{#- Those of the candidates' keys. A run that probes the table probes these too, if they have an index and their key
    needs no cast. -#}
{% macro _versions_met(run, layout, candidates, suffix, own=[]) %}
    {% set existing, key = dedup_merge._state_columns(run, suffix), dedup_merge._numbered_key(layout) %}
    {% set rows = dedup_merge._versions_in_state(run, layout, suffix, own, existing) %}
    {% set typed = '{name} {type}{collate}' %}
    {% set is_cast = dedup_merge._each(key, typed) | reject('in', dedup_merge._each(existing, typed)) | list %}
    {% set probes = candidates.match.probes and not is_cast and dedup_merge._state_has_index(run, suffix, key) %}
    {% set find = dedup_merge._rows_looked_up if probes else dedup_merge._rows_with_keys %}
    {% set keys = dedup_merge._keys_of('candidate_keys', layout.key, candidates.rows) %}
    {{ return(find('met_' ~ suffix, candidates.match, rows, keys)) }}
{% endmacro %}


{#- The newest remembered delete of each candidate key. -#}
{% macro _remembered_deletes_sql(run, layout, candidates) %}
    {% set met = dedup_merge._versions_met(run, layout, candidates, 'deletes') %}
    {{ return('select * from ' ~ dedup_merge._first_of_each('last', layout.key, met, 'deletes', ['run_number desc'])) }}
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
    {% do dedup_merge._append_state(run, 'deletes', dedup_merge._numbered_key_and_version(layout), markers) %}
{% endmacro %}


{% macro _meets_remembered_deletes(run, layout) %}
    {{ return(layout.recency and dedup_merge._has_state(run, layout, 'deletes')) }}
{% endmacro %}
