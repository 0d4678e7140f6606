{#- The rows of each key with their `place`; place 1 wins, and says whether it `is_tied`: both counts are of peers,
    the rows level with it and those of them that also have its values.
    `precedence` orders by version and marker. The values settle the rest, so input order never matters.
    Exact copies share one `value_place`. -#}
{% macro _ranked_sql(key, precedence, compared, others, rows, filled=[], finds_copies=false) %}
    {% set value_order, order_by = dedup_merge._seam('_value_order_sql'), dedup_merge._order_by %}
    {% set by_key = dedup_merge._partition_by(key, 'candidate.{slot}') %}
    {% set by_compared = precedence + value_order(compared, 'candidate') %}
    {% set by_all = by_compared + value_order(others, 'candidate') %}
        select
            candidate.*,
            {% for column in filled %}
            {% set can_give = 'candidate.can_fill and ' ~ dedup_merge._was_sent_sql(column, 'candidate') %}
            first_value(case when {{ can_give }} then candidate.{{ column.slot }} end) over (
                {{ by_key }}
                {{ order_by(['(' ~ can_give ~ ') desc'] + by_all) }}
            ) as filled_{{ column.slot }},
            {% if column.unsent_flag %}
            not bool_or({{ can_give }}) over ({{ by_key }}) as filled_{{ column.unsent_flag }},
            {% endif %}
            {% endfor %}
            {% if finds_copies %}
            rank() over (
                {{ by_key }}
                {{ order_by(by_all) }}
            ) as value_place,
            {% endif %}
            count(*) over (
                {{ by_key }}
                {{ order_by(precedence) }}
            ) > count(*) over (
                {{ by_key }}
                {{ order_by(by_compared) }}
            ) as is_tied,
            row_number() over (
                {{ by_key }}
                {{ order_by(by_all) }}
            ) as place
        from {{ rows }} as candidate
{% endmacro %}


{#- What settles a tie after the compared columns. Keys that match may still be spelled differently. -#}
{% macro _uncompared(columns, key, compared) %}
    {% set exact_keys = key | rejectattr('collation') | rejectattr('family', 'in', ['other', 'nested']) | list %}
    {{ return(dedup_merge._without(columns, exact_keys + compared)) }}
{% endmacro %}


{#- Ranks rows that have these of the layout's columns. -#}
{% macro _ranked_by_layout_sql(layout, columns, precedence, rows, finds_copies=false) %}
    {% set compared = dedup_merge._without(layout.compared, layout.recency) %}
    {% set others = dedup_merge._uncompared(columns, layout.key, layout.recency + compared) %}
    {{ return(dedup_merge._ranked_sql(layout.key, precedence, compared, others, rows, layout.filled, finds_copies)) }}
{% endmacro %}


{#- Select items that read ranked rows with their values filled. -#}
{% macro _filled_slots(layout, columns) %}
    {% set items = [] %}
    {% for column in columns %}
        {% do items.append(('filled_' ~ column.slot ~ ' as ' if column in layout.filled else '') ~ column.slot) %}
    {% endfor %}
    {{ return(items | join(', ')) }}
{% endmacro %}
