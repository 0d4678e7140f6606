{#- Gives each row that a batch `brought` its life, and returns those that are news, as events with `is_written`.
    `met` are the events that the history has of their keys. -#}


{#- Without recency, or with no events so far, rows simply follow what is there. -#}
{% macro _events_in_turn_sql(run, layout, history, brought, match, met=none) %}
    {% set key = dedup_merge._list(layout.key) %}
    {% set counting = 'select ' ~ key ~ ', max(life) as life from ' ~ met ~ ' group by ' ~ key %}
        select
            {{ dedup_merge._event_items(run, history, dedup_merge._each(history.columns, 'brought.{slot}'), {
                'kind': 'brought.kind',
                'life': 'coalesce(last_lives.life, 0) + brought.step' if met else 'brought.step',
                'happened_at': 'brought.happened_at',
                'returned_at': 'case when brought.is_return then brought.seen_at end'
            }) }},
            brought.is_written
        from {{ brought }} as brought
        {{ dedup_merge._lookup_join(match, dedup_merge._cte('last_lives', counting), 'last_lives', 'brought') if met }}
{% endmacro %}


{#- A winner that changes the table belongs to the key's last life, or starts the next. Any other row stays with its
    version if that is known, and else joins the life that was running at its time. -#}
{% macro _events_by_version_sql(run, layout, history, brought, match, met) %}
    {% set latest_life = 'coalesce(max(lead_life) over (' ~ dedup_merge._partition_by(layout.key) ~ '), last_life)' %}
    {% set placing %}
        select
            situated.*,
            case
                when {{ dedup_merge._closes_life_sql('situated') }} then {{ latest_life }}
                when is_lead and (is_written or not is_closed) then lead_life
                when known_life is not null then known_life
                when life_at_its_time < {{ latest_life }} then life_at_its_time
                else {{ latest_life }}
            end as life
        from {{ dedup_merge._situated_rows(run, layout, history, brought, match, met) }} as situated
    {% endset %}
        select
            {{ dedup_merge._event_items(run, history, dedup_merge._each(history.columns, '{slot}'), {
                'kind': 'kind',
                'life': 'life',
                'happened_at': 'case when life = known_life then corrected_time else happened_at end',
                'returned_at': 'case when life = known_life then known_return'
                    ~ ' when is_return and life > last_life then seen_at end'
            }) }},
            is_written
        from {{ dedup_merge._cte('placed', placing) }} as placed
        where
            case
                when is_written then true
                when life = 0 then false
                when {{ dedup_merge._closes_life_sql('placed') }} then life > last_life or not is_closed
                when life = known_life then is_correction
                {#- Where a purge has dropped what a stale row is behind, it must not open an interval. #}
                else not (is_stale and life = last_life and would_be_last)
            end
{% endmacro %}


{#- Each row beside what the history says of its key and of its version.
    last_life          that of the key's last event, or 0; it `is_closed` if that is absence or expiry
    would_be_last      whether the row would come after that event
    lead_life          for a winner that is not stale, the life that is the key's last after this run
    life_at_its_time   the first life that had not ended by the row's time
    known_life         the last life that has the row's version
    is_correction      whether the row would replace that version
    corrected_time     the time that it would then have: the version's, unless the row corrects that too -#}
{% macro _situated_rows(run, layout, history, brought, match, met) %}
    {% set by_version = dedup_merge._new_match(dedup_merge._key_and_version(layout), match.nullable + layout.recency) %}
    {% set known = dedup_merge._known_versions(layout, by_version, met) %}
    {% set values, items = dedup_merge._corrected_values(layout, history), [] %}
    {% for column in history.columns %}
        {% do items.append(values[column.slot] ~ ' as ' ~ column.slot if column.slot in values
            else 'brought.' ~ column.slot) %}
    {% endfor %}
    {% set filled = layout.filled | select('in', layout.compared) | list %}
    {% set differences = [dedup_merge._differs_sql(filled, 'brought', 'known', values)] if filled else [] %}
    {% for value in dedup_merge._packed_values(layout, 'brought') %}
        {% do differences.append('known.values_' ~ loop.index ~ ' is distinct from ' ~ value) %}
    {% endfor %}
    {% set compared_time = [layout.valid_from] | select('in', layout.compared) %}
    {% set is_retimed = dedup_merge._differs_sql(compared_time, 'brought', 'known') %}
    {% set is_closed = 'coalesce(' ~ dedup_merge._closes_life_sql('last_event') ~ ', false)' %}
    {% set extends_life = dedup_merge._extends_life_sql(run, layout, 'brought') %}
    {% set select %}
        select
            {{ dedup_merge._lines(items) }},
            brought.kind, brought.happened_at, brought.seen_at,
            brought.is_written, brought.is_return, brought.is_lead, brought.is_stale,
            coalesce(last_event.life, 0) as last_life,
            {{ is_closed }} as is_closed,
            {{ extends_life }} as would_be_last,
            case
                when not brought.is_lead then null
                when last_event.found is null then 1
                when brought.is_written and {{ extends_life }} then last_event.life
                when brought.is_written and last_event.kind = 'version'
                    and not ({{ dedup_merge._is_newer_sql(run, layout, 'last_event', 'brought') }}) then last_event.life
                when brought.is_written then last_event.life + 1
                when {{ is_closed }} and known.life is null and brought.happened_at > last_event.latest_time
                    then last_event.life + 1
                else last_event.life
            end as lead_life,
            lives.life as life_at_its_time,
            known.life as known_life,
            known.returned_at as known_return,
            known.kind = 'version' and (
                {{ (["brought.kind = 'marker'"] + differences) | join('\n                or ') }}
            ) as is_correction,
            case
                when brought.kind = 'marker' or {{ is_retimed }} then brought.happened_at
                else known.happened_at
            end as corrected_time
        from {{ brought }} as brought
        {{ dedup_merge._lookup_join(match, dedup_merge._last_events(layout, met), 'last_event', 'brought') }}
        {{ dedup_merge._lookup_join(by_version, known, 'known', 'brought') }}
            and not {{ dedup_merge._closes_life_sql('brought') }}
        {{ dedup_merge._lookup_join(match, dedup_merge._life_spans(layout, met), 'lives', 'brought') }}
            and brought.happened_at <= lives.ends_at
            and coalesce(brought.happened_at > lives.begins_after, true)
    {% endset %}
    {{ return(dedup_merge._cte('situated', select)) }}
{% endmacro %}


{#- A row that is not written says nothing of the values that it did not send, so a known version keeps them. -#}
{% macro _corrected_values(layout, history) %}
    {% set values = {} %}
    {% for column in layout.filled + history.columns | rejectattr('source') | list %}
        {% set was_sent = column.source and dedup_merge._was_sent_sql(column, 'brought') %}
        {% set is_given = ['brought.is_written', was_sent] | select | join(' or ') %}
        {% set pattern = 'case when {1} then brought.{0} else known.{0} end' %}
        {% do values.update({column.slot: pattern.format(column.slot, is_given)}) %}
    {% endfor %}
    {{ return(values) }}
{% endmacro %}


{#- The compared columns that are always sent, packed into as few values as the engine can: a join with both sides of
    each would halve the widest table that PostgreSQL allows. -#}
{% macro _packed_values(layout, alias) %}
    {{ return(dedup_merge._seam('_value_order_sql')(dedup_merge._without(layout.compared, layout.filled), alias)) }}
{% endmacro %}


{#- The event that counts for each version, in the last life that has it. -#}
{% macro _known_versions(layout, match, met) %}
    {% set ageing %}
        select
            events.*,
            {% for value in dedup_merge._packed_values(layout, 'events') %}
            {{ value }} as values_{{ loop.index }},
            {% endfor %}
            row_number() over (
                {{ dedup_merge._partition_by(match.columns, 'events.{slot}') }}
                {{ dedup_merge._order_by(['events.life desc'] + dedup_merge._correction_order('events')) }}
            ) as age
        from {{ met }} as events
        where not {{ dedup_merge._closes_life_sql('events') }}
    {% endset %}
    {{ return(dedup_merge._subset('known_versions', dedup_merge._cte('aged_versions', ageing), 'age = 1')) }}
{% endmacro %}


{#- Each life has the time from the last event of the lives before it to its own. -#}
{% macro _life_spans(layout, met) %}
    {% set window = dedup_merge._partition_by(layout.key) ~ ' order by life rows between unbounded preceding and ' %}
    {% set select %}
        select
            {{ dedup_merge._list(layout.key) }},
            life,
            max(max(happened_at)) over ({{ window }}1 preceding) as begins_after,
            max(max(happened_at)) over ({{ window }}current row) as ends_at
        from {{ met }}
        group by {{ dedup_merge._list(layout.key) }}, life
    {% endset %}
    {{ return(dedup_merge._cte('life_spans', select)) }}
{% endmacro %}
