{#- The few values that a message shows. They leave the database as short text; a long one ends
    in its hash, so that a difference past the cut is still seen. -#}


{% macro _shown_sql(columns, alias) %}
    {% set as_text, md5 = dedup_merge._seam('_text_sql'), dedup_merge._seam('_md5_sql') %}
    {% set shortened = 'case when length({0}) > 60 then substr({0}, 1, 60) || {1} else {0} end' %}
    {% set shown = [] %}
    {% for column in columns %}
        {% set text = as_text(column, alias ~ '.' ~ column.slot) %}
        {% do shown.append(dedup_merge._fill(shortened, text, md5(text))) %}
    {% endfor %}
    {{ return(shown) }}
{% endmacro %}


{#- To the second. -#}
{% macro _shown_time_sql(run, value) %}
    {{ return('substr(' ~ dedup_merge._cast(value, run.dialect.varchar) ~ ', 1, 19)') }}
{% endmacro %}


{#- Rows of the expressions' values. `source` is all between FROM and ORDER BY. -#}
{% macro _sample(run, expressions, source, order, limit) %}
    {% set select %}
        select
            {% for expression in expressions %}
            {{ expression }} as shown_{{ loop.index }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ source }}
        {{ dedup_merge._order_by(order) }}
        limit {{ limit }}
    {% endset %}
    {{ return(dedup_merge._query(run, 'examples', select)) }}
{% endmacro %}


{% macro _show_value(text) %}
    {% if text is none or text == '' %}
        {{ return('NULL' if text is none else "''") }}
    {% endif %}
    {{ return(modules.re.sub('[\\x00-\\x1f]', ' ', text[:57] ~ '...' if text | length > 60 else text)) }}
{% endmacro %}


{#- In quotes, since a text may hold the commas that part it from the next. -#}
{% macro _show_text(text) %}
    {{ return("'" ~ (text and dedup_merge._show_value(text)) ~ "'") }}
{% endmacro %}


{% macro _show_key(columns, values) %}
    {% set parts = [] %}
    {% for column, value in zip(columns, values) %}
        {% do parts.append(column.name ~ '=' ~ dedup_merge._show_value(value)) %}
    {% endfor %}
    {{ return('(' ~ (parts | join(', ')) ~ ')') }}
{% endmacro %}


{% macro _example_keys(run, columns, rows, condition=none, opening='For example') %}
    {% set source = rows ~ ' as example ' ~ dedup_merge._where(condition) %}
    {% set order = dedup_merge._seam('_value_order_sql')(columns, 'example') %}
    {% set keys = [] %}
    {% for row in dedup_merge._sample(run, dedup_merge._shown_sql(columns, 'example'), source, order, 5) %}
        {% do keys.append(dedup_merge._show_key(columns, row)) %}
    {% endfor %}
    {{ return(opening ~ ': ' ~ (keys | join(', '))) }}
{% endmacro %}


{#- One line per column that differs: name, old value, new value. -#}
{% macro _show_differences(columns, before, after) %}
    {% set rows = [] %}
    {% for column, old, new in zip(columns, before, after) if old != new %}
        {% do rows.append(['   ', column.name, dedup_merge._show_value(old), '->', dedup_merge._show_value(new)]) %}
    {% endfor %}
    {{ return(dedup_merge._aligned(rows) if rows else []) }}
{% endmacro %}
