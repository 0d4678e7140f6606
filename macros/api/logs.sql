{% macro runs(relation) %}
    {{ return(dedup_merge._log_of(relation, 'runs')) }}
{% endmacro %}


{% macro changes(relation) %}
    {{ return(dedup_merge._log_of(relation, 'changes')) }}
{% endmacro %}


{% macro repaired(relation) %}
    {% do dedup_merge._assert_relation('repaired', relation) %}
    {{ return(dedup_merge._state_of(relation, 'repaired')[0]) }}
{% endmacro %}


{#- A fixture of a unit test has no log, and a clone or a deferred table may have none. They get an empty one.
    A reader that is run before its model is built fails on the name of the table that is missing. -#}
{% macro _log_of(relation, suffix) %}
    {% do dedup_merge._assert_relation(suffix, relation) %}
    {% if execute and relation.is_cte and model.resource_type == 'unit_test' %}
        {{ return(dedup_merge._empty_log(relation, suffix)) }}
    {% endif %}
    {% set log, is_missing = dedup_merge._state_of(relation, suffix) %}
    {% if not is_missing or not dedup_merge._is_meant_to_log(relation, suffix) %}
        {{ return(log) }}
    {% endif %}
    {% set news = 'dedup_merge.' ~ suffix ~ '() is empty, since there is no ' ~ log ~ '.' %}
    {% do dedup_merge._say(relation.identifier, news) %}
    {{ return(dedup_merge._empty_log(dedup_merge._table_beside(relation, relation.identifier), suffix)) }}
{% endmacro %}


{% macro _is_meant_to_log(relation, suffix) %}
    {% set node = dedup_merge._our_model_at(relation) %}
    {{ return(node and (suffix == 'runs' or dedup_merge._read_options(node).change_log_runs)) }}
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
