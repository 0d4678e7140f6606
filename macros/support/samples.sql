{#- The few values that a message shows. They leave the database as short text; a long one ends
    in its hash, so that a difference past the cut is still seen. -#}

{% macro _shown_sql(columns, alias, field='slot') %}
    {% set shown = [] %}
    {% for column in columns %}
        {% set text = dedup_merge._seam('_text_sql')(column, alias ~ '.' ~ column[field]) %}
        {% do shown.append(
            'case when length(' ~ text ~ ') > 60 then substr(' ~ text ~ ', 1, 60) || ' ~ dedup_merge._seam('_md5_sql')(text) ~ ' else ' ~ text ~ ' end'
        ) %}
    {% endfor %}
    {{ return(shown) }}
{% endmacro %}


{#- Rows of the expressions' values, in the order of `order`. -#}
{% macro _sample(expressions, source, order, limit) %}
    {% set statement %}
        select {% for expression in expressions %}{{ expression }} as shown_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
        from {{ source }}
        {% if order %}order by {{ order }}{% endif %}
        limit {{ limit }}
    {% endset %}
    {{ return(dedup_merge._query(statement)) }}
{% endmacro %}


{% macro _show_value(text) %}
    {% if text is none or text == '' %}
        {{ return('NULL' if text is none else "''") }}
    {% endif %}
    {{ return(modules.re.sub('[\\x00-\\x1f]', ' ', text[:57] ~ '...' if text | length > 60 else text)) }}
{% endmacro %}


{% macro _show_key(columns, values) %}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.append(column.name ~ '=' ~ dedup_merge._show_value(values[loop.index0])) %}
    {% endfor %}
    {{ return('(' ~ (parts | join(', ')) ~ ')') }}
{% endmacro %}


{% macro _example_keys(columns, rows, condition='true') %}
    {% set keys = [] %}
    {% for row in dedup_merge._sample(
        dedup_merge._shown_sql(columns, 'example'),
        rows ~ ' as example where ' ~ condition,
        dedup_merge._seam('_value_order_sql')(columns, 'example') | join(', '),
        5
    ) %}
        {% do keys.append(dedup_merge._show_key(columns, row)) %}
    {% endfor %}
    {{ return('For example: ' ~ (keys | join(', '))) }}
{% endmacro %}


{#- One line per column that differs: name, old value, new value. -#}
{% macro _show_differences(columns, before, after) %}
    {% set rows = [] %}
    {% for column in columns %}
        {% if before[loop.index0] != after[loop.index0] %}
            {% do rows.append(['   ', column.name, dedup_merge._show_value(before[loop.index0]), '->', dedup_merge._show_value(after[loop.index0])]) %}
        {% endif %}
    {% endfor %}
    {{ return(dedup_merge._aligned(rows) if rows else []) }}
{% endmacro %}
