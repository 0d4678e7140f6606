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
    {% set reached = dedup_merge._fill('COALESCE[(]{0}, {0}_too[)]', column.slot) %}
    {% set small = 112 + number % 100 %}
    {% set day = '2' ~ small ~ '-07-07' %}
    {% set constant = {
        'integer': small, 'decimal': small, 'float': small, 'text': small,
        'date': day, 'timestamp': day, 'timestamptz': day, 'uuid': '%032d' % small
    }.get(column.family) %}
    {% set hashed = ('hash(' ~ value ~ ') <> ' ~ number, 'hash"?[(]' ~ reached ~ '[)] != ' ~ number) %}
    {% set compared = (value ~ " <> '" ~ constant ~ "'", '[(]' ~ reached ~ " != '?[-02]*" ~ small ~ '\\b') %}
    {{ return([hashed, compared] if constant else [hashed]) }}
{% endmacro %}


{#- Real tables are sought in the plan before it is optimized, since statistics may take the place of a scan.
    That function returns an error instead of raising it, as for a PIVOT without a list of values.
    The optimizer moves conditions through a DISTINCT ON, where they do change the result. -#}
{% macro duckdb___planned_reads(run, select) %}
    {% set binding = 'select json_serialize_plan(' ~ dedup_merge._literal(select) ~ ')' %}
    {% set bound_text = dedup_merge._fetch(run, 'bind the SELECT', binding).rows[0][0] %}
    {% set binding_result = fromjson(bound_text) %}
    {% if binding_result.error %}
        {{ return(none) }}
    {% endif %}
    {% set others = [] %}
    {% for node in dedup_merge._plan_nodes(binding_result.plans, 'children') if node.type == 'LOGICAL_GET' %}
        {% set function = node.name or node.qname.path | last %}
        {% if function not in ['repeat', 'range', 'generate_series', 'unnest'] %}
            {% set scanned = node.get('function_data', {}) %}
            {% do others.append(scanned.table or scanned.table_name or function) %}
        {% endif %}
    {% endfor %}

    {% set text = dedup_merge._fetch(run, 'plan the SELECT', 'explain (format json)\n' ~ select).rows[-1][1] %}
    {% set nodes, filters = dedup_merge._plan_nodes(fromjson(text), 'children'), [] %}
    {% for node in nodes if node.name == 'FILTER' and dedup_merge._duckdb_reads_groups(node.children[0]) %}
        {% do filters.append(dedup_merge._duckdb_without_alternatives(node.extra_info.Expression | string)) %}
    {% endfor %}
    {{ return(dedup_merge._new_reads(
        size=nodes | map(attribute='name') | map('trim') | select('equalto', 'REPEAT') | list | length,
        filters=[] if '"DISTINCT_ON"' in bound_text else filters,
        others=others,
        text=text
    )) }}
{% endmacro %}


{#- A long IN list becomes a join below its filter. -#}
{% macro _duckdb_reads_groups(node) %}
    {% if node.extra_info.get('Join Type') == 'MARK' %}
        {{ return(dedup_merge._duckdb_reads_groups(node.children[0])) }}
    {% endif %}
    {{ return(node.name == 'UNNEST' and node.children[0].name | trim == 'REPEAT') }}
{% endmacro %}


{#- A condition less its parentheses with an OR. A stored CTE gets the conditions of its uses in one of those. -#}
{% macro _duckdb_without_alternatives(condition) %}
    {% set open = [''] %}
    {% for token in modules.re.split("('[^']*'|[()])", condition) %}
        {% if token == '(' %}
            {% do open.append('') %}
        {% elif token == ')' and open | length > 1 %}
            {% set inner = open.pop() %}
            {% do open.append(open.pop() ~ ('()' if ' OR ' in inner else '(' ~ inner ~ ')')) %}
        {% else %}
            {% do open.append(open.pop() ~ token) %}
        {% endif %}
    {% endfor %}
    {{ return('' if ' OR ' in open[0] else open[0]) }}
{% endmacro %}


{% macro duckdb___opaque_functions(run, names) %}
    {% set select %}
        select function_name
        from duckdb_functions()
        where not internal and lower(function_name) in ({{ names }})
        order by 1
    {% endset %}
    {{ return(dedup_merge._query(run, 'find functions', select) | map(attribute=0) | list) }}
{% endmacro %}
