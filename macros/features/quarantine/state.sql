{#- The roster of the held rows. It has the model's columns, the batch-only ones, and those that either once had. -#}


{% macro _quarantine_fields() %}
    {{ return(['rules', 'first_seen', 'last_seen']) }}
{% endmacro %}


{% macro _quarantine_names() %}
    {% set names = [] %}
    {% set own = dedup_merge._quarantine_fields() + dedup_merge._roster_numbers() %}
    {% for field in ['format_version', 'run_number', 'run_at', 'is_entry'] + own %}
        {% do names.append('_dedup_' ~ field) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro _quarantine_copies(layout) %}
    {{ return(dedup_merge._without_domains(dedup_merge._model_columns(layout) + layout.unstored)) }}
{% endmacro %}


{#- Without the option it stays for as long as it holds a row, which may be the only copy. -#}
{% macro _quarantine_is_outdated(run, layout) %}
    {% set table = dedup_merge._state(run, 'held') %}
    {{ return(not run.settings.quarantine_when
        and not dedup_merge._finds_rows(run, 'look for held rows', table, '_dedup_is_entry')) }}
{% endmacro %}


{#- Whether it has columns that the model's table lacks. -#}
{% macro _quarantine_is_secret(run) %}
    {{ return(run.settings.batch_only_columns or not run.is_fresh
        and dedup_merge._without(dedup_merge._held_columns(run), dedup_merge._describe(run, run.target))) }}
{% endmacro %}


{% macro _held_columns(run) %}
    {% set existing = dedup_merge._state_columns(run, 'held') %}
    {{ return(existing | rejectattr('folded', 'in', dedup_merge._quarantine_names()) | list) }}
{% endmacro %}


{% macro _held_rows(run, columns, existing, edition=none) %}
    {{ return(dedup_merge._roster_entries(run, 'held', columns, existing, dedup_merge._quarantine_fields(), edition)) }}
{% endmacro %}


{% macro _without_held_keys(run, layout, rows) %}
    {% set held = dedup_merge._held_rows(run, layout.key, dedup_merge._held_columns(run)) %}
    {{ return(dedup_merge._rows_without_keys('unheld', dedup_merge._new_match(layout.key), rows, held)) }}
{% endmacro %}
