{#- The table of events that a history is read from. sql/events.sql says what its own columns mean. -#}


{#- The names that a model's columns cannot have: those of that table, and those that `history()` adds. -#}
{% macro _history_names() %}
    {% set names = ['_valid_from', '_valid_to', '_ended_by', '_dedup_format_version', '_dedup_run_at'] %}
    {% for field in dedup_merge._event_fields() %}
        {% do names.append('_dedup_' ~ field) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro _history_copies(layout) %}
    {{ return(dedup_merge._without_domains(dedup_merge._model_columns(layout))) }}
{% endmacro %}


{#- Under another key or recency the events would be read in another order, so they are written anew. -#}
{% macro _history_is_outdated(run, layout) %}
    {{ return(not run.settings.history or 'key' in layout.changed_settings or 'recency' in layout.changed_settings) }}
{% endmacro %}


{#- In place of the one in a lost log. An imported snapshot answers up to its last event; its name is not known. -#}
{% macro _timeline_from_events(run) %}
    {% set latest = dedup_merge._cast('max(_dedup_happened_at)', run.dialect.varchar) %}
    {% set select = 'select ' ~ latest ~ ' from ' ~ dedup_merge._state(run, 'history') ~ ' where _dedup_life < 0' %}
    {% set until = dedup_merge._query(run, 'find the handover', select)[0][0] %}
    {{ return(dedup_merge._new_timeline(imported=until and {'snapshot': none, 'until': until})) }}
{% endmacro %}


{#- The history as its table holds it. Its columns are the layout's, then those that the model once had. -#}
{% macro _open_history(run, layout) %}
    {% set existing = dedup_merge._state_columns(run, 'history') %}
    {% set columns = dedup_merge._model_columns(layout) %}
    {% for column in existing | rejectattr('folded', 'in', dedup_merge._history_names())
        if not dedup_merge._column_named(column.name, columns) %}
        {% do columns.append(dict(column, slot='h' ~ column.slot)) %}
    {% endfor %}
    {% set select %}
        select
            {{ dedup_merge._kept_values_sql(dedup_merge._without_domains(columns), existing) }},
            {% for field in dedup_merge._event_fields() %}
            _dedup_{{ field }} as {{ field }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._state(run, 'history') }}
    {% endset %}
    {% set key_types = dedup_merge._each(layout.key, '{name} {base}{collate}') %}
    {{ return(dedup_merge._new_history(
        columns=columns,
        time_type=dedup_merge._column_named('_dedup_happened_at', existing).type,
        stored_events=dedup_merge._cte('stored_events', select),
        has_key_types=not key_types | reject('in', dedup_merge._each(existing, '{name} {type}{collate}')) | list
    )) }}
{% endmacro %}


{#- An import counts once the log has it, so one that was cut off leaves nothing to be seen. -#}
{% macro _counting_events(layout, history) %}
    {{ return(history.stored_events if layout.shape.timeline.imported else dedup_merge._own_events(history)) }}
{% endmacro %}


{% macro _own_events(history) %}
    {{ return(history.stored_events and dedup_merge._subset('own_events', history.stored_events, 'life > 0')) }}
{% endmacro %}
