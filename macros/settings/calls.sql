{#- The macros that the model calls, as far as dbt can tell from their text. -#}

{#- Those with these ids, and all that they call in turn. Only the manifest has macros; `graph` does not.
    One that calls the package's is_incremental() knows when to call dbt's, so the search ends there. -#}
{% macro _macros_reached(ids) %}
    {% set known, reached = builtins.ref.manifest.macros, ids | list %}
    {% set macros = [] %}
    {% for id in reached if id in known and not id.startswith('macro.dedup_merge.') %}
        {% do macros.append(known[id]) %}
        {% set called = known[id].depends_on.macros %}
        {% if 'macro.dedup_merge.is_incremental' not in called %}
            {% do reached.extend(called | reject('in', reached) | list) %}
        {% endif %}
    {% endfor %}
    {{ return(macros) }}
{% endmacro %}


{% macro _reject_dbts_is_incremental() %}
    {% set reached = dedup_merge._macros_reached(model.depends_on.macros) %}
    {% if 'macro.dbt.is_incremental' in reached | map(attribute='unique_id') %}
        {% set callers = [] %}
        {% for macro in reached if 'macro.dbt.is_incremental' in macro.depends_on.macros %}
            {% do callers.append('It is called by the macro ' ~ macro.name ~ '.') %}
        {% endfor %}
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


{#- A parent may be evaluated in this session too, so its hashes count like the model's own. -#}
{% macro _calls_hash_columns() %}
    {% for node in dedup_merge._lineage(model) %}
        {% set ids = node.depends_on.get('macros', []) %}
        {% set called = dedup_merge._macros_reached(ids) | sum(attribute='depends_on.macros', start=ids) %}
        {% if 'macro.dedup_merge.hash_columns' in called %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
