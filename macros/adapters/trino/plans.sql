{#- The plan spells out the type that is unnested, and so the name of its first field. -#}
{% macro trino___stand_in_sql(columns, has_groups) %}
    {% set kind = 'dedup_groups' if has_groups else 'dedup_whole' %}
    {% set row = 'row(' ~ kind ~ ' boolean, ' ~ dedup_merge._list(columns, '{slot} {type}') ~ ')' %}
        select {{ dedup_merge._list(columns, '{slot} as {quoted}') }}
        from unnest(cast(array[null, null] as array({{ row }})))
            as dedup_unknown ({{ kind }}, {{ dedup_merge._list(columns) }})
{% endmacro %}


{#- Releases differ in how they spell an array and a name. -#}
{% macro trino___marks(value, column, number) %}
    {% set array = '(?:"[$]array"[(]|ARRAY\\[|\\[)"?' ~ column.slot ~ '[_\\d]*"?[\\])]' %}
    {% set reached = 'cardinality[(]' ~ array ~ '[)] <> [^)]*' ~ number %}
    {{ return([('cardinality(array[' ~ value ~ ']) <> ' ~ number, reached)]) }}
{% endmacro %}


{#- An error cannot be caught here, and a stand-in has neither hidden columns nor earlier versions. -#}
{% macro trino___planned_reads(run, select) %}
    {% if modules.re.search('(?i)"[$]|\\bfor\\s+\\w+\\s+as\\s+of\\b', select) %}
        {{ return(none) }}
    {% endif %}
    {% set text = dedup_merge._fetch(run, 'plan the SELECT', 'explain (format json)\n' ~ select).rows[0][0] %}
    {% set nodes = dedup_merge._plan_nodes(fromjson(text).values(), 'children') %}
    {% set stand_ins, filters, others = [], [], [] %}
    {% for node in nodes %}
        {% do stand_ins.extend([node] if dedup_merge._trino_reads_groups(node, through=[]) else []) %}
        {% if 'table' in node.descriptor %}
            {% do others.append(modules.re.sub('[$ ].*', '', node.descriptor.table)) %}
        {% elif node.name in ['Filter', 'FilterProject']
            and dedup_merge._trino_reads_groups(node.children[0], through=['Project', 'LocalExchange']) %}
            {% do filters.append(node.descriptor.filterPredicate) %}
        {% endif %}
    {% endfor %}
    {{ return(dedup_merge._new_reads(size=stand_ins | length, filters=filters, others=others, plan=text)) }}
{% endmacro %}


{% macro _trino_reads_groups(node, through) %}
    {% if node.name in through and node.children | length == 1 %}
        {{ return(dedup_merge._trino_reads_groups(node.children[0], through)) }}
    {% endif %}
    {{ return('Unnest' in node.name and 'dedup_groups' in node.descriptor.unnest) }}
{% endmacro %}
