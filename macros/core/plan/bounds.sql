{#- Returns the candidates with the bounds of their keys, and with only the stored rows within those.
    A column that holds NULL has none, since a stored NULL lies within no bounds. -#}
{% macro _with_bounds(run, layout, candidates) %}
    {% set ordered = ['integer', 'decimal', 'text', 'date', 'timestamp', 'timestamptz'] %}
    {% set complete = dedup_merge._without(layout.key, candidates.match.nullable) %}
    {% set columns = complete | selectattr('family', 'in', ordered) | list %}
    {% set ends = [] %}
    {% for column in columns %}
        {% for end in ['min', 'max'] %}
            {% set text = dedup_merge._literal_text_sql(run, column.type, end ~ '(' ~ column.slot ~ ')') %}
            {% do ends.append(text ~ ' as ' ~ end ~ '_' ~ column.slot) %}
        {% endfor %}
    {% endfor %}
    {% set select %}
        select
            {{ dedup_merge._lines(ends) }}
        from {{ candidates.rows }}
    {% endset %}
    {% set texts = dedup_merge._query(run, 'bound the keys', select)[0] if columns else [] %}
    {% set bounds = [] %}
    {% for column, (lowest, highest) in zip(columns, texts | batch(2)) %}
        {% set low = dedup_merge._read_back_literal(run, column.type, lowest) %}
        {% set high = dedup_merge._read_back_literal(run, column.type, highest) %}
        {% do bounds.extend([dedup_merge._new_bound(column, low, high)] if low and high else []) %}
    {% endfor %}
    {{ return(dict(candidates, bounds=bounds, stored_rows=dedup_merge._within(bounds, candidates.stored_rows))) }}
{% endmacro %}


{% macro _within(bounds, rows) %}
    {% set conditions = dedup_merge._each(bounds, '{slot} between {low} and {high}') %}
    {{ return(dedup_merge._subset('within', rows, dedup_merge._all(conditions))) }}
{% endmacro %}
