{#- The dry run's output, and its end. -#}
{% macro _report_plan(run, plan) %}
    {% do dedup_merge._enter(run, 'report') %}
    {% set layout, stored, changes = plan.layout, plan.stored, plan.changes %}
    {% set live = 'live rows: %d -> %d' % (stored.live, changes.live_after) %}
    {% set lines = [dedup_merge._counts_line(changes.counts), live] %}
    {% if stored.repair %}
        {% set rows = stored.repair.removed ~ ' of the ' ~ stored.repair.stored_rows ~ ' stored rows.' %}
        {% do lines.append('A repair would first remove ' ~ rows) %}
    {% endif %}
    {% if run.is_fresh %}
        {% do lines.append('The table would be ' ~ ('replaced.' if run.found.kind else 'created.')) %}
    {% else %}
        {% set new, widened = layout.columns | selectattr('is_new'), layout.columns | selectattr('old_type') %}
        {% do lines.extend(dedup_merge._each(new, 'Column {name} would be added as {type}.')) %}
        {% do lines.extend(dedup_merge._each(widened, 'Column {name} would be widened from {old_type} to {type}.')) %}
        {% do lines.extend(dedup_merge._each(layout.dropped, 'Column {name} would be dropped.')) %}
    {% endif %}
    {% if dedup_merge._misplaced_state(run) %}
        {% set log = dedup_merge._side_table(run.target, 'runs', run.settings.state_in) %}
        {% do lines.append('The state would move to the schema ' ~ log.schema ~ '.') %}
    {% endif %}
    {% for feature in run.features if feature.describe %}
        {% do lines.extend(feature.describe(run, plan)) %}
    {% endfor %}
    {% for action in dedup_merge._actions() + ['stale'] if changes.actions[action] %}
        {% do lines.append({'advanced': 'newer version only'}.get(action, action) ~ ': ' ~ changes.actions[action]) %}
        {% do lines.extend(dedup_merge._show_planned(run, plan, action)) %}
    {% endfor %}
    {% for finding in plan.refusals %}
        {% do lines.append('The run would be refused: ' ~ finding.problem) %}
        {% do lines.extend(dedup_merge._refusal_details(run, finding, plan.refusals) | map('indent', 2, true)) %}
    {% else %}
        {% do lines.append('No check would refuse the run.') %}
    {% endfor %}
    {% do dedup_merge._say(run.name, 'dry run; nothing was written.', lines) %}
    {% do dedup_merge._abandon(run) %}
{% endmacro %}


{#- A few keys and, where the action gives a stored row new values, the columns that differ. -#}
{% macro _show_planned(run, plan, action) %}
    {% set layout, changes = plan.layout, plan.changes %}
    {% set condition = dedup_merge._is_action_sql([action]) %}
    {% if action not in dedup_merge._actions('phase', [3]) %}
        {{ return(['  ' ~ dedup_merge._example_keys(run, layout.key, changes.rows, condition)]) }}
    {% endif %}

    {% set order = dedup_merge._seam('_value_order_sql')(layout.key, 'changes') %}
    {% set choosing %}
        select *
        from {{ changes.rows }} as changes
        where {{ condition }}
        {{ dedup_merge._order_by(order) }}
        limit 5
    {% endset %}
    {% set after = dedup_merge._cte('after', choosing) %}
    {% set stored_rows = plan.candidates.copied or plan.stored.rows %}
    {% set before = dedup_merge._rows_with_keys('before', changes.match, stored_rows, after) %}
    {% set columns = layout.key + dedup_merge._without(layout.columns, (layout.key + [layout.changed_at]) | select) %}
    {% set shown = dedup_merge._shown_sql(columns, 'changes') %}
    {% set old_rows = dedup_merge._sample(run, shown, before ~ ' as changes', order, 5) %}
    {% set lines = [] %}
    {% for old, new in zip(old_rows, dedup_merge._sample(run, shown, after ~ ' as changes', order, 5)) %}
        {% do lines.append('  ' ~ dedup_merge._show_key(layout.key, new)) %}
        {% do lines.extend(dedup_merge._show_differences(columns, old, new)) %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
