{#- The body of the dedup_merge_runs model. A model that has not run yet adds no rows. -#}
{% macro _report_sql(typed_names) %}
    {% set dialect = dedup_merge._tested_dialect('dedup_merge_runs') if execute else dedup_merge._new_dialect() %}
    {% set columns = dedup_merge._log_columns(dialect) %}
    {% set shown = columns | reject('in', ['shape', 'open_write', 'table_version', 'amended_by', 'followed']) | list %}
    {% set select %}
        select
            cast(null as {{ dialect.varchar }}) as model,
            {% for name in shown %}
            cast(null as {{ columns[name] }}) as {{ name }}{{ ',' if not loop.last }}
            {% endfor %}
        where false
        {% for typed in dedup_merge._names_in_var('dedup_report_models', typed_names) | unique %}
        {{ dedup_merge._reported_log_sql(typed, shown) }}
        {% endfor %}
    {% endset %}
    {{ return(dedup_merge._readable(select)) }}
{% endmacro %}


{% macro _reported_log_sql(typed, shown) %}
    {% set called = dedup_merge._unquoted(typed) %}
    {% set name, version = modules.re.fullmatch('(.*?)(?:\\.v(\\w+))?', called).groups() %}
    {% set relation = ref(name, v=version) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set settings = dedup_merge._new_settings(name=dedup_merge._find_model('dedup_report_models', typed).name) %}
    {% set run = dedup_merge._find_state(dedup_merge._run_over(relation, settings, 'report')) %}
    {% if 'runs' in run.session.state %}
        {% set held = dedup_merge._names(dedup_merge._state_columns(run, 'runs')) %}
        union all
        select
            {{ dedup_merge._literal(called) }},
            {% for name in shown %}
            {{ name if name in held else 'null' }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._state(run, 'runs') }}
    {% endif %}
{% endmacro %}
