{% macro is_incremental() %}
    {#- In a unit test `this` is no relation; the test overrides this macro instead. -#}
    {% if not execute or not this or this is string %}
        {{ return(false) }}
    {% endif %}
    {% set relation = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {% if relation is none or model.config.materialized not in ['dedup_merge', 'incremental'] %}
        {{ return(false) }}
    {% endif %}
    {{ return((relation.is_table or dedup_merge._becomes_copy()) and not dedup_merge._wants_full_refresh()) }}
{% endmacro %}


{#- For a model that dbt knows as a view. In a hook, the copy may have taken its place already. -#}
{% macro _becomes_copy() %}
    {% if model.config.materialized != 'dedup_merge' %}
        {{ return(false) }}
    {% endif %}
    {% set run = dedup_merge._find_state(dedup_merge._reader_of(this)) %}
    {{ return(run.found.kind == 'table' or dedup_merge._production_to_copy(run) is not none) }}
{% endmacro %}
