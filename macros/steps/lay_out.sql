{#- Settles the table's columns, their parts and their types. Nothing is altered yet. -#}
{% macro _lay_out(run, staged) %}
    {% do dedup_merge._enter(run, 'lay out') %}
    {% if not (run.is_fresh or run.past.shape.key or run.past.lost) %}
        {% do dedup_merge._note_takeover(run) %}
    {% endif %}
    {% set described = dedup_merge._describe_each(run, [staged.rows] if run.is_fresh else [staged.rows, run.target]) %}
    {% set sources = described[0] %}
    {% if sources | length > 1500 or run.settings.changed_at_column or run.settings.deleted_at_column %}
        {% do dedup_merge._reject_unfit_batch(run, sources) %}
    {% endif %}

    {% set unwanted = run.settings.batch_only_columns %}
    {% set batch_only = dedup_merge._resolve_columns(run.name, 'dedup_batch_only_columns', unwanted, sources) %}
    {% set offered = dedup_merge._without(sources, batch_only) %}
    {% set contract = dedup_merge._contract_columns(run, staged, offered) if run.settings.has_contract else [] %}

    {% set layout = dedup_merge._fresh_columns(run, offered, contract) if run.is_fresh
        else dedup_merge._changed_columns(run, described[1], offered, contract) %}
    {% set layout = dedup_merge._with_roles(run, layout, sources) %}
    {% do dedup_merge._reject_unfit_roles(run, layout) %}
    {% set layout = dedup_merge._with_valid_from(run, layout) if run.settings.history else layout %}
    {% if 'erased' in run.session.state %}
        {% do dedup_merge._protect_digests(run, layout) %}
    {% endif %}
    {% do dedup_merge._reject_unfit_types(run, layout) %}
    {% do dedup_merge._seam('_check_width')(run, layout.columns) %}
    {% set layout = dedup_merge._with_shape(run, layout) %}

    {% set layout = dict(layout, is_staged=staged.is_filled) %}
    {% set sent_types = layout.sent | map(attribute='source.type') | list %}
    {% if contract or layout.passing or sent_types != layout.sent | map(attribute='type') | list %}
        {% set layout = dedup_merge._with_fitted_types(run, staged, layout, contract) %}
    {% endif %}
    {% if 'new_since on ' in (sql or '') %}
        {% do dedup_merge._check_watermarks(run, layout) %}
    {% endif %}
    {% set losses = dedup_merge._seam('_storage_losses')(run, staged, layout) %}
    {% set layout = dict(layout, findings=layout.findings + losses) %}
    {% if run.settings.holds_sql %}
        {% do dedup_merge._check_user_sql(run, layout) %}
    {% endif %}
    {% set holds_rows = run.settings.quarantine_when or 'held' in run.session.state %}
    {{ return(dedup_merge._with_quarantine(run, layout) if holds_rows else layout) }}
{% endmacro %}


{% macro _reject_unfit_batch(run, sources) %}
    {% if sources | length > 1500 %}
        {% do dedup_merge._fail(run.name, 'the batch has ' ~ (sources | length) ~ ' columns; the limit is 1500.',
            ['Split the model, or pack columns into a JSON or struct column.']) %}
    {% endif %}
    {% do dedup_merge._reject_added_name_clashes(run, sources) %}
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
        {% set select = dedup_merge._readable(dedup_merge._model_sql(run.sql)) %}
        {% do dedup_merge._execute(run, 'staged', 'insert into ' ~ staged.rows ~ ' ' ~ select) %}
    {% endif %}
    {% set warnings = dedup_merge._check_casts(run, staged, layout, risky) %}
    {{ return(dict(layout, findings=layout.findings + warnings, is_staged=true)) }}
{% endmacro %}
