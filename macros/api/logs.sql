{% macro runs(relation) %}
    {{ return(dedup_merge._log_of(relation, 'runs')) }}
{% endmacro %}


{% macro changes(relation) %}
    {{ return(dedup_merge._log_of(relation, 'changes')) }}
{% endmacro %}


{% macro repaired(relation) %}
    {% do dedup_merge._assert_relation('repaired', relation) %}
    {{ return(dedup_merge._side_table(relation, 'repaired')) }}
{% endmacro %}


{#- A fixture of a unit test has no log, and a clone or a deferred table may have none. They get an empty one.
    A reader that is run before its model is built fails on the name of the table that is missing. -#}
{% macro _log_of(relation, suffix) %}
    {% do dedup_merge._assert_relation(suffix, relation) %}
    {% set log = dedup_merge._side_table(relation, suffix) %}
    {% if not execute or not invocation_args_dict.get('introspect', true) %}
        {{ return(log) }}
    {% elif relation.is_cte and model.resource_type == 'unit_test' %}
        {{ return(dedup_merge._empty_log(relation, suffix)) }}
    {% elif not dedup_merge._is_meant_to_log(relation, suffix)
        or not adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
        {{ return(log) }}
    {% endif %}
    {% set settings = dedup_merge._new_settings(name=relation.identifier) %}
    {% set run = dedup_merge._find_state(dedup_merge._run_over(relation, settings, 'compile')) %}
    {% if suffix in run.session.state %}
        {{ return(log) }}
    {% endif %}
    {% do dedup_merge._say(run.name, 'dedup_merge.' ~ suffix ~ '() is empty, since there is no ' ~ log ~ '.') %}
    {{ return(dedup_merge._empty_log(run.target, suffix)) }}
{% endmacro %}


{#- By its name alone, since a deferred model is in another schema. -#}
{% macro _is_meant_to_log(relation, suffix) %}
    {% for node in dedup_merge._models() | selectattr('alias', 'equalto', relation.identifier)
        if node.config.materialized == 'dedup_merge'
        and (suffix == 'runs' or dedup_merge._read_options(node).change_log_runs) %}
        {{ return(true) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- A subquery in the form of a relation that is not found, so that a model can still ask `load_relation` about it. -#}
{% macro _empty_log(relation, suffix) %}
    {% set dialect = dedup_merge._tested_dialect('dedup_merge.' ~ suffix) %}
    {% set columns = dedup_merge._log_columns(dialect) if suffix == 'runs'
        else dedup_merge._change_log_columns(dialect) %}
    {% set select %}
        select
            {% for name, type in columns.items() %}
            cast(null as {{ type }}) as {{ name }}{{ ',' if not loop.last or suffix == 'changes' }}
            {% endfor %}
        {% if suffix == 'changes' %}
            unlogged.*
        from {{ relation }} as unlogged
        {% endif %}
        where false
    {% endset %}
    {% set subquery = dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), suffix) %}
    {% set log = api.Relation.create(relation.database, relation.schema, subquery) %}
    {{ return(log.include(database=false, schema=false).quote(identifier=false)) }}
{% endmacro %}


{% macro _assert_relation(name, relation) %}
    {% if relation is string or not relation or not relation.identifier %}
        {% set macro, problem = 'dedup_merge.' ~ name, 'takes a relation, not ' ~ tojson(relation, default='that') %}
        {% do dedup_merge._fail(macro, problem ~ '.', ['Write ' ~ macro ~ "(ref('orders'))."]) %}
    {% endif %}
{% endmacro %}
