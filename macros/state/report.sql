{#- The body of the dedup_merge_runs model. A model that has not run yet adds no rows. -#}
{% macro _report_sql(typed_names) -%}
    {%- set names = dedup_merge._names_in_var('dedup_report_models', typed_names) %}
    {%- set columns = dedup_merge._log_columns(dedup_merge._tested_dialect('dedup_merge_runs')) if execute else {} %}
    {%- set shown = columns | reject('in', ['shape', 'open_write', 'table_version']) | list %}
    select cast(null as varchar) as model{% for name in shown %}, cast(null as {{ columns[name] }}) as {{ name }}{% endfor %}
    where false
    {%- for name in names | unique %}
        {%- set parts = modules.re.fullmatch('(.*?)(?:\\.v(\\w+))?', dedup_merge._unquoted(name)) %}
        {%- set relation = ref(parts.group(1), v=parts.group(2)) %}
        {%- if execute %}
            {%- set run = dedup_merge._new_run({'name': dedup_merge._find_model('dedup_report_models', name).name}, relation) %}
            {%- do dedup_merge._find_state(run) %}
            {%- if 'runs' in run.state %}
                {%- set held = dedup_merge._names(dedup_merge._describe(dedup_merge.runs(relation) | string)) %}
    union all
    select {{ dedup_merge._literal(parts.group(0)) }}{% for name in shown %}, {{ name if name in held else 'null' }}{% endfor %}
    from {{ dedup_merge.runs(relation) }}
            {%- endif %}
        {%- endif %}
    {%- endfor %}
{%- endmacro %}
