{#- A placeholder of dedup_unsent_values is read as NULL, beside a flag that tells it from a real NULL. -#}

{% macro _was_sent_sql(column, alias) %}
    {{ return('not ' ~ alias ~ '.' ~ column.unsent_flag if column.unsent_flag else alias ~ '.' ~ column.slot ~ ' is distinct from null') }}
{% endmacro %}


{#- The flags as columns, to carry them beside the values. -#}
{% macro _unsent_flags(run) %}
    {% set flags = [] %}
    {% for column in run.unsent %}
        {% do flags.append({'slot': column.unsent_flag, 'quoted': 'dedup_' ~ column.unsent_flag}) %}
    {% endfor %}
    {{ return(flags) }}
{% endmacro %}


{#- Never NULL. `typed` is the column whose type `value` has. -#}
{% macro _is_placeholder_sql(column, typed, value) %}
    {% set comparable = dedup_merge._seam('_comparable_sql') %}
    {% if 'text' in [column.family, column.source.family] %}
        {% set text = comparable({'family': 'text', 'type': 'varchar'}, dedup_merge._seam('_text_sql')(typed, value)) %}
        {{ return('(' ~ text ~ ' is not distinct from ' ~ dedup_merge._literal(column.placeholder) ~ ')') }}
    {% endif %}
    {% set placeholder = dedup_merge._typed_literal(column.placeholder, typed.type) %}
    {{ return('(' ~ comparable(typed, value) ~ ' is not distinct from ' ~ comparable(typed, placeholder) ~ ')') }}
{% endmacro %}


{#- A column's value in the staged batch, still in the batch's type. -#}
{% macro _sent_value_sql(column) %}
    {% set value = 'staged.' ~ column.source.quoted %}
    {% if not column.unsent_flag %}
        {{ return(value) }}
    {% endif %}
    {{ return('(case when not ' ~ dedup_merge._is_placeholder_sql(column, column.source, value) ~ ' then ' ~ value ~ ' end)') }}
{% endmacro %}
