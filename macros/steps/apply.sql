{#- Writes the state, then the table. Where the two do not commit as one, an open log row lets the next run tell
    whether the state belongs to a write that happened. -#}
{% macro _apply(run, layout, batch, stored, changes, history, verdict) %}
    {% do dedup_merge._enter(run, 'apply') %}
    {% do dedup_merge._announce(run, 'writing') %}
    {% set planned = dedup_merge._planned_entry(stored, changes, verdict.totals) %}
    {% if run.found.kind == 'table' and run.past.shape.key not in [[], layout.shape.key] %}
        {% do dedup_merge._seam('_drop_key_index')(run) %}
    {% endif %}
    {% set alters = dedup_merge._alters_columns(layout) or layout.columns | selectattr('is_new') | list %}
    {% if not run.is_fresh and (stored.repair or alters) %}
        {% do dedup_merge._prepare_table(run, layout, stored.repair, alters, planned) %}
    {% endif %}

    {% set outcome = dedup_merge._outcome_of(run, layout, batch, stored, changes, history) %}
    {% if outcome.has_log_row %}
        {% do dedup_merge._open_log_row(run, layout, stored, changes, verdict, outcome) %}
    {% endif %}
    {% do dedup_merge._write_state(run, layout, batch, changes, history, verdict, outcome) %}

    {#- A row that this run has rewritten is no longer at the address at which it was read. -#}
    {% set is_retyped = layout.columns | selectattr('old_type') | list %}
    {% set have_moved = run.is_fresh or is_retyped or stored.repair and layout.filled %}
    {% set edit = dedup_merge._edit_of(layout, changes, by_address=not have_moved) %}
    {% if run.is_chunked %}
        {% do dedup_merge._write_in_chunks(run, layout, changes, history, edit, planned) %}
        {#- A row that leaves the quarantine must be in the table first. -#}
        {% do dedup_merge._replace_rosters(run, changes.rosters) %}
    {% elif run.is_fresh %}
        {% set findings = dedup_merge._seam('_replace_table')(run, layout, changes, verdict.replacement) %}
        {% do dedup_merge._refuse_on(run, findings, planned) %}
    {% elif dedup_merge._rebuilds_indexes(run, stored, changes) %}
        {% do dedup_merge._write_around_indexes(run, edit, planned) %}
        {{ return(dict(outcome, match=dict(changes.match, probes=false))) }}
    {% else %}
        {% do dedup_merge._refuse_on(run, dedup_merge._write(run, edit), planned) %}
    {% endif %}
    {{ return(outcome) }}
{% endmacro %}


{% macro _outcome_of(run, layout, batch, stored, changes, history) %}
    {% set loses_meaning = layout.dropped or layout.resettled %}
    {% set changed = true if run.is_fresh or dedup_merge._rows_to(changes.actions) or changes.remembers
        or batch.new_extracts or history.size or stored.repair or loses_meaning
        or changes.rosters | selectattr('is_changed') | list else false %}
    {% set can_be_undone = run.kind == 'first_load'
        or not (run.is_fresh or loses_meaning or 'extracts' in layout.outdated) %}
    {{ return(dedup_merge._new_outcome(
        changed=changed,
        keeps_changes=changed and can_be_undone and run.settings.change_log_runs > 0,
        has_log_row=not run.is_atomic and (changed or layout.outdated or layout.groups or changes.rosters),
        match=changes.match,
        followed=run.touched and dedup_merge._followed_after(run, layout, changes, changed)
    )) }}
{% endmacro %}


{% macro _open_log_row(run, layout, stored, changes, verdict, outcome) %}
    {% set entry = dedup_merge._applied_entry(layout, stored, changes, verdict.totals, outcome) %}
    {% set open_write = none if run.is_chunked else dedup_merge._describe_write(run, changes.actions) %}
    {% set status = 'incomplete' if run.is_chunked else 'pending' %}
    {% set staying = run.session.state | reject('in', layout.outdated) | join(' ') %}
    {% do dedup_merge._append_log(run, status, dict(entry, open_write=open_write, state_tables=staying)) %}
{% endmacro %}


{#- Makes real the repair and the schema change that the steps so far saw through a projection. -#}
{% macro _prepare_table(run, layout, repair, alters, planned) %}
    {% do dedup_merge._begin_amendment(run, 'repair' if repair else 'schema change') %}
    {% if repair and repair.differing %}
        {% do dedup_merge._keep_repaired_rows(run, layout, repair) %}
    {% endif %}
    {#- A change of type moves the rows, so a repair by their addresses comes first. -#}
    {% if repair and run.dialect.locator %}
        {% set findings = dedup_merge._write(run, dedup_merge._repair_in_place(run, layout, repair)) %}
        {% do dedup_merge._refuse_on(run, findings, planned) %}
    {% endif %}
    {% if alters %}
        {% do dedup_merge._alter_with_state(run, layout, planned) %}
    {% endif %}
    {% if repair and not run.dialect.locator %}
        {% set findings = dedup_merge._write(run, dedup_merge._repair_by_key(layout, repair)) %}
        {% do dedup_merge._refuse_on(run, findings, planned) %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
{% endmacro %}


{#- State that is merely narrower is widened when it is next added to. State of another type could not be read. -#}
{% macro _alter_with_state(run, layout, planned) %}
    {% set following = layout.columns | selectattr('follows_data') | list %}
    {% for suffix, copies in dedup_merge._copies_in_state(run, layout, following).items() %}
        {% do dedup_merge._fit_state(run, suffix, copies) %}
    {% endfor %}
    {% do dedup_merge._refuse_on(run, dedup_merge._seam('_alter_table')(run, layout), planned) %}
    {% for line in dedup_merge._each(following, '{name} follows its data from {old_type} to {type}.') %}
        {% do dedup_merge._say(run.name, line) %}
    {% endfor %}
{% endmacro %}


{% macro _write_state(run, layout, batch, changes, history, verdict, outcome) %}
    {% if run.past.lost or run.settings.change_log_runs %}
        {% do dedup_merge._forget_lost_changes(run) %}
    {% endif %}
    {% for suffix in layout.outdated %}
        {% do dedup_merge._retire_state(run, layout, suffix) %}
    {% endfor %}
    {% if run.settings.history %}
        {% do dedup_merge._keep_planned_events(run, layout, history) %}
    {% endif %}
    {% if changes.remembers and not run.is_chunked %}
        {% do dedup_merge._remember_deletes(run, layout, changes.rows) %}
    {% endif %}
    {% if changes.rosters and not run.is_chunked %}
        {% do dedup_merge._replace_rosters(run, changes.rosters) %}
    {% endif %}
    {% if batch.new_extracts %}
        {% do dedup_merge._append_state(run, 'extracts', dedup_merge._extract_columns(layout), batch.new_extracts) %}
    {% endif %}
    {% if layout.groups %}
        {% do dedup_merge._remember_groups(run, layout, verdict.planned_groups) %}
    {% endif %}
    {% if run.settings.change_log_runs %}
        {% do dedup_merge._log_planned_changes(run, layout, changes, outcome) %}
    {% endif %}
    {% if run.past.last.followed and (run.is_fresh or run.past.cut_off_number) %}
        {#- No undo could bring back the table that the earlier positions describe. -#}
        {% do dedup_merge._forget_positions(run) %}
    {% endif %}
    {% if run.past.cut_off_number %}
        {#- That run kept the changes that it planned, and made only some. -#}
        {% do dedup_merge._forget(run, ['changes'], '= ' ~ run.past.cut_off_number) %}
    {% endif %}
{% endmacro %}


{% macro _write_around_indexes(run, edit, planned) %}
    {% set restoring = dedup_merge._seam('_set_indexes_aside')(run) %}
    {% if restoring is none %}
        {% set problem = 'dedup_rebuild_indexes has no effect on ' ~ run.dialect.name %}
        {% do dedup_merge._say(run.name, problem ~ ', where no index can be set aside during a write.') %}
    {% endif %}
    {% do dedup_merge._refuse_on(run, dedup_merge._write(run, edit), planned) %}
    {% if restoring %}
        {% do dedup_merge._announce(run, 'rebuilding indexes') %}
        {% do dedup_merge._execute(run, 'rebuild index', restoring) %}
    {% endif %}
{% endmacro %}
