{#- What can be wrong with intervals. -#}


{#- Those that have a `fault` in their times. -#}
{% macro _faulty_intervals(layout, intervals) %}
    {% set window = dedup_merge._partition_by(layout.key) ~ ' order by valid_from, valid_to nulls last' %}
    {% set judging %}
        select
            {{ dedup_merge._list(layout.key) }},
            valid_from,
            valid_to,
            case
                when valid_from is null then 'it has no start'
                when valid_to < valid_from then 'it ends before it starts'
                when lead(valid_from) over ({{ window }}) < valid_to
                    or lead(valid_from) over ({{ window }}) is not null and valid_to is null
                    then 'it overlaps the next interval'
            end as fault
        from {{ intervals }}
    {% endset %}
    {{ return(dedup_merge._subset('faulty', dedup_merge._cte('judged', judging), 'fault is not null')) }}
{% endmacro %}


{#- Those of a history, and the keys that it does not show as they are among the table's `rows`: in their open interval,
    or as of `now`. -#}
{% macro _unsound_keys(layout, history, rows, now) %}
    {% set intervals = dedup_merge._stored_intervals(layout, history) %}
    {% set live = dedup_merge._subset('live', rows, dedup_merge._is_live_sql(layout)) %}
    {% set open = dedup_merge._subset('open_intervals', intervals, 'valid_to is null') %}
    {% set current = 'select in_force.*, starts_at as valid_from, ends_at as valid_to from %s as in_force' %}
    {% set in_force = dedup_merge._cte('as_of_now', current % dedup_merge._versions_at(layout, history, now)) %}
    {% set listing %}
        select fault, {{ dedup_merge._list(layout.key) }}, valid_from, valid_to, 1 as turn
        from {{ dedup_merge._faulty_intervals(layout, intervals) }}
        union all
        {{ dedup_merge._unlike_the_table_sql(layout, history, open, live, 2, [
            'it is open, but the key is not live', 'the live row has no open interval',
            'it is open, but differs from the live row'
        ]) }}
        union all
        {{ dedup_merge._unlike_the_table_sql(layout, history, in_force, live, 3, [
            'as_of now has it, but the key is not live', 'as_of now lacks the live row',
            'as_of now differs from the live row'
        ]) }}
    {% endset %}
    {#- A key whose open interval is wrong is not named again for `as_of`. -#}
    {% set ranking %}
        select faults.*, min(turn) over ({{ dedup_merge._partition_by(layout.key) }}) as first_turn
        from {{ dedup_merge._cte('faults', listing) }} as faults
    {% endset %}
    {{ return(dedup_merge._subset('unsound', dedup_merge._cte('ranked', ranking), 'turn < 3 or first_turn = 3')) }}
{% endmacro %}


{#- `faults` are the words for a key that only the `shown` rows have, only the `live` ones, or both in another form.
    A column that the table no longer has must be NULL. -#}
{% macro _unlike_the_table_sql(layout, history, shown, live, turn, faults) %}
        select
            case
                when stored.found is null then '{{ faults[0] }}'
                when shown.valid_from is null then '{{ faults[1] }}'
                else '{{ faults[2] }}'
            end,
            {{ dedup_merge._list(layout.key, 'coalesce(stored.{slot}, shown.{slot})') }},
            shown.valid_from,
            shown.valid_to,
            {{ turn }}
        from {{ shown }} as shown
        full join {{ live }} as stored
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'shown', 'stored') }}
        where stored.found is null
            or shown.valid_from is null
            or {{ dedup_merge._differs_from_table_sql(layout, history.columns, 'shown') }}
{% endmacro %}


{#- Of the row called `stored`, from the event called `alias`. -#}
{% macro _differs_from_table_sql(layout, columns, alias) %}
    {% set dropped = {} %}
    {% for column in dedup_merge._without(columns, layout.columns) %}
        {% do dropped.update({column.slot: dedup_merge._cast('null', column.base)}) %}
    {% endfor %}
    {{ return(dedup_merge._differs_sql(columns, 'stored', alias, dropped)) }}
{% endmacro %}
