{#- What a run writes to the history. -#}


{#- Adds events to the table. One that closes a life needs no values beyond its key and its version. -#}
{% macro _keep_events(run, layout, history, events) %}
    {% set needed = dedup_merge._names(layout.key + layout.recency) %}
    {% set select %}
        select
            {% for column in history.columns %}
            {% if column.name in needed %}
            {{ column.slot }},
            {% else %}
            case when not {{ dedup_merge._closes_life_sql('events') }} then {{ column.slot }} end as {{ column.slot }},
            {% endif %}
            {% endfor %}
            {{ dedup_merge._event_fields() | join(', ') }}
        from {{ events }} as events
    {% endset %}
    {% set fields = dedup_merge._event_fields() %}
    {% set columns, kept = dedup_merge._without_domains(history.columns), dedup_merge._cte('kept', select) %}
    {% do dedup_merge._append_state(run, 'history', columns, kept, dict(zip(fields, fields))) %}
{% endmacro %}


{% macro _keep_catch_up_events(run, plan) %}
    {% if 'history' in run.past.lost %}
        {#- An undo needs a history that has the run's events. -#}
        {% do dedup_merge._end_undo(run, 'run_number < ' ~ run.past.number) %}
    {% endif %}
    {% set history, layout = plan.history, plan.layout %}
    {% set has_columns = history and history.stored_events and not layout.columns | selectattr('is_new') | list %}
    {% if history and (history.catch_up or not (has_columns or history.size)) %}
        {#- With no events it still gets its columns, for the models that read it. -#}
        {% set no_events = dedup_merge._subset('no_events', history.rows or history.stored_events, 'false') %}
        {% do dedup_merge._keep_events(run, layout, history, history.catch_up or no_events) %}
    {% endif %}
{% endmacro %}


{#- The values that the database has made up for the written rows, as for generated columns, are read back. -#}
{% macro _keep_written_events(run, plan, part) %}
    {% set history, layout = plan.history, plan.layout %}
    {% if not history or not history.size %}
        {{ return(none) }}
    {% endif %}
    {% set events = dedup_merge._in_part(run, part, history.rows) %}
    {% set made_up = dedup_merge._made_up_columns(layout) | select('in', history.columns) | list %}
    {% if part.written and made_up %}
        {% set select %}
        select
            {% for column in history.columns %}
            {% if column in made_up %}
            case when events.is_written then stored.{{ column.slot }} else events.{{ column.slot }} end
                as {{ column.slot }},
            {% else %}
            events.{{ column.slot }},
            {% endif %}
            {% endfor %}
            events.{{ dedup_merge._event_fields() | join(', events.') }}
        from {{ events }} as events
        {{ dedup_merge._lookup_join(part.match, part.written, 'stored', 'events') }}
        {% endset %}
        {% set events = dedup_merge._cte('read_back', select) %}
    {% endif %}
    {% do dedup_merge._keep_events(run, layout, history, events) %}
{% endmacro %}


{% macro _index_history(run, plan) %}
    {% if plan.history %}
        {% do dedup_merge._index_state(run, 'history', plan.layout.key) %}
    {% endif %}
{% endmacro %}
