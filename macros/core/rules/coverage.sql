{#- The table of groups that a batch covers. -#}


{#- These columns under their names in that table. -#}
{% macro _covered_columns(columns) %}
    {{ return(dedup_merge._numbered('dedup_group', dedup_merge._without_domains(columns))) }}
{% endmacro %}


{% macro _covered_match(coverage, columns) %}
    {% set nullable = [] %}
    {% for position in coverage.nullable %}
        {% do nullable.append(columns[position]) %}
    {% endfor %}
    {{ return(dedup_merge._new_match(columns, nullable)) }}
{% endmacro %}


{#- The groups as scopes of rows that have these columns. -#}
{% macro _covered_scopes(coverage, columns) %}
    {% set items = dedup_merge._list(dedup_merge._covered_columns(columns), '{quoted} as {slot}') %}
    {% set rows = dedup_merge._cte('covered', 'select ' ~ items ~ ', true as found from ' ~ coverage.groups) %}
    {% set match = dedup_merge._covered_match(coverage, dedup_merge._without_domains(columns)) %}
    {{ return(dedup_merge._new_scopes(rows, match)) }}
{% endmacro %}
