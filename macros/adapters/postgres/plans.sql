{% macro postgres___stand_in_sql(columns, has_groups) %}
        select {{ dedup_merge._list(columns, '{slot} as {quoted}') }}
        from json_to_recordset(null) as dedup_{{ 'groups' if has_groups else 'whole' }} (
            {{ dedup_merge._list(columns, '{slot} {type}{collate}') }}
        )
{% endmacro %}


{#- Only `=` crosses a join. The planner takes the CASE for a constant whose value it does not know. -#}
{% macro postgres___marks(value, column, number) %}
    {% set reached = '[(]+' ~ column.slot ~ '([)]::(text|character varying))*' %}
    {% set unknown = "case when current_user = '" ~ number ~ "' then cast(null as " ~ column.base ~ ') end' %}
    {{ return([
        ('num_nulls(' ~ value ~ ') <> ' ~ number, 'num_nulls' ~ reached ~ '[)] <> ' ~ number),
        (value ~ ' = ' ~ unknown, reached ~ " = [(]?CASE WHEN [(]CURRENT_USER = '" ~ number)
    ]) }}
{% endmacro %}


{#- The block keeps an error from ending the transaction. Only the rows of a table itself can be locked. -#}
{% macro postgres___planned_reads(run, select) %}
    {% if modules.re.search('(?i)\\bfor\\s+(no\\s+)?(key\\s+)?(update|share)\\b', select) %}
        {{ return(none) }}
    {% endif %}
    {% set explain = dedup_merge._postgres_dollar_quoted('explain (costs off, format json)\n' ~ select) %}
    {% set block %}
        declare
            explained text;
        begin
            execute {{ dedup_merge._verbatim(explain) }} into explained;
            perform set_config('dedup_merge.plan', explained, true);
        exception when others then
            perform set_config('dedup_merge.plan', '', true);
        end
    {% endset %}
    {% do dedup_merge._send_with_next(run, 'plan the SELECT', dedup_merge._postgres_block_sql(block)) %}
    {% set text = dedup_merge._query(run, 'read the plan', "select current_setting('dedup_merge.plan')")[0][0] %}
    {% if not text %}
        {{ return(none) }}
    {% endif %}
    {% set filters, others = [], [] %}
    {% for node in dedup_merge._plan_nodes([fromjson(text)[0].Plan], 'Plans') %}
        {% if node.get('Function Name') and node.Alias.startswith('dedup_groups') %}
            {% do filters.append(node.get('Filter', '')) %}
        {% elif 'Relation Name' in node or node['Node Type'] in ['Foreign Scan', 'Custom Scan'] %}
            {% do others.append(node.get('Relation Name', 'a foreign table')) %}
        {% endif %}
    {% endfor %}
    {{ return(dedup_merge._new_reads(size=filters | length, filters=filters, others=others, plan=text)) }}
{% endmacro %}


{#- Some of PostgreSQL's own run a query too. One of an extension that is compiled and immutable does not. -#}
{% macro postgres___opaque_functions(run, names) %}
    {% set select %}
        select proname::text
        from pg_proc
        inner join pg_language on pg_proc.prolang = pg_language.oid
        where lower(proname) in ({{ names }})
            and (pronamespace <> 'pg_catalog'::regnamespace or provolatile = 'v' or proname ~ '_to_xml')
            and not (lanname in ('c', 'internal') and provolatile = 'i')
        order by 1
    {% endset %}
    {{ return(dedup_merge._query(run, 'find functions', select) | map(attribute=0) | list) }}
{% endmacro %}
