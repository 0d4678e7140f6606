{#- Select items for the lowest and the highest value of each key column that has an order, as text, by their names. -#}
{% macro _key_ends(run, layout) %}
    {% set ordered = ['integer', 'decimal', 'text', 'date', 'timestamp', 'timestamptz'] %}
    {% set ends = {} %}
    {% for column in layout.key | selectattr('family', 'in', ordered) %}
        {% for end in ['min', 'max'] %}
            {% set name = end ~ '_' ~ column.slot %}
            {% set text = dedup_merge._literal_text_sql(run, column.type, end ~ '(' ~ column.slot ~ ')') %}
            {% do ends.update({name: text ~ ' as ' ~ name}) %}
        {% endfor %}
    {% endfor %}
    {{ return(ends) }}
{% endmacro %}


{#- Returns the candidates with the bounds of their keys, and with only the stored rows within those.
    A column that holds NULL has none, since a stored NULL lies within no bounds. -#}
{% macro _with_bounds(run, layout, batch, candidates) %}
    {% set items = dedup_merge._key_ends(run, layout) %}
    {% set is_known = batch.ends and batch.ends.rows == candidates.rows %}
    {% set ends = batch.ends if is_known or not items else dedup_merge._count_values(
        run, 'bound the keys', layout.key, candidates.rows, items.values() | list, texts=items
    ) %}
    {% set bounds = [] %}
    {% for column in dedup_merge._without(layout.key, candidates.match.nullable) if 'min_' ~ column.slot in items %}
        {% set low = dedup_merge._read_back_literal(run, column.type, ends['min_' ~ column.slot]) %}
        {% set high = dedup_merge._read_back_literal(run, column.type, ends['max_' ~ column.slot]) %}
        {% do bounds.extend([dedup_merge._new_bound(column, low, high)] if low and high else []) %}
    {% endfor %}
    {% set rows = dedup_merge._within(bounds, candidates.stored_rows) %}
    {% if dedup_merge._meets_few_rows(run, batch) %}
        {% set keys = candidates.rows if batch.is_unique
            else dedup_merge._keys_of('sent_keys', layout.key, candidates.rows) %}
        {% set rows = dedup_merge._rows_with_keys('met', candidates.match, rows, keys) %}
    {% endif %}
    {{ return(dict(candidates, bounds=bounds, stored_rows=rows)) }}
{% endmacro %}


{% macro _within(bounds, rows) %}
    {% set conditions = dedup_merge._each(bounds, '{slot} between {low} and {high}') %}
    {{ return(dedup_merge._subset('within', rows, dedup_merge._all(conditions))) }}
{% endmacro %}
