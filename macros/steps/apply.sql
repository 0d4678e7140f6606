{#- Writes the state, then the table. Without a transaction, the open log row lets the next run tell
    whether the state belongs to a write that happened. -#}
{% macro _apply(run) %}
    {% do dedup_merge._announce(run, 'writing') %}
    {% if run.has_new_key and run.existing == 'table' %}
        {% do dedup_merge._seam('_drop_key_index')(run) %}
    {% endif %}
    {% if not run.is_fresh %}
        {% do dedup_merge._prepare_table(run) %}
    {% endif %}

    {% set changed = true if run.is_fresh or dedup_merge._rows_to('any', run.actions) or run.remembers or run.new_extracts
        or run.repair or run.dropped or run.is_reshaped else false %}
    {% do run.update(changed=changed, keeps_changes=changed and run.settings.change_log_runs > 0
        and run.kind != 'full_refresh' and not run.dropped and not run.is_reshaped and (run.is_fresh or 'extracts' not in run.outdated)) %}
    {% if not run.is_atomic and (changed or run.outdated or run.groups) %}
        {% do dedup_merge._open_log_row(run) %}
    {% endif %}
    {% do dedup_merge._write_state(run) %}

    {% if run.is_chunked %}
        {% if run.is_fresh %}
            {% do dedup_merge._create_table(run, run.target, 'false') %}
            {% do create_indexes(run.target) %}
            {% do dedup_merge._note_table_version(run) %}
            {% do run.update(rows_have_moved=true) %}
        {% endif %}
        {% do dedup_merge._write_in_chunks(run) %}
    {% elif run.is_fresh %}
        {% do dedup_merge._seam('_replace_table')(run) %}
    {% else %}
        {% do dedup_merge._write_around_indexes(run) %}
    {% endif %}
{% endmacro %}


{% macro _prepare_table(run) %}
    {% set reads_table = run.stored == run.table_rows %}
    {% if run.repair and run.repair.differing %}
        {% do dedup_merge._keep_repaired_rows(run) %}
    {% endif %}
    {#- A change of type moves the rows, so a repair by their addresses comes first. -#}
    {% if run.repair and run.dialect.locator %}
        {% do dedup_merge._repair_in_place(run) %}
    {% endif %}
    {% do dedup_merge._alter_table(run) %}
    {% if run.repair and not run.dialect.locator %}
        {% do dedup_merge._repair_by_key(run) %}
    {% endif %}
    {% if reads_table and run.settings.change_log_runs %}
        {% do run.update(stored=dedup_merge._table_rows(run)) %}
    {% endif %}
{% endmacro %}


{% macro _write_state(run) %}
    {% for suffix in run.outdated %}
        {% do dedup_merge._retire_state(run, suffix) %}
    {% endfor %}
    {% if run.remembers and not run.is_chunked %}
        {% do dedup_merge._remember_deletes(run, run.changes) %}
    {% endif %}
    {% if run.new_extracts %}
        {% do dedup_merge._remember_extracts(run) %}
    {% endif %}
    {% if run.groups %}
        {% do dedup_merge._remember_groups(run) %}
    {% endif %}
    {% if run.settings.change_log_runs and not run.keeps_changes
        and ('changes' not in run.state or 'changes' in run.outdated or run.columns | selectattr('is_new') | list) %}
        {#- No rows, but the columns, for the models that read it. -#}
        {% do dedup_merge._keep_images(run, 'after', condition='false') %}
    {% endif %}
    {% if run.keeps_changes and not run.is_fresh %}
        {% do dedup_merge._keep_images(run, 'before', run.stored) %}
    {% endif %}
    {% if run.keeps_changes and not run.is_atomic %}
        {% do dedup_merge._keep_images(run, 'after') %}
    {% endif %}
    {% if run.cut_off_number %}
        {#- That run kept the changes that it planned, and made only some. -#}
        {% do dedup_merge._forget(run, ['changes'], '= ' ~ run.cut_off_number) %}
    {% endif %}
{% endmacro %}


{#- Building an index once beats maintaining it only when the write is a large share of the table. -#}
{% macro _write_around_indexes(run) %}
    {% set rebuilds = run.settings.rebuild_indexes and dedup_merge._rows_to('any', run.actions) > run.live_before * run.sizes.rebuild_share %}
    {% if rebuilds and not run.dialect.rebuilds_indexes %}
        {% do dedup_merge._say(run.name, 'dedup_rebuild_indexes has no effect on ' ~ run.dialect.name ~ ', where no index can be set aside during a write.') %}
    {% endif %}
    {% set indexes = dedup_merge._seam('_droppable_indexes')(run) if rebuilds and run.dialect.rebuilds_indexes else [] %}
    {% do dedup_merge._execute(indexes | map(attribute='drop')) %}
    {% do dedup_merge._write(run, run.changes, run.actions) %}
    {% if indexes %}
        {% do dedup_merge._announce(run, 'rebuilding indexes') %}
        {% do dedup_merge._execute(run.dialect.before_indexing + indexes | map(attribute='create') | list) %}
        {% do run.update(probes=false) %}
    {% endif %}
{% endmacro %}
