{#- The ways in which a run or an operation ends. -#}


{% macro _commit(run) %}
    {% do dedup_merge._drop_scratch(run) %}
    {% do (dedup_merge._seam('_end') if run.dialect.commits_as_one else dedup_merge._release_claim)(run) %}
{% endmacro %}


{#- Commits, and goes on without letting another run in. -#}
{% macro _commit_so_far(run) %}
    {% do (dedup_merge._seam('_commit_chunk') if run.dialect.commits_as_one else dedup_merge._send_held)(run) %}
{% endmacro %}


{% macro _roll_back(run) %}
    {% do (dedup_merge._seam('_roll_back') if run.dialect.commits_as_one else dedup_merge._drop_held)(run) %}
{% endmacro %}


{% macro _abandon(run) %}
    {% do dedup_merge._roll_back(run) %}
    {% do dedup_merge._commit(run) %}
{% endmacro %}


{#- Fails without a log row. -#}
{% macro _give_up(run, problem, details=[]) %}
    {% do dedup_merge._abandon(run) %}
    {% do dedup_merge._fail(run.name, problem, details) %}
{% endmacro %}


{% macro _refuse(run, problem, details) %}
    {% do dedup_merge._refuse_on(run, [dedup_merge._new_finding(problem, details)]) %}
{% endmacro %}


{#- Refuses the run if there are findings that stand. A `plan` gives the log row its figures. -#}
{% macro _refuse_on(run, findings, plan=none) %}
    {% set refusals = findings and dedup_merge._unlifted(run, findings) %}
    {% if refusals %}
        {% do dedup_merge._log_and_fail(run, refusals, plan) %}
    {% endif %}
{% endmacro %}


{#- Jinja cannot catch an error, so the log row is committed first and the error raised after it. -#}
{% macro _log_and_fail(run, findings, plan) %}
    {% do dedup_merge._enter(run, 'refuse') %}
    {% do dedup_merge._roll_back(run) %}
    {% do dedup_merge._claim(run) if run.session.claim_is_due %}
    {#- The rollback let go of the lock, so the log is read again. A new log would be in the way of a lost one. -#}
    {% set again = none if run.is_dry else dedup_merge._read_state(run) %}
    {% if again and 'runs' not in dedup_merge._lost_state(again, model) %}
        {% set entry = dedup_merge._planned_entry(plan) if plan else {} %}
        {% set reason = findings | map(attribute='problem') | join(' ') %}
        {% do dedup_merge._append_log(again, 'refused', dict(entry, reason=reason)) %}
    {% endif %}
    {% do dedup_merge._commit(run) %}

    {% set effect = ' The chunks before this one stay written.' if run.session.has_committed
        else ' Nothing was written.' %}
    {% set messages = [] %}
    {% for finding in findings %}
        {% set problem = finding.problem ~ (effect if loop.first else '') %}
        {% set details = dedup_merge._refusal_details(run, finding, findings) %}
        {% do messages.append(dedup_merge._message(run.name, problem, details)) %}
    {% endfor %}
    {% do dedup_merge._raise(messages | join('\n')) %}
{% endmacro %}


{% macro _counts_line(counts) %}
    {{ return(counts.items() | map('join', '=') | join(' ')) }}
{% endmacro %}


{#- dbt v2 keeps only the number of rows, so there the line is logged. -#}
{% macro _set_result_line(run, counts) %}
    {% set line = ('PLAN ' if run.is_dry else '') ~ dedup_merge._counts_line(counts) %}
    {% do dedup_merge._say(run.name, line) if dedup_merge._is_dbt_v2() %}
    {% do store_raw_result(
        'main',
        message=line,
        code='PLAN' if run.is_dry else 'MERGE',
        rows_affected=counts.inserted + counts.updated + counts.restored + counts.deleted
    ) %}
{% endmacro %}
