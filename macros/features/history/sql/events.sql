{#- A history is a list of events that is only ever added to. Beside the model's columns, an event has:
    kind          `version`, or what removed the key: `marker`, `absence` or `expiry`
    life          a number that orders a key's lives; without recency, each event has one to itself
    happened_at   its own time
    returned_at   for the first version of a life, the time of the extract or run that brought it
    run_number    the run whose undo takes it back -#}


{% macro _event_fields() %}
    {{ return(['kind', 'life', 'happened_at', 'returned_at', 'run_number']) }}
{% endmacro %}


{#- The select items of an event. `values` are those of the history's columns, and `fields` has SQL for the rest. -#}
{% macro _event_items(run, history, values, fields) %}
    {% set types = {'kind': run.dialect.varchar, 'life': run.dialect.bigint, 'run_number': run.dialect.bigint} %}
    {% set defaults = {'returned_at': dedup_merge._cast('null', history.time_type), 'run_number': run.past.number} %}
    {% set items = [] %}
    {% for name in dedup_merge._event_fields() %}
        {% set value = fields.get(name) or defaults[name] %}
        {% do items.append((dedup_merge._cast(value, types[name]) if name in types else value) ~ ' as ' ~ name) %}
    {% endfor %}
    {{ return(dedup_merge._lines(values + items)) }}
{% endmacro %}


{#- Relations of events as one, or none if there is none. -#}
{% macro _all_events(history, relations) %}
    {% set names = dedup_merge._each(history.columns, '{slot}') + dedup_merge._event_fields() %}
    {% set parts = relations | select | list %}
    {% set select %}
        {% for rows in parts %}
        {{ 'union all' if not loop.first }}
        select {{ names | join(', ') }}
        from {{ rows }}
        {% endfor %}
    {% endset %}
    {{ return(dedup_merge._cte('all_events', select) if parts[1:] else parts[0] if parts else none) }}
{% endmacro %}


{#- Absence and expiry have no version to be ordered by. They close a life, after all of its versions. -#}
{% macro _closes_life_sql(alias) %}
    {{ return(alias ~ ".kind in ('absence', 'expiry')") }}
{% endmacro %}


{#- ORDER BY items for a key's events. Those that are level in all of them are one version and its corrections. -#}
{% macro _event_order(layout, alias, newest_first=false) %}
    {% set direction = ' desc nulls last' if newest_first else ' asc nulls first' %}
    {% set within_life = ['(' ~ dedup_merge._closes_life_sql(alias) ~ ')'] if layout.recency else [] %}
    {% set order = [] %}
    {% for value in [alias ~ '.life'] + within_life + dedup_merge._each(layout.recency, alias ~ '.{slot}') %}
        {% do order.append(value ~ direction) %}
    {% endfor %}
    {{ return(order) }}
{% endmacro %}


{#- ORDER BY items that put first the one of such events that counts. -#}
{% macro _correction_order(alias) %}
    {{ return(['(' ~ alias ~ ".kind = 'marker') desc", alias ~ '.run_number desc']) }}
{% endmacro %}


{#- The last event of each key, with the latest time of all its events. -#}
{% macro _last_events(layout, events) %}
    {% set by_key = dedup_merge._partition_by(layout.key, 'events.{slot}') %}
    {% set order = dedup_merge._event_order(layout, 'events', true) + dedup_merge._correction_order('events') %}
    {% set ageing %}
        select
            events.*,
            true as found,
            max(events.happened_at) over ({{ by_key }}) as latest_time,
            row_number() over (
                {{ by_key }}
                {{ dedup_merge._order_by(order) }}
            ) as age
        from {{ events }} as events
    {% endset %}
    {{ return(dedup_merge._subset('last_events', dedup_merge._cte('aged', ageing), 'age = 1')) }}
{% endmacro %}


{#- Whether the row called `alias` can follow the event called `last_event` in the same life. Never NULL. -#}
{% macro _extends_life_sql(run, layout, alias) %}
    {% set is_open = 'last_event.found is not null and not ' ~ dedup_merge._closes_life_sql('last_event') %}
    {% set is_newer = dedup_merge._is_newer_sql(run, layout, alias, 'last_event') %}
    {{ return('(' ~ is_open ~ ' and ' ~ is_newer ~ ')' if layout.recency else 'false') }}
{% endmacro %}


{#- A version's time: the first of these SQL values that is there and not NULL. -#}
{% macro _first_time_sql(history, values, fallback) %}
    {% set times = [] %}
    {% for value in values | select %}
        {% do times.append(dedup_merge._cast(value, history.time_type)) %}
    {% endfor %}
    {{ return('coalesce(' ~ (times + [fallback]) | join(', ') ~ ')' if times else fallback) }}
{% endmacro %}


{#- The same from the model's time column, where rows have it under this `prefix`, and else the run's time. -#}
{% macro _own_time_sql(run, layout, history, prefix) %}
    {% set value = layout.valid_from and prefix ~ layout.valid_from.slot %}
    {{ return(dedup_merge._first_time_sql(history, [value], dedup_merge._now_sql(run, history.time_type))) }}
{% endmacro %}


{#- Whether the row called `alias` differs from the one before it in a named `window`. The columns are looked back at
    as one value: with each of them twice, the widest table that PostgreSQL allows would be halved. -#}
{% macro _differs_from_previous_sql(columns, alias, window) %}
    {% set conditions = [] %}
    {% for value in dedup_merge._seam('_value_order_sql')(columns, alias) %}
        {% do conditions.append('(lag(' ~ value ~ ') over ' ~ window ~ ') is distinct from ' ~ value) %}
    {% endfor %}
    {{ return('(' ~ conditions | join('\n' ~ ' ' * 16 ~ 'or ') ~ ')' if conditions else 'false') }}
{% endmacro %}
