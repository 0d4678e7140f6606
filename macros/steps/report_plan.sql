{#- The dry run's output. -#}
{% macro _report_plan(run) %}
    {% set lines = [dedup_merge._counts_line(run.counts), 'live rows: ' ~ run.live_before ~ ' -> ' ~ run.live_after] %}
    {% if run.repair %}
        {% do lines.append('A repair would first remove ' ~ run.repair.removed ~ ' of the ' ~ run.repair.stored_rows ~ ' stored rows.') %}
    {% endif %}
    {% if run.kind != 'incremental' %}
        {% do lines.append('The table would be ' ~ ('replaced.' if run.existing else 'created.')) %}
    {% else %}
        {% do lines.extend(dedup_merge._each(run.columns | selectattr('is_new'), 'Column {name} would be added as {type}.')
            + dedup_merge._each(run.columns | selectattr('old_type'), 'Column {name} would be widened from {old_type} to {type}.')
            + dedup_merge._each(run.dropped, 'Column {name} would be dropped.')) %}
    {% endif %}
    {% for name, figure in (run.totals or {}).items() %}
        {% do lines.append('total ' ~ name ~ ': ' ~ figure) %}
    {% endfor %}
    {% for action in dedup_merge._actions('any') + ['stale'] if run.actions[action] %}
        {% do lines.extend(dedup_merge._show_planned(run, action)) %}
    {% endfor %}
    {% for finding in run.findings %}
        {% do lines.append('The run would be refused: ' ~ finding.problem) %}
        {% do lines.extend(finding.details | map('indent', 2, true)) %}
    {% else %}
        {% do lines.append('No check would refuse the run.') %}
    {% endfor %}
    {% do dedup_merge._say(run.name, 'dry run; nothing was written.', lines) %}
{% endmacro %}


{% macro _show_planned(run, action) %}
    {% set label = {'advanced': 'newer version only'}.get(action, action) ~ ': ' ~ run.actions[action] %}
    {% set condition = "action = '" ~ action ~ "'" %}
    {% if action not in ['updated', 'restored', 'advanced'] %}
        {{ return([label, '  ' ~ dedup_merge._example_keys(run.key, run.changes, condition)]) }}
    {% endif %}

    {% set order = dedup_merge._seam('_value_order_sql')(run.key, 'changes') | join(', ') %}
    {% set after = '(select * from ' ~ run.changes ~ ' as changes where ' ~ condition ~ ' order by ' ~ order ~ ' limit 5)' %}
    {% set before = dedup_merge._rows_with_keys(run.key, run.stored, after, run.null_columns) %}
    {% set columns = run.key + dedup_merge._without(run.columns, run.key + ([run.changed_at] if run.changed_at else [])) %}
    {% set shown = dedup_merge._shown_sql(columns, 'changes') %}
    {% set lines = [label] %}
    {% for old, new in zip(dedup_merge._sample(shown, before ~ ' as changes', order, 5), dedup_merge._sample(shown, after ~ ' as changes', order, 5)) %}
        {% do lines.append('  ' ~ dedup_merge._show_key(run.key, new)) %}
        {% do lines.extend(dedup_merge._show_differences(columns, old, new)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
