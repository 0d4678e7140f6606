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


{#- Those, and the keys whose open interval is not their live row among the table's `rows`. -#}
{% macro _unsound_keys(layout, intervals, rows) %}
    {% set match = dedup_merge._new_match(layout.key) %}
    {% set live = dedup_merge._subset('live', rows, dedup_merge._is_live_sql(layout)) %}
    {% set open = dedup_merge._subset('open_intervals', intervals, 'valid_to is null') %}
    {% set select %}
        select fault, {{ dedup_merge._list(layout.key) }}, valid_from, valid_to
        from {{ dedup_merge._faulty_intervals(layout, intervals) }}
        union all
        select
            case
                when stored.found is null then 'it is open, but the key is not live'
                when intervals.valid_from is null then 'the live row has no open interval'
                else 'it is open, but differs from the live row'
            end,
            {{ dedup_merge._list(layout.key, 'coalesce(stored.{slot}, intervals.{slot})') }},
            intervals.valid_from,
            intervals.valid_to
        from {{ open }} as intervals
        full join {{ live }} as stored
            on {{ dedup_merge._same_key_sql(match, 'intervals', 'stored') }}
        where stored.found is null
            or intervals.valid_from is null
            or {{ dedup_merge._differs_sql(dedup_merge._model_columns(layout), 'intervals', 'stored') }}
    {% endset %}
    {{ return(dedup_merge._cte('unsound', select)) }}
{% endmacro %}
