{#- What the generic tests share. `rows` is the test's `model` argument. -#}
{% macro _tested(rows) %}
    {% set test = model %}
    {% set run = dedup_merge._reader(test.name, 'test') %}
    {% set node = graph.nodes.get(test.attached_node) if test.attached_node else none %}
    {% set is_ours = node and node.config.materialized == 'dedup_merge' %}
    {% set only_key = {'unique_key': node and node.config.get('unique_key')} %}
    {% set relation = dedup_merge._unfiltered(rows) %}
    {{ return(dedup_merge._new_tested(
        name=node.name if node else test.name,
        run=run,
        relation=relation,
        is_ours=is_ours,
        options=dedup_merge._read_options(node if is_ours else {'name': test.name, 'config': only_key}),
        columns=dedup_merge._describe_if_built(run, relation),
        where=test.config.where and dedup_merge._user_sql('where', test.config.where)
    )) }}
{% endmacro %}


{#- With a `where` config, dbt hands a test a subquery as text instead of the relation. -#}
{% macro _unfiltered(rows) %}
    {% set part = '((?:"[^"]*"|`[^`]*`)+|[^\\s."]+)' %}
    {% set filtered = '\\s*(?:\\(select \\* from )+' ~ ([part] * 3) | join('\\.') ~ ' (?:where|limit) ' %}
    {% set parts = rows is string and modules.re.match(filtered, rows) %}
    {% if not parts %}
        {{ return(rows) }}
    {% endif %}
    {% set names = [] %}
    {% for quoted in parts.groups() %}
        {% do names.append(dedup_merge._unquoted(quoted)) %}
    {% endfor %}
    {{ return(dedup_merge._relation(*names)) }}
{% endmacro %}


{% macro _tested_columns(tested, argument, value) %}
    {{ return(dedup_merge._resolve_or_trust(tested.name, argument, value, tested.columns, 'the table')) }}
{% endmacro %}


{% macro _tested_key(tested, test_name, key) %}
    {% if not (key or tested.options.unique_key) %}
        {% do dedup_merge._fail(tested.name, test_name ~ ' has no key, and no unique_key to take it from.',
            ['Pass key: [shop, order_id].']) %}
    {% endif %}
    {{ return(dedup_merge._tested_columns(tested, test_name ~ "'s key", key or tested.options.unique_key)) }}
{% endmacro %}


{#- None where the model has no tombstones. -#}
{% macro _tested_live_sql(tested, deleted_at_column=none) %}
    {% set name = deleted_at_column or tested.options.deleted_at_column %}
    {% set tombstone = dedup_merge._tested_columns(tested, 'deleted_at_column', name) %}
    {{ return(tombstone[0].quoted ~ ' is null' if tombstone else none) }}
{% endmacro %}


{#- A run over the tested model that has read its state. -#}
{% macro _tested_run(tested, test_name) %}
    {% if not tested.is_ours %}
        {% set problem = test_name ~ ' reads the run log, which only a model materialized as dedup_merge has.' %}
        {% do dedup_merge._fail(tested.name, problem) %}
    {% endif %}
    {{ return(dedup_merge._read_whole_state(dedup_merge._run_over(tested.relation, tested.options, 'test'))) }}
{% endmacro %}


{% macro _no_applied_run_sql(run) %}
    {{ return('select ' ~ dedup_merge._typed_literal('there is no applied run', run.dialect.varchar) ~ ' as problem') }}
{% endmacro %}


{#- What a generic test knows of its model: its `options`, which are only the key unless it `is_ours`,
    and the test's `where` config as SQL. -#}
{% macro _new_tested() %}
    {{ return(dict({
        'name': none, 'run': none, 'relation': none, 'is_ours': false, 'options': {}, 'columns': [], 'where': none
    }, **kwargs)) }}
{% endmacro %}
