{% macro duckdb___matches_sql(text, pattern) %}
    {{ return('regexp_matches(' ~ text ~ ', ' ~ dedup_merge._literal(pattern) ~ ')') }}
{% endmacro %}


{#- Even TRY_CAST raises errors: between structs that have no field in common, and on DuckDB 1.4 for a time out of range. -#}
{% macro duckdb___failing_values(run, values, alters, shown) %}
    {% set alters_or_raises = 'try((' ~ alters ~ ') is true) is not false' %}
    {% set failing = dedup_merge.default___failing_values(run, values, alters_or_raises, shown) %}
    {% set has_no_cast = dedup_merge.duckdb___rejection('select * from ' ~ failing, '') %}
    {{ return(dedup_merge.default___failing_values(run, values, 'true', shown) if has_no_cast else failing) }}
{% endmacro %}


{#- The text is split into the texts of its parts, and each is judged as a column of that type would be. -#}
{% macro duckdb___misread_parts_sql(dialect, text, type, depth) %}
    {% set parts = dedup_merge._type_parts(type) %}
    {% if not parts.kind %}
        {{ return(none) }}
    {% endif %}
    {% set split = 'try_cast(' ~ text ~ ' as ' ~ dedup_merge._nested_type(type, ['VARCHAR'] * parts.types | length, parts.names or []) ~ ')' %}
    {% set part = 'part_' ~ depth %}
    {% set checks = [] %}
    {% for inner in parts.types %}
        {% set texts = split if parts.kind == 'array' else loop.cycle('map_keys(', 'map_values(') ~ split ~ ')' if parts.kind == 'map'
            else '[struct_extract(' ~ split ~ ', ' ~ dedup_merge._literal(parts.names[loop.index0]) ~ ')]' %}
        {% set alters = dedup_merge._alters_sql(dialect, part, 'VARCHAR', inner, depth=depth + 1) %}
        {% do checks.append('len([1 for ' ~ part ~ ' in ' ~ texts ~ ' if ' ~ part ~ ' is not null and ' ~ alters ~ ']) > 0') %}
    {% endfor %}
    {{ return(checks | join(' or ')) }}
{% endmacro %}
