{% macro is_incremental() %}
    {#- In a unit test `this` is no relation; the test overrides this macro instead. -#}
    {% if not execute or not this or this is string %}
        {{ return(false) }}
    {% endif %}
    {% set relation = adapter.get_relation(this.database, this.schema, this.identifier) %}
    {{ return(relation is not none and relation.is_table and not dedup_merge._wants_full_refresh()
        and model.config.materialized in ['dedup_merge', 'incremental']) }}
{% endmacro %}
