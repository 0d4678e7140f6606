{#- What a generic test knows of its model: its options if dedup_merge builds it, and its columns. -#}
{% macro _tested(rows) %}
    {% set test = context['model'] %}
    {% do dedup_merge._tested_dialect(test.name) %}
    {% set node = graph.nodes.get(test.attached_node) if test.attached_node else none %}
    {% set is_ours = node and node.config.materialized == 'dedup_merge' %}
    {% set relation = dedup_merge._unfiltered(rows) %}
    {{ return({
        'name': node.name if node else test.name,
        'rows': rows,
        'relation': relation,
        'is_ours': is_ours,
        'options': dedup_merge._read_options(node) if is_ours else {'unique_key': node.config.get('unique_key') if node else none},
        'columns': dedup_merge._describe_if_built(relation),
        'where': '(\n' ~ test.config.where ~ '\n)' if test.config.where else 'true'
    }) }}
{% endmacro %}


{#- With a `where` config, dbt hands a test a subquery as text instead of the relation. -#}
{% macro _unfiltered(rows) %}
    {% set part = '((?:"[^"]*")+|[^\\s."]+)' %}
    {% set match = modules.re.match('\\s*(?:\\(select \\* from )+' ~ ([part] * 3) | join('\\.') ~ ' where ', rows) if rows is string else none %}
    {% if not match %}
        {{ return(rows) }}
    {% endif %}
    {{ return(api.Relation.create(
        dedup_merge._unquoted(match.group(1)), dedup_merge._unquoted(match.group(2)), dedup_merge._unquoted(match.group(3)),
        quote_policy=adapter.config.quoting
    )) }}
{% endmacro %}


{% macro _tested_columns(tested, argument, value) %}
    {{ return(dedup_merge._resolve_or_trust(tested.name, argument, value, tested.columns, 'the table')) }}
{% endmacro %}


{% macro _tested_key(tested, test_name, key) %}
    {% if not (key or tested.options.unique_key) %}
        {% do dedup_merge._fail(tested.name, test_name ~ ' has no key, and no unique_key to take it from.', ['Pass key: [shop, order_id].']) %}
    {% endif %}
    {{ return(dedup_merge._tested_columns(tested, test_name ~ "'s key", key or tested.options.unique_key)) }}
{% endmacro %}


{% macro _tested_live_sql(tested, deleted_at_column) %}
    {% set tombstone = dedup_merge._tested_columns(tested, 'deleted_at_column', deleted_at_column or tested.options.get('deleted_at_column')) %}
    {{ return(tombstone[0].quoted ~ ' is null' if tombstone else 'true') }}
{% endmacro %}


{#- A run over the tested model, from which to read its state. -#}
{% macro _tested_run(tested, test_name) %}
    {% if not tested.is_ours %}
        {% do dedup_merge._fail(tested.name, test_name ~ ' reads the run log, which only a model materialized as dedup_merge has.') %}
    {% endif %}
    {% set run = dedup_merge._new_run({'name': tested.name}, tested.relation) %}
    {% do dedup_merge._find_state(run) %}
    {% do dedup_merge._read_log(run) %}
    {{ return(run) }}
{% endmacro %}


{% macro _no_applied_run_sql() -%}
    select cast('there is no applied run' as varchar) as problem
{%- endmacro %}
