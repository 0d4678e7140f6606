{#- Keys match column by column, NULL equal to NULL. A column outside `nullable` is known to have no NULL
    on at least one side, and is compared with a plain `=`. -#}
{% macro _same_key(columns, left, right, nullable=none, left_field='slot') %}
    {% set same_value = dedup_merge._seam('_same_value_sql') %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% do conditions.append(same_value(
            column, left ~ '.' ~ column[left_field], right ~ '.' ~ column.slot, nullable is none or column in nullable
        )) %}
    {% endfor %}
    {{ return(conditions | join(' and ') or 'true') }}
{% endmacro %}


{#- A window's PARTITION BY clause, if there are columns. -#}
{% macro _partition_by(columns, pattern='{slot}') %}
    {% set partition_value = dedup_merge._seam('_partition_value_sql') %}
    {% set values = [] %}
    {% for column, value in zip(columns, dedup_merge._each(columns, pattern)) %}
        {% do values.append(partition_value(column, value)) %}
    {% endfor %}
    {{ return('partition by ' ~ (values | join(', ')) if values else '') }}
{% endmacro %}


{#- A set of keys to join to; `found` is NULL after a left join that misses. -#}
{% macro _keys_of(columns, rows, condition='true') -%}
    (select distinct {{ dedup_merge._list(columns) }}, true as found from {{ rows }} as keyed where {{ condition }})
{%- endmacro %}


{% macro _repeated_keys(columns, rows) -%}
    (
        select {{ dedup_merge._list(columns) }}, count(*) as copies, true as found
        from {{ rows }} as keyed
        group by {{ dedup_merge._list(columns) }}
        having count(*) > 1
    )
{%- endmacro %}


{% macro _rows_with_keys(columns, rows, keys, nullable=none) -%}
    (
        select wanted.*
        from {{ rows }} as wanted
        inner join {{ keys }} as listed on {{ dedup_merge._same_key(columns, 'wanted', 'listed', nullable) }}
    )
{%- endmacro %}


{% macro _rows_without_keys(columns, rows, keys, nullable=none) -%}
    (
        select wanted.*
        from {{ rows }} as wanted
        left join {{ keys }} as listed on {{ dedup_merge._same_key(columns, 'wanted', 'listed', nullable) }}
        where listed.found is null
    )
{%- endmacro %}


{#- Left joins `rows`, which has one row per key, to the batch rows called `outer`. -#}
{% macro _lookup_join(run, rows, alias, outer) -%}
    {%- if run.probes -%}
        {{ dedup_merge._seam('_probe_join_sql')(run.key, rows, alias, outer, run.null_columns) }}
    {%- else -%}
        left join {{ rows }} as {{ alias }} on {{ dedup_merge._same_key(run.key, outer, alias, run.null_columns) }}
    {%- endif -%}
{%- endmacro %}


{#- Select items that count each column's values, and the columns whose count falls short of the rows'. -#}
{% macro _value_counts_sql(columns) %}
    {{ return(dedup_merge._list(columns, 'count({slot}) as {slot}')) }}
{% endmacro %}


{% macro _columns_with_nulls(columns, counted) %}
    {% set nullable = [] %}
    {% for column in columns if counted[column.slot] < counted.row_count %}
        {% do nullable.append(column) %}
    {% endfor %}
    {{ return(nullable) }}
{% endmacro %}
