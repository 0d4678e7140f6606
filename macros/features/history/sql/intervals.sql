{#- Reads events as intervals. Every window is by key, so that a filter on the key reaches the table and its index.
    The model's own events have lives above 0, and those of an imported snapshot below. -#}


{#- The history's columns, `valid_from`, `valid_to` and `ended_by`. `position_in_key` orders a key's intervals. -#}
{% macro _stored_intervals(layout, history) %}
    {% set events = dedup_merge._counting_events(layout, history) %}
    {% set window = dedup_merge._timeline_window(layout) %}
    {% set handover = dedup_merge._handover_sql(layout, history) %}
    {% set merging %}
        select
            events.*,
            max(case when events.is_start then events.starts_at end) over (
                {{ window }}
                rows unbounded preceding
            ) as valid_from,
            lead(events.starts_at) over ({{ window }}) as next_time,
            lead(events.kind) over ({{ window }}) as next_kind,
            lead(events.is_start) over ({{ window }}) as next_is_start
        from {{ dedup_merge._timeline(layout, history, events) }} as events
    {% endset %}
    {% set select %}
        select
            {{ dedup_merge._list(history.columns) }},
            valid_from,
            {% if handover %}
            case when next_kind is null and life < 0 then {{ handover }} else next_time end as valid_to,
            {% else %}
            next_time as valid_to,
            {% endif %}
            case
                {{ "when next_kind is null and life < 0 then 'absence'" if handover }}
                when next_kind = 'version' then 'change'
                else next_kind
            end as ended_by,
            position_in_key
        from {{ dedup_merge._cte('merged', merging) }}
        where kind = 'version' and coalesce(next_is_start, true)
    {% endset %}
    {{ return(dedup_merge._cte('intervals', select)) }}
{% endmacro %}


{% macro _timeline_window(layout) %}
    {% set order = dedup_merge._order_by(dedup_merge._event_order(layout, 'events')) %}
    {{ return(dedup_merge._partition_by(layout.key, 'events.{slot}') ~ ' ' ~ order) }}
{% endmacro %}


{#- The events that count, each with the time at which it `starts_at`, which is never before its predecessor's.
    One `is_start` unless it is a version that only repeats the one before it. -#}
{% macro _timeline(layout, history, events) %}
    {% set window = dedup_merge._timeline_window(layout) %}
    {% set compared = history.columns | rejectattr('name', 'in', layout.shape.timeline.uncompared) | list %}
    {% set dated = dedup_merge._dated_events(layout, history, events) %}
    {% set select %}
        select
            {{ dedup_merge._list(history.columns, 'events.{slot}') }},
            events.kind,
            events.life,
            events.happened_at,
            row_number() over timeline as position_in_key,
            max(events.claimed_time) over (
                {{ window }}
                rows unbounded preceding
            ) as starts_at,
            (
                events.kind <> 'version'
                or (lag(events.kind) over timeline) is distinct from 'version'
                or {{ dedup_merge._differs_from_previous_sql(compared, 'events', 'timeline') }}
            ) as is_start
        from {{ dedup_merge._after_handover(layout, history, dated) }} as events
        window timeline as ({{ window }})
    {% endset %}
    {{ return(dedup_merge._cte('timeline', select)) }}
{% endmacro %}


{#- A key that returns with a time from an earlier life is dated by the extract or run that brought it back. -#}
{% macro _dated_events(layout, history, events) %}
    {% set select %}
        select
            events.*,
            case
                when events.happened_at <= max(case when events.life > 0 then events.happened_at end) over (
                    {{ dedup_merge._partition_by(layout.key, 'events.{slot}') }}
                    order by events.life asc nulls first
                    range between unbounded preceding and 1 preceding
                ) then coalesce(events.returned_at, events.happened_at)
                else events.happened_at
            end as claimed_time
        from {{ dedup_merge._corrected_events(layout, events) if layout.recency else events }} as events
    {% endset %}
    {{ return(dedup_merge._cte('dated', select)) }}
{% endmacro %}


{% macro _corrected_events(layout, events) %}
    {% set by_version = dedup_merge._key_and_version(layout) %}
    {% set ranking %}
        select
            events.*,
            row_number() over (
                {{ dedup_merge._partition_by(by_version, 'events.{slot}') }},
                    events.life, {{ dedup_merge._closes_life_sql('events') }}
                {{ dedup_merge._order_by(dedup_merge._correction_order('events')) }}
            ) as place
        from {{ events }} as events
    {% endset %}
    {{ return(dedup_merge._subset('corrected', dedup_merge._cte('ranked_events', ranking), 'place = 1')) }}
{% endmacro %}


{#- The time up to which an imported snapshot answers, or none. -#}
{% macro _handover_sql(layout, history) %}
    {% set imported = layout.shape.timeline.imported %}
    {{ return(imported and dedup_merge._typed_literal(imported.until, history.time_type)) }}
{% endmacro %}


{#- Of the model's own events up to the handover only the last counts, and only from then on. -#}
{% macro _after_handover(layout, history, dated) %}
    {% set handover = dedup_merge._handover_sql(layout, history) %}
    {% if not handover %}
        {{ return(dated) }}
    {% endif %}
    {% set window = dedup_merge._timeline_window(layout) %}
    {% set looking_ahead %}
        select
            events.*,
            lead(events.life) over ({{ window }}) as next_life,
            max(events.claimed_time) over (
                {{ window }}
                rows between unbounded preceding and 1 following
            ) as next_time
        from {{ dated }} as events
    {% endset %}
    {% set select %}
        select
            {{ dedup_merge._list(history.columns) }},
            kind,
            life,
            case when life < 0 then happened_at else greatest(happened_at, {{ handover }}) end as happened_at,
            case when life < 0 then claimed_time else greatest(claimed_time, {{ handover }}) end as claimed_time
        from {{ dedup_merge._cte('followed', looking_ahead) }}
        where life < 0 or next_life is null or next_time > {{ handover }}
    {% endset %}
    {{ return(dedup_merge._cte('handed_over', select)) }}
{% endmacro %}


{#- The reverse: events that read as these intervals, whatever their versions. Each has a life to itself. -#}
{% macro _events_of_intervals_sql(run, layout, history, intervals, is_imported=false) %}
    {% set by_key = dedup_merge._partition_by(layout.key) %}
    {% set window = by_key ~ ' order by valid_from, valid_to nulls last, position_in_key' %}
    {% set numbering %}
        select
            intervals.*,
            row_number() over ({{ window }}){{ ' - count(*) over (' ~ by_key ~ ') - 1' if is_imported }} as turn,
            lead(valid_from) over ({{ window }}) as next_start
        from {{ intervals }} as intervals
    {% endset %}
    {% set numbered, values = dedup_merge._cte('numbered', numbering), dedup_merge._each(history.columns, '{slot}') %}
        select
            {{ dedup_merge._event_items(run, history, values, {
                'kind': "'version'", 'life': '2 * turn', 'happened_at': 'valid_from', 'run_number': '0'
            }) }}
        from {{ numbered }}
        union all
        select
            {{ dedup_merge._event_items(run, history, values, {
                'kind': "case when ended_by = 'change' then 'absence' else ended_by end",
                'life': '2 * turn + 1',
                'happened_at': 'valid_to',
                'run_number': '0'
            }) }}
        from {{ numbered }}
        where valid_to is not null and (ended_by <> 'change' or next_start is distinct from valid_to)
{% endmacro %}
