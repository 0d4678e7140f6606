{#- What a run adds to the change log, and what it drops. -#}


{% macro _check_change_log_names(run, layout) %}
    {% set names = dedup_merge._change_log_columns(run.dialect) if run.settings.change_log_runs else [] %}
    {% do dedup_merge._reject_reserved_names(run, 'the change log', layout.columns, names,
        'Rename the column in the model, or unset dedup_change_log_runs, which drops the changes kept so far.') %}
    {{ return(layout) }}
{% endmacro %}


{% macro _change_log_entry(run, plan) %}
    {% set layout = plan.layout %}
    {% set can_be_undone = run.kind == 'first_load'
        or not (run.is_fresh or layout.dropped or layout.changed_settings or 'extracts' in layout.outdated) %}
    {{ return({'changes_kept': plan.is_change and can_be_undone and run.settings.change_log_runs > 0}) }}
{% endmacro %}


{% macro _keep_rows_before(run, plan) %}
    {% set layout, is_wanted = plan.layout, run.settings.change_log_runs %}
    {% if run.past.shape.key and 'changes' not in run.found.suffixes %}
        {% do dedup_merge._end_undo(run, 'run_number < ' ~ run.past.number) %}
    {% endif %}
    {% if run.past.cut_off_number %}
        {#- That run kept the rows before all changes that it planned, and made only some. -#}
        {% do dedup_merge._forget(run, ['changes'], '= ' ~ run.past.cut_off_number) %}
    {% endif %}
    {% set is_kept = dedup_merge._change_log_entry(run, plan).changes_kept %}
    {% set has_new_columns = layout.columns | selectattr('is_new') | list %}
    {% if is_kept and not run.is_fresh %}
        {% set rows = dedup_merge._rows_before_write(run, plan) %}
        {% do dedup_merge._keep_images(run, layout, plan.changes, 'before', rows) %}
    {% elif is_wanted and not is_kept and (has_new_columns or not dedup_merge._has_state(run, layout, 'changes')) %}
        {#- No rows, but the columns, for the models that read it. -#}
        {% do dedup_merge._keep_images(run, layout, plan.changes, 'after', condition='false') %}
    {% endif %}
{% endmacro %}


{#- Rows that are read back have defaults and triggers in the picture. -#}
{% macro _keep_rows_after(run, plan, part) %}
    {% if dedup_merge._change_log_entry(run, plan).changes_kept %}
        {% do dedup_merge._keep_images(run, plan.layout, part, 'after', part.written) %}
    {% endif %}
{% endmacro %}


{#- Keeps the changed keys' rows, `before` or `after`, as `rows` has them or, without it, as the change set does.
    That may also be a part of one. -#}
{% macro _keep_images(run, layout, changes, image, rows=none, condition=none) %}
    {% set has_image = dedup_merge._leads_to_sql(['update', 'delete' if image == 'before' else 'insert']) %}
    {% set changed = dedup_merge._subset('changed', changes.rows, dedup_merge._all([has_image, condition])) %}
    {% set select %}
        select changes.action, changes.cause, {{ dedup_merge._list(layout.columns, 'imaged.{slot}') }}
        from {{ changed }} as changes
        {{ dedup_merge._lookup_join(changes.match, rows, 'imaged', 'changes') }}
        where imaged.found
    {% endset %}
    {% set images = dedup_merge._cte('images', select) if rows else changed %}
    {% do dedup_merge._append_state(run, 'changes', layout.columns, images, {
        'action': 'action',
        'cause': "nullif(cause, '')",
        'image': dedup_merge._typed_literal(image, run.dialect.varchar)
    }) %}
{% endmacro %}


{#- Lets go of the changes that no undo can need any more. A run's rows are read by its number, and a large table's
    change log may also hold a whole first load. -#}
{% macro _prune_changes(run, plan) %}
    {% set is_outdated = 'changes' in plan.layout.outdated %}
    {% set kept = dedup_merge._undoable_runs(run) if plan.is_change and not is_outdated else [] %}
    {% set oldest = (kept[:run.settings.change_log_runs] + [run.past.number]) | min %}
    {% if is_outdated or kept and kept | min < oldest %}
        {% do dedup_merge._end_undo(run, 'run_number < ' ~ oldest) %}
        {% do dedup_merge._forget(run, ['changes'], '< ' ~ oldest) %}
    {% endif %}
    {% set is_large = plan.changes.live_after >= run.thresholds.large_table %}
    {% if is_large and dedup_merge._change_log_entry(run, plan).changes_kept %}
        {% do dedup_merge._index_state(run, 'changes', [dedup_merge._column('_dedup_run_number', 'bigint', 0)]) %}
    {% endif %}
{% endmacro %}
