{#- The events that bring a history in line with the table's `rows`, for what no batch has told it.
    They take their time from the row, else from the `extracts`, else from the run. -#}


{#- What a history starts from: every stored row, tombstones too, and the remembered `deletes`. -#}
{% macro _first_events_sql(run, layout, history, rows, extracts, deletes) %}
    {% set times = [dedup_merge._stored_time_sql(layout), layout.deleted_at and 'stored.' ~ layout.deleted_at.slot] %}
    {% set stored_values = dedup_merge._values_or_nulls(history.columns, 'stored', layout.columns) %}
        select
            {{ dedup_merge._event_items(run, history, stored_values, {
                'kind': "'version'",
                'life': '1',
                'happened_at': dedup_merge._first_time_sql(history, times, 'stored.seen_at'),
                'run_number': '0'
            }) }}
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, rows, extracts) }} as stored
        {% if deletes %}
        {% set values = dedup_merge._values_or_nulls(history.columns, 'deletes', layout.key + layout.recency) %}
        {% set time = layout.valid_from in layout.recency and 'deletes.' ~ layout.valid_from.slot %}
        union all
        select
            {{ dedup_merge._event_items(run, history, values, {
                'kind': "'marker'",
                'life': '1',
                'happened_at': dedup_merge._first_time_sql(
                    history, [time], dedup_merge._cast('deletes.run_at', history.time_type)
                ),
                'run_number': '0'
            }) }}
        from {{ deletes }} as deletes
        {% endif %}
{% endmacro %}


{% macro _stored_time_sql(layout) %}
    {{ return(layout.valid_from in layout.columns and 'stored.' ~ layout.valid_from.slot) }}
{% endmacro %}


{#- A version for each live row that is not its key's last event, and a removal for each open key that is not live. -#}
{% macro _catch_up_events_sql(run, layout, history, events, rows, extracts, run_number) %}
    {% set match, last_events = dedup_merge._new_match(layout.key), dedup_merge._last_events(layout, events) %}
    {% set live = dedup_merge._subset('live', rows, dedup_merge._is_live_sql(layout)) %}
    {% set differs = dedup_merge._differs_sql(dedup_merge._model_columns(layout), 'stored', 'last_event') %}
    {% set extends_life = dedup_merge._extends_life_sql(run, layout, 'stored') %}
    {% set deleted_at = layout.deleted_at and 'stored.' ~ layout.deleted_at.slot %}
    {% set stored_keys = dedup_merge._keys_of('stored_keys', layout.key + [layout.deleted_at] | select | list, rows) %}
    {% set stored_values = dedup_merge._values_or_nulls(history.columns, 'stored', layout.columns) %}
        select
            {{ dedup_merge._event_items(run, history, stored_values, {
                'kind': "'version'",
                'life': 'case when ' ~ extends_life ~ ' then last_event.life else coalesce(last_event.life, 0) + 1 end',
                'happened_at': dedup_merge._first_time_sql(
                    history, [dedup_merge._stored_time_sql(layout)], 'stored.seen_at'
                ),
                'returned_at': 'case when not ' ~ extends_life ~ ' then stored.seen_at end',
                'run_number': run_number
            }) }}
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, live, extracts) }} as stored
        {{ dedup_merge._lookup_join(match, last_events, 'last_event', 'stored') }}
        where last_event.kind is distinct from 'version' or {{ differs }}
        union all
        select
            {{ dedup_merge._event_items(run, history, dedup_merge._each(history.columns, 'last_event.{slot}'), {
                'kind': "case when stored.found then '" ~ dedup_merge._likeliest_cause(run) ~ "' else 'absence' end",
                'life': 'last_event.life + 1',
                'happened_at': dedup_merge._first_time_sql(history, [deleted_at], 'last_event.seen_at'),
                'run_number': run_number
            }) }}
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, last_events, extracts) }} as last_event
        {{ dedup_merge._lookup_join(match, stored_keys, 'stored', 'last_event') }}
        where last_event.kind = 'version'
            and (stored.found is null{{ ' or %s is not null' % deleted_at if deleted_at }})
{% endmacro %}


{#- A tombstone does not say what made it. With recency, a marker would have been remembered. -#}
{% macro _likeliest_cause(run) %}
    {% set settings = run.settings %}
    {% if settings.on_absence == 'tombstone' %}
        {{ return('absence') }}
    {% endif %}
    {{ return('expiry' if settings.expire_when and (settings.recency or not settings.delete_when) else 'marker') }}
{% endmacro %}
