{#- The dialect's version of a macro; dialects/seams.sql lists them. -#}
{% macro _seam(name) %}
    {#- dbt's parser accepts only a literal name in a call on `adapter` itself. -#}
    {% set engine = adapter %}
    {{ return(engine.dispatch(name, 'dedup_merge')) }}
{% endmacro %}


{% macro _execute(statements) %}
    {% for statement in ([statements] if statements is string else statements) %}
        {% do adapter.execute(statement.strip(), auto_begin=true) %}
    {% endfor %}
{% endmacro %}


{% macro _query_table(statement, auto_begin=true) %}
    {{ return(adapter.execute(statement.strip(), auto_begin=auto_begin, fetch=true)[1]) }}
{% endmacro %}


{% macro _query(statement, auto_begin=true) %}
    {{ return(dedup_merge._query_table(statement, auto_begin).rows) }}
{% endmacro %}


{% macro _count(rows) %}
    {{ return(dedup_merge._query('select count(*) from ' ~ rows ~ ' as counted')[0][0] | int) }}
{% endmacro %}


{#- Made anew, because under --empty and --sample a ref() renders as a filtered subquery. -#}
{% macro _table_beside(relation, identifier) %}
    {{ return(api.Relation.create(relation.database, relation.schema, identifier, 'table', quote_policy=relation.quote_policy.to_dict())) }}
{% endmacro %}


{#- A table that lasts as long as the run. Returns its name. -#}
{% macro _scratch(run, purpose, select, options=[]) %}
    {% set table = dedup_merge._scratch_name(run, purpose) %}
    {% set create = 'create temporary table ' if run.dialect.transactional else 'create table ' %}
    {% do dedup_merge._execute_user_sql(create ~ table ~ run.side_table_options ~ ' as\n' ~ select.strip(), options) %}
    {% do run.scratch.append(table) %}
    {{ return(table) }}
{% endmacro %}


{% macro _scratch_name(run, purpose) %}
    {% if run.dialect.transactional %}
        {{ return('dedup_' ~ run.token ~ '_' ~ purpose) }}
    {% endif %}
    {{ return(dedup_merge._state_relation(run.target, 'tmp_' ~ run.token ~ '_' ~ purpose) | string) }}
{% endmacro %}


{% macro _drop_scratch(run) %}
    {% if run.scratch %}
        {% do dedup_merge._execute('drop table if exists ' ~ (run.scratch | reverse | join(';\ndrop table if exists '))) %}
        {% do run.scratch.clear() %}
    {% endif %}
{% endmacro %}
