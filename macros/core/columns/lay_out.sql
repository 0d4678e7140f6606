{#- Settles the table's columns, their parts and their types. Nothing is altered yet. -#}
{% macro _lay_out(run) %}
    {% do dedup_merge._enter(run, 'lay out') %}
    {% if not (run.is_fresh or run.past.shape.key or run.past.lost) %}
        {% do dedup_merge._note_takeover(run) %}
    {% endif %}
    {% set staged = run.staged %}
    {% set described = dedup_merge._describe_each(run, [staged.rows] if run.is_fresh else [staged.rows, run.target]) %}
    {% set sources = described[0] %}
    {% if sources | length > 1500 %}
        {% do dedup_merge._fail(run.name, 'the batch has ' ~ (sources | length) ~ ' columns; the limit is 1500.',
            ['Split the model, or pack columns into a JSON or struct column.']) %}
    {% elif run.settings.changed_at_column or run.settings.deleted_at_column %}
        {% do dedup_merge._reject_added_name_clashes(run, sources) %}
    {% endif %}
    {% set unwanted = run.settings.batch_only_columns %}
    {% set batch_only = dedup_merge._resolve_columns(run.name, 'dedup_batch_only_columns', unwanted, sources) %}
    {% set offered = dedup_merge._without(sources, batch_only) %}
    {% set contract = dedup_merge._contract_columns(run, staged, offered) if run.settings.has_contract else [] %}
    {% set layout = dedup_merge._fresh_columns(run, offered, contract) if run.is_fresh
        else dedup_merge._changed_columns(run, described[1], offered, contract) %}

    {% set layout = dedup_merge._with_roles(run, dict(layout, is_staged=staged.is_filled), sources) %}
    {% set layout = dict(layout, shape=dedup_merge._shape_of(run, layout)) %}
    {% set layout = dedup_merge._through_features(run, 'columns', layout) %}
    {% do dedup_merge._seam('_check_width')(run, layout.columns) %}
    {% set layout = dedup_merge._with_outdated_state(run, layout) %}

    {% set sent_types = layout.sent | map(attribute='source.type') | list %}
    {% if contract or layout.unstored or sent_types != layout.sent | map(attribute='type') | list %}
        {% set layout = dedup_merge._with_fitted_types(run, staged, layout, contract) %}
    {% endif %}
    {% set losses = dedup_merge._seam('_storage_losses')(run, staged, layout) %}
    {% if run.settings.sql_options %}
        {% do dedup_merge._check_user_sql(run, layout) %}
    {% endif %}
    {{ return(dedup_merge._through_features(run, 'layout', dict(layout, findings=layout.findings + losses))) }}
{% endmacro %}


{#- Widens what can be widened. The casts that are left are checked on the batch's rows, so those must be staged. -#}
{% macro _with_fitted_types(run, staged, layout, contract) %}
    {% if not run.is_fresh %}
        {% do dedup_merge._widen_columns(run, layout, contract) %}
        {% do dedup_merge._adopt_extract_types(run, layout) %}
    {% endif %}
    {% set risky = dedup_merge._risky_casts(run, layout) %}
    {% if not risky %}
        {{ return(layout) }}
    {% endif %}
    {% if not staged.is_filled %}
        {% do dedup_merge._add_to_scratch(run, 'staged', staged.rows, dedup_merge._model_sql(run.sql)) %}
    {% endif %}
    {% set warnings = dedup_merge._check_casts(run, staged, layout, risky) %}
    {{ return(dict(layout, findings=layout.findings + warnings, is_staged=true)) }}
{% endmacro %}
