{#- The drafts that bring a history in line with the table's `rows`, for what no batch has told it.
    They are seen at the date of the `extracts`, or else by the run. -#}

{#- What a history starts from: every stored row, tombstones too, and the remembered `deletes`. -#}
{% macro _first_drafts_sql(run, layout, history, rows, extracts, deletes) %}
    {% set stored_values = dedup_merge._values_or_nulls(history.columns, 'stored', layout.columns) %}
    {% set seen = dedup_merge._first_time_sql(history, [dedup_merge._deleted_at_sql(layout)], 'stored.seen_at') %}
    {% set own = dedup_merge._stored_time_sql(layout) %}
    {% set drafting %}
        select
            {{ dedup_merge._draft_items(run, history, stored_values, "'version'", own, seen) }},
            {{ dedup_merge._is_live_sql(layout, 'stored') or 'true' }} as is_seen
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, rows, extracts) }} as stored
    {% endset %}
        {{ dedup_merge._unseen_if_tombstoned_sql(history, drafting) }}
        {% if deletes %}
        {% set values = dedup_merge._values_or_nulls(history.columns, 'deletes', layout.key + layout.recency) %}
        {% set own = layout.valid_from in layout.recency and 'deletes.' ~ layout.valid_from.slot %}
        {% set seen = dedup_merge._cast('deletes.run_at', history.time_type) %}
        union all
        select
            {{ dedup_merge._draft_items(run, history, values, "'marker'", own, seen) }}
        from {{ deletes }} as deletes
        {% endif %}
{% endmacro %}


{#- A tombstone does not say in which extract its row was seen or missed, so an old one may correct what it tells. -#}
{% macro _unseen_if_tombstoned_sql(history, drafting) %}
        select
            {{ dedup_merge._event_slots(
                history, ['is_written'], replaced={'seen_at': 'case when is_seen then seen_at end'}
            ) }}
        from {{ dedup_merge._cte('drafted', drafting) }}
{% endmacro %}


{% macro _stored_time_sql(layout) %}
    {{ return(layout.valid_from in layout.columns and 'stored.' ~ layout.valid_from.slot) }}
{% endmacro %}


{% macro _deleted_at_sql(layout) %}
    {{ return(layout.deleted_at and 'stored.' ~ layout.deleted_at.slot) }}
{% endmacro %}


{#- A version for each live row that is not its key's last event, and a removal for each open key that is not live.
    The rows as a run leaves them are `is_final`. Only those lack the columns that it drops, and only those repeat an
    event that was dated by its run, if an extract with an earlier date has since shown the same.
    A removal is seen at the date of the `judges`, which are extracts too. -#}
{% macro _catch_up_drafts_sql(run, layout, history, events, rows, extracts, judges, is_final) %}
    {% set columns = dedup_merge._without(history.columns, [] if is_final else layout.dropped) %}
    {% set match, last_events = dedup_merge._new_match(layout.key), dedup_merge._last_events(layout, history, events) %}
    {% set live = dedup_merge._subset('live', rows, dedup_merge._is_live_sql(layout)) %}
    {% set deleted_at, own = dedup_merge._deleted_at_sql(layout), dedup_merge._stored_time_sql(layout) %}
    {% set stored_keys = dedup_merge._keys_of('stored_keys', layout.key + [layout.deleted_at] | select | list, rows) %}
    {% set values = dedup_merge._values_or_nulls(history.columns, 'stored', layout.columns) %}
    {% set last_values = dedup_merge._each(history.columns, 'last_event.{slot}') %}
    {% set cause = "case when stored.found then '" ~ dedup_merge._likeliest_cause(run) ~ "' else 'absence' end" %}
    {% set missed = dedup_merge._first_time_sql(history, [deleted_at], 'last_event.seen_at') %}
    {% set removing %}
        select
            {{ dedup_merge._draft_items(run, history, last_values, cause, none, missed) }},
            stored.found is null as is_seen
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, last_events, judges) }} as last_event
        {{ dedup_merge._lookup_join(match, stored_keys, 'stored', 'last_event') }}
        where last_event.kind = 'version'
            and (stored.found is null{{ ' or %s is not null' % deleted_at if deleted_at }})
    {% endset %}
        select
            {{ dedup_merge._draft_items(run, history, values, "'version'", own, 'stored.seen_at', is_written='true') }}
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, live, extracts) }} as stored
        {{ dedup_merge._lookup_join(match, last_events, 'last_event', 'stored') }}
        where last_event.kind is distinct from 'version'
            {{ 'or last_event.supplied_at > stored.seen_at' if is_final }}
            or {{ dedup_merge._differs_from_table_sql(layout, columns, 'last_event') }}
        union all
        {{ dedup_merge._unseen_if_tombstoned_sql(history, removing) }}
{% endmacro %}


{% macro _last_events(layout, history, events) %}
    {% set ageing %}
        select
            {{ dedup_merge._list(history.columns) }},
            kind,
            case when is_supplied then seen_at end as supplied_at,
            lead(events.ordinal) over ({{ dedup_merge._by_key(layout, 'events.ordinal') }}) is null as is_last
        from {{ dedup_merge._current_events(layout, history, events) }} as events
    {% endset %}
    {{ return(dedup_merge._subset('last_events', dedup_merge._cte('aged', ageing), 'is_last')) }}
{% endmacro %}


{#- A tombstone does not say what made it. With recency, a marker would have been remembered. -#}
{% macro _likeliest_cause(run) %}
    {% set settings = run.settings %}
    {% if settings.on_absence == 'tombstone' %}
        {{ return('absence') }}
    {% endif %}
    {{ return('expiry' if settings.expire_when and (settings.recency or not settings.delete_when) else 'marker') }}
{% endmacro %}
