{% macro duckdb___matches_sql(text, pattern) %}
    {{ return('regexp_matches(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{#- Even TRY_CAST raises errors: between structs with no field in common, and on DuckDB 1.4 for a time out of range. -#}
{% macro duckdb___failing_values(run, values, alters, shown) %}
    {% set alters_or_raises = 'try((' ~ alters ~ ') is true) is not false' %}
    {% set failing = dedup_merge.default___failing_values(run, values, alters_or_raises, shown) %}
    {% set has_no_cast = dedup_merge.duckdb___rejection(run, dedup_merge._readable('select * from ' ~ failing), '') %}
    {{ return(dedup_merge.default___failing_values(run, values, none, shown) if has_no_cast else failing) }}
{% endmacro %}


{#- The text is split into the texts of its parts, and each is judged as a column of that type would be. -#}
{% macro duckdb___part_misreadings(dialect, text, type, depth) %}
    {% set parts = dedup_merge._type_parts(type) %}
    {% if not parts.kind %}
        {{ return(none) }}
    {% endif %}
    {% set of_texts = dedup_merge._nested_type(type, ['VARCHAR'] * parts.types | length, parts.names) %}
    {% set split, part = 'try_cast(' ~ text ~ ' as ' ~ of_texts ~ ')', 'part_' ~ depth %}
    {% set checks = [] %}
    {% for inner in parts.types %}
        {% if parts.kind == 'struct' %}
            {% set texts = '[struct_extract(' ~ split ~ ', ' ~ dedup_merge._literal(parts.names[loop.index0]) ~ ')]' %}
        {% else %}
            {% set texts = loop.cycle('map_keys(', 'map_values(') ~ split ~ ')' if parts.kind == 'map' else split %}
        {% endif %}
        {% set alters = dedup_merge._alters_sql(dialect, part, 'VARCHAR', inner, depth=depth + 1) %}
        {% set any_alters = 'len([1 for {0} in {1} if {0} is not null and {2}]) > 0' %}
        {% do checks.append(dedup_merge._fill(any_alters, part, texts, alters)) %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}
