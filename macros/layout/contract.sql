{#- Checks the batch against an enforced contract, and returns the contract's columns with their exact types.
    The contract describes the table: it omits batch-only columns, and may list the added ones. -#}
{% macro _contract_columns(run, offered) %}
    {% if not run.settings.has_contract %}
        {{ return([]) }}
    {% elif not model.columns %}
        {% do exceptions.raise_contract_error([], []) %}
    {% endif %}
    {% set contract = dedup_merge._describe(dedup_merge._scratch(run, 'contract', get_empty_schema_sql(model.columns))) %}
    {% set items = dedup_merge._each(offered, '{quoted}') %}
    {% for name in dedup_merge._added_names(run.settings).values() %}
        {% do items.extend(dedup_merge._each(dedup_merge._columns_named(name, contract), 'cast(null as {type}) as {quoted}')) %}
    {% endfor %}
    {% do get_assert_columns_equivalent('select ' ~ (items | join(', ')) ~ ' from ' ~ run.staged) %}
    {{ return(contract) }}
{% endmacro %}
