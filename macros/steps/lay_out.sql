{#- Settles the table's columns, their types and their parts. Nothing is altered yet. -#}
{% macro _lay_out(run) %}
    {% set batch = dedup_merge._describe(run.staged) %}
    {% if batch | length > 1500 %}
        {% do dedup_merge._fail(run.name, 'the batch has ' ~ (batch | length) ~ ' columns; the limit is 1500.',
            ['Split the model, or pack columns into a JSON or struct column.']) %}
    {% endif %}
    {% do dedup_merge._reject_added_name_clashes(run, batch) %}

    {% set offered = dedup_merge._without(
        batch, dedup_merge._resolve_columns(run.name, 'dedup_batch_only_columns', run.settings.batch_only_columns, batch)
    ) %}
    {% set plan_columns = dedup_merge._plan_fresh_columns if run.is_fresh else dedup_merge._plan_changed_columns %}
    {% set contract = dedup_merge._contract_columns(run, offered) %}
    {% do plan_columns(run, offered, contract) %}
    {% do dedup_merge._assign_roles(run, batch) %}
    {% do dedup_merge._seam('_check_width')(run) %}
    {% do dedup_merge._compare_shapes(run) %}
    {% do run.findings.extend(dedup_merge._seam('_staging_losses')(run, batch)) %}
    {% do dedup_merge._plan_types(run, contract) %}
    {% do dedup_merge._check_user_sql(run) %}
{% endmacro %}
