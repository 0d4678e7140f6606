{#- The dry run's output, and its end. -#}
{% macro _report_plan(run, layout, batch, stored, suspects, changes, history, verdict) %}
    {% do dedup_merge._enter(run, 'report') %}
    {% set live = 'live rows: %d -> %d' % (stored.live, changes.live_after) %}
    {% set lines = [dedup_merge._counts_line(changes.counts), live] %}
    {% if run.touched.groups or run.touched.is_idle %}
        {% do lines.append('touched groups: ' ~ run.touched.size) %}
    {% endif %}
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
    {% if 'history' in run.session.lifted %}
        {% do lines.append('The history so far would be dropped.') %}
    {% endif %}
    {% if dedup_merge._misplaced_state(run) %}
        {% set log = dedup_merge._side_table(run.target, 'runs', run.settings.state_in) %}
        {% do lines.append('The state would move to the schema ' ~ log.schema ~ '.') %}
    {% endif %}
    {% if run.settings.history %}
        {% do lines.append('Versions and removals that the history would gain: ' ~ history.size) %}
    {% endif %}
    {% for name, figure in verdict.totals.items() %}
        {% do lines.append('total ' ~ name ~ ': ' ~ figure) %}
    {% endfor %}
    {% for action in dedup_merge._actions() + ['stale'] if changes.actions[action] %}
        {% do lines.append({'advanced': 'newer version only'}.get(action, action) ~ ': ' ~ changes.actions[action]) %}
        {% do lines.extend(dedup_merge._show_planned(run, layout, stored, changes, action)) %}
    {% endfor %}
    {% do lines.extend(dedup_merge._show_withheld(run, layout, batch, suspects, changes)) %}
    {% for finding in verdict.refusals %}
        {% do lines.append('The run would be refused: ' ~ finding.problem) %}
        {% do lines.extend(dedup_merge._refusal_details(run, finding, verdict.refusals) | map('indent', 2, true)) %}
    {% else %}
        {% do lines.append('No check would refuse the run.') %}
    {% endfor %}
    {% do dedup_merge._say(run.name, 'dry run; nothing was written.', lines) %}
    {% do dedup_merge._abandon(run) %}
{% endmacro %}


{#- A few keys and, where the action gives a stored row new values, the columns that differ. -#}
{% macro _show_planned(run, layout, stored, changes, action) %}
    {% set condition = dedup_merge._is_action([action]) %}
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
    {% set before = dedup_merge._rows_with_keys('before', changes.match, changes.copied or stored.rows, after) %}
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


{#- The keys that the run would leave alone, and why. -#}
{% macro _show_withheld(run, layout, batch, suspects, changes) %}
    {% set lines = [] %}
    {% if batch.erased %}
        {% do lines.append('erased keys, whose rows are stale: ' ~ dedup_merge._count(run, 'keys', batch.erased)) %}
        {% do lines.append('  ' ~ dedup_merge._example_keys(run, layout.key, batch.erased)) %}
    {% endif %}
    {% if suspects.held %}
        {% set held = dedup_merge._subset('held', suspects.with_held, dedup_merge._is_held()) %}
        {% do lines.append('held in quarantine: ' ~ suspects.held) %}
        {% do lines.append('  ' ~ dedup_merge._example_held_rows(run, layout, held, 'broken_rules')) %}
    {% endif %}
    {% if changes.counts.get('missing') %}
        {% set roster = changes.rosters | selectattr('suffix', 'equalto', 'missing') | first %}
        {% set grace = dedup_merge._counted(run.settings.absence_grace_hours, 'hour') %}
        {% set first_miss = dict(dedup_merge._column('first missed', 'timestamp', 0), slot='missed_at') %}
        {% set waiting = roster.rows if roster else dedup_merge._waiting_keys(run, layout) %}
        {% do lines.append('absent, and waiting out a grace of ' ~ grace ~ ': ' ~ changes.counts.missing) %}
        {% do lines.append('  ' ~ dedup_merge._example_keys(run, layout.key + [first_miss], waiting)) %}
    {% endif %}
    {{ return(lines) }}
{% endmacro %}
