{#- The roster of the live keys that are absent and wait out their grace, each with the time of its first miss. -#}


{% macro _missing_columns(layout) %}
    {{ return(dedup_merge._without_domains(dedup_merge._numbered_key(layout))) }}
{% endmacro %}


{#- Under another key or another clock the grace starts anew. -#}
{% macro _missing_is_outdated(run, layout) %}
    {% set shape, before = layout.shape, run.past.shape %}
    {{ return(not run.settings.absence_grace_hours or [shape.key, shape.extracts] != [before.key, before.extracts]) }}
{% endmacro %}


{#- A wait that an extract from the future has started would never end, so it does not count. -#}
{% macro _waiting_keys(run, layout) %}
    {% set columns, existing = dedup_merge._missing_columns(layout), dedup_merge._state_columns(run, 'missing') %}
    {% set entries = dedup_merge._roster_entries(run, 'missing', columns, existing, ['missed_at']) %}
    {% set is_ahead = dedup_merge._is_ahead_sql(run, dedup_merge._column_named('missed_at', existing), 'missed_at') %}
    {{ return(dedup_merge._subset('waiting', entries, 'not ' ~ is_ahead)) }}
{% endmacro %}


{#- The `waiting` keys that no extract of the batch has shown since their first miss. The table reads only the newest,
    but the others are sightings too. Where they are only numbered, those after the last applied one are. -#}
{% macro _unsighted_keys(run, layout, batch, waiting) %}
    {% if not batch.all_extracts %}
        {{ return(waiting) }}
    {% endif %}
    {% set rows = batch.all_extracts if dedup_merge._extract_time(layout)
        else dedup_merge._rows_of_extracts(run, layout, batch, 'not is_behind') %}
    {{ return(dedup_merge._unsighted(run, layout, batch, waiting, rows)) }}
{% endmacro %}


{% macro _without_waiting_keys(run, layout, rows) %}
    {% set waiting = dedup_merge._waiting_keys(run, layout) %}
    {{ return(dedup_merge._rows_without_keys('present', dedup_merge._new_match(layout.key), rows, waiting)) }}
{% endmacro %}
