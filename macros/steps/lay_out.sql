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
    {% do plan_columns(run, offered, dedup_merge._contract_columns(run, offered)) %}
    {% do dedup_merge._assign_roles(run, batch) %}
    {% do dedup_merge._seam('_check_width')(run) %}
    {% do dedup_merge._compare_shapes(run) %}
    {% do dedup_merge._check_user_sql(run) %}

    {% set risky = dedup_merge._risky_casts(run) %}
    {% if risky and run.unstaged %}
        {% do dedup_merge._execute('insert into ' ~ run.staged ~ ' ' ~ run.pop('unstaged')) %}
    {% endif %}
    {% if risky %}
        {% do dedup_merge._check_casts(run, risky) %}
    {% endif %}
{% endmacro %}
