{#- Logs the run as applied, and lets go of the scratch tables and of the state that no undo can need any more.
    In a transaction the tidying goes out with the log row. Without one, nothing may delay that row. -#}
{% macro _record(run, layout, batch, stored, changes, history, totals, outcome) %}
    {% do dedup_merge._enter(run, 'record') %}
    {% if history.size and run.is_atomic %}
        {% do dedup_merge._keep_written_events(run, layout, history, history.rows, outcome.match) %}
    {% endif %}
    {% if outcome.keeps_changes %}
        {% do dedup_merge._log_written_changes(run, layout, dict(changes, match=outcome.match)) %}
    {% endif %}
    {% if run.dialect.commits_as_one %}
        {% do dedup_merge._tidy_session(run) %}
    {% endif %}
    {% if outcome.has_log_row %}
        {% do dedup_merge._close_log_row(run) %}
    {% else %}
        {% set entry = dedup_merge._applied_entry(layout, stored, changes, totals, outcome) %}
        {% do dedup_merge._append_log(run, 'applied', entry) %}
    {% endif %}
    {% if run.session.state != ['runs'] or layout.outdated %}
        {% do dedup_merge._tend_state(run, layout, batch, changes, outcome) %}
    {% endif %}
    {% if not run.dialect.commits_as_one %}
        {% do dedup_merge._tidy_session(run) %}
    {% endif %}
{% endmacro %}


{#- Keeps what later runs read of the state small, or within reach of an index. -#}
{% macro _tend_state(run, layout, batch, changes, outcome) %}
    {% do dedup_merge._drop_retired_state(run) %}
    {% if outcome.changed and 'changes' in run.session.state or layout.groups or 'changes' in layout.outdated %}
        {% do dedup_merge._prune_changes(run, layout) %}
    {% endif %}
    {% if batch.new_extracts and layout.scope %}
        {% do dedup_merge._prune_extracts(run) %}
    {% endif %}
    {% set may_be_spare = changes.rosters or outcome.keeps_changes or 'changes' in layout.outdated %}
    {% for suffix in (dedup_merge._state_that('is_roster') if may_be_spare else []) if suffix in run.session.state %}
        {% do dedup_merge._prune_roster(run, suffix) %}
    {% endfor %}
    {% if dedup_merge._indexes_changes(run, changes, outcome) %}
        {% do dedup_merge._index_state(run, 'changes', [dedup_merge._column('_dedup_run_number', 'bigint', 0)]) %}
    {% endif %}
    {% if dedup_merge._indexes_deletes(run, layout, changes) %}
        {% do dedup_merge._index_state(run, 'deletes', dedup_merge._deleted_key(layout)) %}
    {% endif %}
{% endmacro %}


{% macro _tidy_session(run) %}
    {% do dedup_merge._seam('_end_planning')(run) %}
    {% do dedup_merge._drop_scratch(run) %}
{% endmacro %}
