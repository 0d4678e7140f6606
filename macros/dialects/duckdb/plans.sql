{#- No statistics pass an UNNEST. The plan shows a plain column under any of its aliases, but a COALESCE as it is. -#}
{% macro duckdb___stand_in_sql(columns, has_groups) %}
    {% set unknown = 'unnest([cast(null as {type}), null])' %}
        select {{ dedup_merge._list(columns, 'coalesce({slot}, {slot}_too){collate} as {quoted}') }}
        from (
            select {{ dedup_merge._list(columns, unknown ~ ' as {slot}, ' ~ unknown ~ ' as {slot}_too') }}
            from {{ 'repeat(0, 999)' if has_groups else 'range(999)' }}
        ) as dedup_unknown
{% endmacro %}


{#- Only a comparison with a constant crosses a join. The constant must fit the narrowest type of its family. -#}
{% macro duckdb___marks(value, column, number) %}
    {% set reached = 'COALESCE[(]{0}, {0}_too[)]'.format(column.slot) %}
    {% set small = 112 + number % 100 %}
    {% set day = '2' ~ small ~ '-07-07' %}
    {% set constant = {
        'integer': small, 'decimal': small, 'float': small, 'text': small,
        'date': day, 'timestamp': day, 'timestamptz': day, 'uuid': '%032d' % small
    }.get(column.family) %}
    {% set hashed = ('hash(' ~ value ~ ') <> ' ~ number, 'hash"?[(]' ~ reached ~ '[)] != ' ~ number) %}
    {% set compared = (value ~ " <> '" ~ constant ~ "'", '[(]' ~ reached ~ ' != \\S*' ~ small) %}
    {{ return([hashed, compared] if constant else [hashed]) }}
{% endmacro %}


{#- A CTE that is stored gets the conditions of its uses with an OR between them, which confines nothing. -#}
{% macro duckdb___planned_reads(run, select) %}
    {% set kind, error = dedup_merge._duckdb_planning_error(run, select) %}
    {#- A PIVOT without a list of values is several statements, of which the first reads all rows. -#}
    {% if error and (kind not in ['not implemented', 'serialization'] or 'MULTI' in error) %}
        {{ return(none) }}
    {% endif %}
    {% set text = dedup_merge._fetch(run, 'plan the SELECT', 'explain (format json)\n' ~ select).rows[-1][1] %}
    {% set nodes = dedup_merge._plan_nodes(fromjson(text), 'children') %}
    {% set reads_no_table = [
        'REPEAT', 'RANGE', 'GENERATE_SERIES', 'UNNEST', 'DUMMY_SCAN', 'COLUMN_DATA_SCAN', 'DELIM_SCAN', 'CTE_SCAN',
        'REC_CTE_SCAN'
    ] %}
    {% set filters, others = [], [] %}
    {% for node in nodes %}
        {% set below, condition = node.children | first, node.extra_info.Expression | string %}
        {% if not below and node.name | trim not in reads_no_table %}
            {% do others.append(node.extra_info.Table or 'a table or a file') %}
        {% elif node.name == 'FILTER' and below.name == 'UNNEST' and below.children[0].name | trim == 'REPEAT' %}
            {% do filters.append('' if ' OR ' in condition and '"CTE_SCAN"' in text else condition) %}
        {% endif %}
    {% endfor %}
    {% set size = nodes | map(attribute='name') | map('trim') | select('equalto', 'REPEAT') | list | length %}
    {{ return(dedup_merge._new_reads(size=size, filters=filters, others=others, plan=text)) }}
{% endmacro %}


{% macro duckdb___users_functions(run, names) %}
    {% set select %}
        select function_name
        from duckdb_functions()
        where not internal and lower(function_name) in ({{ names }})
        order by 1
    {% endset %}
    {{ return(dedup_merge._query(run, 'find functions', select) | map(attribute=0) | list) }}
{% endmacro %}
