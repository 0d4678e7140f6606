{#- The roster of the live keys that are absent and wait out their grace, each with the time of its first miss. -#}

{% macro _missing_columns(layout) %}
    {{ return(dedup_merge._without_domains(dedup_merge._numbered('key', layout.key | sort(attribute='name')))) }}
{% endmacro %}


{#- Under another key or another clock the grace starts anew. -#}
{% macro _missing_is_outdated(run, layout) %}
    {% set shape, before = layout.shape, run.past.shape %}
    {{ return(not run.settings.absence_grace_hours or [shape.key, shape.extracts] != [before.key, before.extracts]) }}
{% endmacro %}


{% macro _waiting_keys(run, layout) %}
    {% set columns, held = dedup_merge._missing_columns(layout), dedup_merge._state_columns(run, 'missing') %}
    {{ return(dedup_merge._roster_entries(run, 'missing', columns, held, ['missed_at'])) }}
{% endmacro %}
