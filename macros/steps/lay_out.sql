{#- Settles the table's columns, their parts and their types. Nothing is altered yet. -#}
{% macro _lay_out(run, staged) %}
    {% do dedup_merge._enter(run, 'lay out') %}
    {% set sources = dedup_merge._describe(run, staged.rows) %}
    {% if sources | length > 1500 %}
        {% do dedup_merge._fail(run.name, 'the batch has ' ~ (sources | length) ~ ' columns; the limit is 1500.',
            ['Split the model, or pack columns into a JSON or struct column.']) %}
    {% endif %}
    {% do dedup_merge._reject_added_name_clashes(run, sources) %}
    {% set unwanted = run.settings.batch_only_columns %}
    {% set batch_only = dedup_merge._resolve_columns(run.name, 'dedup_batch_only_columns', unwanted, sources) %}
    {% set offered = dedup_merge._without(sources, batch_only) %}
    {% set contract = dedup_merge._contract_columns(run, staged, offered) if run.settings.has_contract else [] %}

    {% set plan_columns = dedup_merge._fresh_columns if run.is_fresh else dedup_merge._changed_columns %}
    {% set layout = dedup_merge._with_roles(run, plan_columns(run, offered, contract), sources) %}
    {% do dedup_merge._reject_unfit_roles(run, layout) %}
    {% set findings = layout.findings + dedup_merge._judge_role_types(run, layout) %}
    {% do dedup_merge._seam('_check_width')(run, layout.columns) %}
    {% set layout = dedup_merge._with_shape(run, layout) %}
    {% do findings.extend(dedup_merge._seam('_staging_losses')(run, sources)) %}

    {% if not run.is_fresh %}
        {% do dedup_merge._widen_columns(run, layout, contract) %}
        {% do dedup_merge._adopt_extract_types(run, layout) %}
    {% endif %}
    {% set risky = dedup_merge._risky_casts(run, layout) %}
    {% if risky and not staged.is_filled %}
        {% set select = dedup_merge._readable(dedup_merge._model_sql()) %}
        {% do dedup_merge._execute(run, 'staged', 'insert into ' ~ staged.rows ~ ' ' ~ select) %}
    {% endif %}
    {% do findings.extend(dedup_merge._check_casts(run, staged, layout, risky) if risky else []) %}
    {% do dedup_merge._check_user_sql(run, layout) %}
    {{ return(dict(layout, findings=findings, is_staged=staged.is_filled or risky | length > 0)) }}
{% endmacro %}
