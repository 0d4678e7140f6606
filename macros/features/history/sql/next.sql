{#- The drafts that plainly come next: a first version, and what follows a version and is newer or only removes it.
    Such a one is news and keeps its own time whatever the values are, so only the key's last event is read. -#}

{#- The `drafts` and the `late` ones, with whether each `is_late`. Those that come next have their `next_ordinal`. -#}
{% macro _with_next_ordinals_sql(run, layout, history, events, lookup, drafts, late) %}
    {% set is_newer = layout.recency and not layout.has_new_options
        and dedup_merge._is_newer_sql(run, layout, 'events', 'previous') %}
    {% set only_removes = "events.kind <> 'version' and " ~ dedup_merge._own_time_sql() ~ ' is null' %}
    {% set last_first = ['probed.ordinal desc', 'probed.run_number desc'] %}
    {% set lasts = events and dedup_merge._rows_matching('lasts', lookup, events, drafts, none, last_first) %}
    {% set no_ordinal = dedup_merge._cast('null', run.dialect.bigint) %}
    {% set joining %}
        select
            events.*,
            false as is_late,
            {% if events %}
            case
                when previous.kind is null and events.kind = 'version'
                    or previous.kind = 'version' and ({{ [only_removes, is_newer] | select | join(' or ') }})
                    then {{ dedup_merge._spaced_sql(1, 'previous.ordinal') }}
            end as spare_ordinal
            {% else %}
            {{ no_ordinal }} as spare_ordinal
            {% endif %}
        from {{ drafts }} as events
        {% if events %}
        {{ dedup_merge._lookup_join(
            dedup_merge._new_match(lookup.columns, lookup.nullable), lasts, 'previous', 'events'
        ) }}
        {% endif %}
        {% if late %}
        union all
        select events.*, true, {{ no_ordinal }}
        from {{ late }} as events
        {% endif %}
    {% endset %}
    {% set has_late = dbt.bool_or('is_late') ~ ' over (' ~ dedup_merge._partition_by(layout.key) ~ ')' %}
        select *, case when not {{ has_late if late else 'is_late' }} then spare_ordinal end as next_ordinal
        from {{ dedup_merge._cte('brought', joining) }}
{% endmacro %}


{#- The rows to add for those. Where `stored` events may join them, they take their types, which can be wider. -#}
{% macro _next_events_sql(history, brought, stored) %}
    {% set replaced = {'ordinal': 'next_ordinal', 'is_supplied': "is_supplied or kind = 'absence'"} %}
        select
            {{ dedup_merge._event_slots(history, ['is_written'], replaced=replaced) }}
        from {{ brought }} as events
        where next_ordinal is not null
        {% if stored %}
        union all
        select {{ dedup_merge._event_slots(history) }}, false
        from {{ dedup_merge._subset('typed', stored, 'false') }}
        {% endif %}
{% endmacro %}


{#- The rows to add for a history's first `drafts`, one for each key. -#}
{% macro _first_events_sql(run, history, drafts) %}
    {% set ordinal = dedup_merge._cast(dedup_merge._spaced_sql(1), run.dialect.bigint) %}
        select
            {{ dedup_merge._event_slots(history, ['is_written'], replaced={'ordinal': ordinal}) }}
        from {{ drafts }} as events
        where not {{ dedup_merge._closes_life_sql() }}
{% endmacro %}
