{#- True of each row that a follower's SELECT gets to see, since a run hands it only the touched groups. -#}
{% macro touched(columns=none) %}
    {% if execute and model.resource_type == 'model' and model.config.materialized != 'ephemeral'
        and not dedup_merge._option_of(model, 'follow') %}
        {% do dedup_merge._fail(model.name, 'dedup_merge.touched() needs dedup_follow, which this model lacks.',
            ["Materialize it as dedup_merge, and write under meta: 'dedup_follow': {'orders': 'customer_id'}"]) %}
    {% endif %}
    {#- It takes the columns as one list or one by one. -#}
    {% do varargs %}
    {{ return('/* touched */ true') }}
{% endmacro %}
