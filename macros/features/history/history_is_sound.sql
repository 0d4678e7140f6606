{% test history_is_sound(model) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set tested = dedup_merge._tested(model) %}
    {% set run = dedup_merge._tested_run(tested, 'history_is_sound') %}
    {% if not tested.options.history %}
        {% set problem = 'history_is_sound has no history to test.' %}
        {% do dedup_merge._fail(tested.name, problem, ['Set dedup_history: true on the model.']) %}
    {% elif run.found.kind != 'table' or not dedup_merge._has_history(run) %}
        {{ return(dedup_merge._no_applied_run_sql(run)) }}
    {% endif %}
    {% set layout = dedup_merge._logged_layout(run, run.past.shape) %}
    {% set history, rows = dedup_merge._open_history(run, layout), dedup_merge._table_rows(run, layout.columns) %}
    {% set now = dedup_merge._moment_sql(run, dedup_merge._time_literal(run.started, run.dialect), history.time_type) %}
    {% set naming %}
        select
            fault as dedup_problem,
            {{ dedup_merge._list(layout.key, '{slot} as {quoted}') }},
            valid_from as _valid_from,
            valid_to as _valid_to
        from {{ dedup_merge._unsound_keys(layout, history, rows, now) }}
    {% endset %}
    {% set select %}
        select *
        from {{ dedup_merge._cte('problems', naming) }} as problems
        {{ dedup_merge._where(tested.where) }}
    {% endset %}
    {{ return(dedup_merge._readable(select, shares=true)) }}
{% endtest %}
