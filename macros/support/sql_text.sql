{#- The only places where a name or a value becomes SQL. -#}

{% macro _quote(name) %}
    {{ return('"' ~ name.replace('"', '""') ~ '"') }}
{% endmacro %}


{#- For the places that take no expression. -#}
{% macro _plain_literal(value) %}
    {{ return("'" ~ (value | string).replace("'", "''") ~ "'") }}
{% endmacro %}


{#- Backslashes are spelled out: server settings and dbt-trino's statement splitter may read them as escapes. -#}
{% macro _literal(value) %}
    {% if value is none %}
        {{ return('null') }}
    {% endif %}
    {% set text = dedup_merge._plain_literal(value) %}
    {{ return('(' ~ text.replace('\\', "' || chr(92) || '") ~ ')' if '\\' in text else text) }}
{% endmacro %}


{% macro _typed_literal(value, type) %}
    {{ return('cast(' ~ dedup_merge._literal(value) ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{#- One text per column, from a pattern over the column's fields: '{slot} as {quoted}'. -#}
{% macro _each(columns, pattern) %}
    {% set texts = [] %}
    {% for column in columns %}
        {% do texts.append(pattern.format(**column)) %}
    {% endfor %}
    {{ return(texts) }}
{% endmacro %}


{% macro _list(columns, pattern='{slot}') %}
    {{ return(dedup_merge._each(columns, pattern) | join(', ')) }}
{% endmacro %}


{% macro _time_literal(moment, dialect) %}
    {{ return(dedup_merge._typed_literal(moment.strftime('%Y-%m-%d %H:%M:%S.%f+00:00'), dialect.timestamptz)) }}
{% endmacro %}
