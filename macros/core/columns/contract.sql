{#- Checks the batch against an enforced contract, and returns the contract's columns with their exact types.
    The contract describes the table: it omits batch-only columns, and may list the added ones. -#}
{% macro _contract_columns(run, staged, offered) %}
    {% if not model.columns %}
        {% do exceptions.raise_contract_error([], []) %}
    {% endif %}
    {% set empty = dedup_merge._scratch(run, 'contract', dedup_merge._verbatim(get_empty_schema_sql(model.columns))) %}
    {% set contract = dedup_merge._describe(run, empty) %}
    {% set items = dedup_merge._each(offered, '{quoted}') %}
    {% for name in dedup_merge._added_names(run.settings).values() %}
        {% set listed = dedup_merge._columns_named(name, contract) %}
        {% do items.extend(dedup_merge._each(listed, 'cast(null as {type}) as {quoted}')) %}
    {% endfor %}
    {% do dedup_merge._note(run, 'contract') %}
    {% do get_assert_columns_equivalent('select ' ~ (items | join(', ')) ~ ' from ' ~ staged.rows) %}
    {{ return(contract) }}
{% endmacro %}
