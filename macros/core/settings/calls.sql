{#- The macros that the model calls, as far as dbt can tell from their text. -#}


{#- Only the context knows whose macro a bare call reaches: the manifest takes a macro's for ours, and keeps
    a model's from before the project had the shim. A macro that names both versions knows when to call which. -#}
{% macro _reject_dbts_is_incremental() %}
    {% set dbts = 'macro.dbt.is_incremental' %}
    {% set is_v2 = dedup_merge._is_dbt_v2() %}
    {% set bare_is_dbts = (is_incremental if is_v2 else context.is_incremental.macro).package_name == 'dbt' %}
    {% set callers = [] %}
    {% for macro in dedup_merge._macros_reached(model.depends_on.macros)
        if '.is_incremental' in macro.depends_on.macros | join %}
        {% set owners = modules.re.findall('(?<!macro )\\b(\\w+[.]|)is_incremental\\s*[(]', macro.macro_sql) %}
        {% if '' in owners and bare_is_dbts or 'dbt.' in owners and 'dedup_merge.' not in owners %}
            {% do callers.append('It is called by the macro ' ~ macro.name ~ '.') %}
        {% endif %}
    {% endfor %}
    {#- dbt v2 lists the bare calls of the model and of its macros, and no others. -#}
    {% set is_listed = dbts in model.depends_on.macros %}
    {% if callers or is_listed and bare_is_dbts or (is_listed or is_v2) and 'dbt.is_incremental' in model.raw_code %}
        {% set problem = "dbt's is_incremental() is always false in a dedup_merge model." %}
        {% do dedup_merge._fail(model.name, problem, callers + [
            'Call dedup_merge.is_incremental() instead, or add this macro to the project:', dedup_merge._shim()
        ]) %}
    {% endif %}
{% endmacro %}


{#- With this in the root project, every model that calls is_incremental() calls ours. -#}
{% macro _shim() %}
    {{ return('{% macro is_incremental() %}{{ return(dedup_merge.is_incremental()) }}{% endmacro %}') }}
{% endmacro %}


{#- A parent may be evaluated in this session too, so its hashes count like the model's own.
    dbt v2 does not list such calls, so there any model may make one. -#}
{% macro _calls_hash_columns() %}
    {% if dedup_merge._is_dbt_v2() %}
        {{ return(true) }}
    {% endif %}
    {% for node in dedup_merge._lineage(model) %}
        {% set ids = node.depends_on.get('macros', []) %}
        {% set called = ids + dedup_merge._macros_reached(ids) | map(attribute='depends_on.macros') | sum(start=[]) %}
        {% if 'macro.dedup_merge.hash_columns' in called %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
