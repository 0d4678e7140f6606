{#- The history that the batch meets. Its open intervals must be the live rows,
    so where that is in doubt it gets events to `catch_up`. They describe the table before this run, and outlast its
    undo. -#}
{% macro _history_so_far(run, layout, stored) %}
    {% if run.is_fresh %}
        {{ return(dedup_merge._blank_history(run, layout)) }}
    {% elif 'history' not in run.session.state or not dedup_merge._key_keeps_history(run, layout) %}
        {% set history = dedup_merge._blank_history(run, layout) %}
        {% set has_deletes = dedup_merge._meets_remembered_deletes(run, layout) %}
        {% set deletes = dedup_merge._all_remembered_deletes(run, layout) if has_deletes else none %}
        {% set extracts = dedup_merge._last_applied_extracts(run, layout) %}
        {% set select = dedup_merge._first_events_sql(run, layout, history, stored.rows, extracts, deletes) %}
        {% set started_history = dict(history, catch_up=dedup_merge._scratch(run, 'catch_up', select)) %}
        {{ return(dedup_merge._caught_up(run, layout, stored, started_history)) }}
    {% endif %}
    {% set returning = dedup_merge._returning_columns(run, layout) %}
    {% set history = dedup_merge._open_history(run, layout) %}
    {% set history = dedup_merge._rewritten(run, layout, history) if 'history' in layout.outdated else history %}
    {% set is_in_doubt = returning or layout.changed_settings or stored.repair or run.settings.force
        or run.past.cut_off_number or not run.past.shape.timeline or stored.live != run.past.last.live_after %}
    {{ return(dedup_merge._caught_up(run, layout, stored, history) if is_in_doubt else history) }}
{% endmacro %}


{#- Times have a zone unless the model's own have none. They can always hold the run's time. -#}
{% macro _blank_history(run, layout) %}
    {% set has_zone = not layout.valid_from or dedup_merge._type_family(layout.valid_from.base) == 'timestamptz' %}
    {{ return(dedup_merge._new_history(
        columns=dedup_merge._model_columns(layout),
        time_type=run.dialect.timestamptz if has_zone else run.dialect.timestamp
    )) }}
{% endmacro %}


{#- The intervals under the former key and recency, as events that need neither for their order. -#}
{% macro _rewritten(run, layout, history) %}
    {% set shape = run.past.shape if run.past.shape.timeline else layout.shape %}
    {% set former = dict(layout, shape=shape, **dedup_merge._logged_roles(run, shape, history.columns)) %}
    {% set intervals = dedup_merge._stored_intervals(former, history) %}
    {% set select = dedup_merge._events_of_intervals_sql(run, layout, history, intervals) %}
    {{ return(dict(history, stored_events=none, catch_up=dedup_merge._scratch(run, 'catch_up', select))) }}
{% endmacro %}


{% macro _caught_up(run, layout, stored, history) %}
    {% set events = dedup_merge._all_events(history, [dedup_merge._own_events(history), history.catch_up]) %}
    {% set extracts, number = dedup_merge._last_applied_extracts(run, layout), (run.past.number - 1) | string %}
    {% set select = dedup_merge._catch_up_events_sql(run, layout, history, events, stored.rows, extracts, number) %}
    {% set catch_up = dedup_merge._scratch(run, 'catch_up', select) %}
    {% set count = dedup_merge._count(run, 'catch_up', catch_up) %}
    {% if count and history.stored_events %}
        {% set keys = dedup_merge._counted(count, 'key') %}
        {% do dedup_merge._say(run.name, 'the history follows the table in ' ~ keys ~ ' where the two differed.') %}
    {% endif %}
    {{ return(dict(history, catch_up=dedup_merge._all_events(history, [history.catch_up, count and catch_up]))) }}
{% endmacro %}
