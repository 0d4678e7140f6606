{% macro duckdb___dialect() %}
    {{ return(dedup_merge._dialect_with(
        'duckdb',
        has_grants=false,
        timestamptz='TIMESTAMP WITH TIME ZONE',
        text='VARCHAR',
        double='DOUBLE',
        decimal_type='DECIMAL',
        plain_collation=' collate "C"'
    )) }}
{% endmacro %}


{% macro duckdb___check_profile(run) %}
    {% if adapter.disable_transactions() %}
        {% do dedup_merge._fail(run.name, 'the profile has disable_transactions, so a failed run could not be rolled back.',
            ['Remove it from the target that builds this model.']) %}
    {% endif %}
{% endmacro %}


{% macro duckdb___same_value_sql(column, left, right, nullable) %}
    {{ return(left ~ (' is not distinct from ' if nullable else ' = ') ~ right) }}
{% endmacro %}


{#- 'a' equals 'A' under a collation, one day equals 24 hours, and enums of two tables may not meet.
    A collation inside a nested value does not show in its type, so there the text is compared beside the value. -#}
{% macro duckdb___comparable_sql(column, value) %}
    {% if column.family == 'text' %}
        {{ return(value ~ ' collate "C"') }}
    {% elif 'VARCHAR' in column.type or 'JSON' in column.type %}
        {{ return('row(' ~ value ~ ', cast(' ~ value ~ ' as varchar) collate "C")') }}
    {% endif %}
    {{ return('cast(' ~ value ~ ' as varchar)' if 'INTERVAL' in column.type else value) }}
{% endmacro %}


{#- This function returns a parser's or binder's error instead of raising it. A sound plan that it cannot write down,
    such as one that reads a CSV file, is no objection. -#}
{% macro duckdb___rejection(statement, failure) %}
    {% set kind, error = dedup_merge._query(
        "select plan ->> 'error_type', plan ->> 'error_message' from (select json_serialize_plan(" ~ dedup_merge._literal(statement) ~ ') as plan) as planned'
    )[0] %}
    {{ return(none if kind | lower in ['not implemented', 'serialization'] else error) }}
{% endmacro %}


{% macro duckdb___first_of_each_key_sql(rows, key, order) -%}
    select * from {{ rows }} as candidate
    qualify row_number() over (partition by {{ key }} order by {{ (order + ['candidate']) | join(', ') }}) = 1
{%- endmacro %}
