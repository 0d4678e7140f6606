{#- It compiles to a placeholder that is true. Only the run, which holds the lock, fills in the groups. -#}
{% macro touched(columns=none) %}
    {% if not execute %}
        {{ return('true') }}
    {% elif model.resource_type == 'model'
        and not (model.config.materialized == 'dedup_merge' and dedup_merge._read_options(model).follow) %}
        {% do dedup_merge._fail(model.name, 'dedup_merge.touched() needs dedup_follow, which this model lacks.', [
            'Move the call into the follower that reads this model.' if model.config.materialized == 'ephemeral'
            else "Materialize it as dedup_merge, and write under meta: 'dedup_follow': {'orders': 'customer_id'}"
        ]) %}
    {% endif %}
    {% set typed = [columns] + varargs | list if varargs else columns %}
    {% set expressions = dedup_merge._read_expressions(model.name, "touched's columns", typed) %}
    {{ return(dedup_merge._touched_placeholder(expressions)) }}
{% endmacro %}
