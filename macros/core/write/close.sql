{#- Logs the run as applied, and lets go of the scratch tables and of the state that no undo can need any more.
    In a transaction the tidying goes out with the log row. Without one, nothing may delay that row. -#}
{% macro _close(run, plan, entry, is_open) %}
    {% do dedup_merge._enter(run, 'record') %}
    {% if run.dialect.commits_as_one %}
        {% do dedup_merge._tidy_session(run, plan, entry) %}
    {% endif %}
    {% set computed = {} if run.dialect.commits_as_one else dedup_merge._version_to_log(run, plan) %}
    {% if is_open %}
        {% do dedup_merge._set_status(run, 'applied', computed) %}
    {% else %}
        {% do dedup_merge._append_log(run, 'applied', entry, computed) %}
    {% endif %}
    {% if run.session.state != ['runs'] or plan.layout.outdated %}
        {% do dedup_merge._tidy_state(run, plan, entry) %}
    {% endif %}
    {% if not run.dialect.commits_as_one %}
        {% do dedup_merge._tidy_session(run, plan, entry) %}
    {% endif %}
{% endmacro %}


{#- Keeps what later runs read of the state small, or within reach of an index. -#}
{% macro _tidy_state(run, plan, entry) %}
    {% set layout = plan.layout %}
    {% do dedup_merge._drop_retired_state(run) %}
    {% for feature in run.features if feature.tidy %}
        {% do feature.tidy(run, plan) %}
    {% endfor %}
    {% if plan.batch.new_extracts and layout.scope %}
        {% do dedup_merge._prune_extracts(run) %}
    {% endif %}
    {% set may_be_spare = plan.rosters or entry.changes_kept or layout.outdated %}
    {% for suffix in dedup_merge._state_that(run, 'is_roster') if may_be_spare and suffix in run.session.state %}
        {% do dedup_merge._prune_roster(run, suffix) %}
    {% endfor %}
    {% if dedup_merge._indexes_deletes(run, layout, plan.changes) %}
        {% do dedup_merge._index_state(run, 'deletes', dedup_merge._numbered_key(layout)) %}
    {% endif %}
    {% if 'senders' in run.session.state and dedup_merge._indexes_senders(plan.candidates) %}
        {% do dedup_merge._index_state(run, 'senders', dedup_merge._numbered_key(layout)) %}
    {% endif %}
{% endmacro %}


{#- The spare senders are found by the package's own joins, and then reached by the engine's choice of one. -#}
{% macro _tidy_session(run, plan, entry) %}
    {% set spare = plan.changes.senders and plan.candidates.senders
        and dedup_merge._spare_senders(run, plan, can_be_undone=entry.get('changes_kept')) %}
    {% do dedup_merge._seam('_end_planning')(run) %}
    {% if spare %}
        {% do dedup_merge._prune_senders(run, plan, spare) %}
    {% endif %}
    {% do dedup_merge._drop_scratch(run, keeps_claim=true) %}
{% endmacro %}


{#- The log's values for what was planned, which a refusal logs too. -#}
{% macro _planned_entry(plan) %}
    {% set changes = plan.changes %}
    {{ return(dict(
        changes.counts,
        deleted_by_marker=changes.causes.marker,
        deleted_by_expiry=changes.causes.expiry,
        deleted_by_absence=changes.causes.absence,
        ties=changes.ties,
        live_before=plan.stored.live,
        live_after=plan.stored.live,
        **plan.figures
    )) }}
{% endmacro %}


{% macro _applied_entry(run, plan) %}
    {#- The row tells of the model's hooks even after they are gone from the model. -#}
    {% set hooks_write = (pre_hooks or post_hooks)
        and dedup_merge._may_write_rows(model, dedup_merge._hooks_of(model)) %}
    {% set entry = dict(
        dedup_merge._planned_entry(plan),
        live_after=plan.changes.live_after,
        changed=plan.is_change,
        shape=dedup_merge._json(plan.layout.shape),
        amended_by='hook that may write rows #' ~ invocation_id if hooks_write else none,
        removed_by_repair=plan.stored.repair.removed if plan.stored.repair else 0
    ) %}
    {% for feature in run.features if feature.log_entry %}
        {% do entry.update(feature.log_entry(run, plan)) %}
    {% endfor %}
    {{ return(entry) }}
{% endmacro %}
