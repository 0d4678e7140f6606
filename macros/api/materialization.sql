{#- The order of the steps. Each takes records and returns one; base/records.sql has their fields. -#}
{% materialization dedup_merge, default, supported_languages=['sql', 'python'] %}
    {% set run = dedup_merge._begin_run(dedup_merge._read_settings(), dedup_merge._seam('_thresholds')()) %}
    {% if model.language == 'python' %}
        {#- dbt lets only the materialization itself submit Python. -#}
        {% call statement(language='python') %}{{ dedup_merge._stage_python(run) }}{% endcall %}
    {% endif %}

    {% set run, staged = dedup_merge._stage(run) %}
    {% set layout = dedup_merge._lay_out(run, staged) %}
    {% set batch = dedup_merge._read_batch(run, staged, layout) %}
    {% set stored = dedup_merge._survey(run, layout, batch) %}
    {% set route = dedup_merge._choose_route(run, layout, batch, stored) %}
    {% set stored, suspects = dedup_merge._narrow(run, layout, batch, stored, route) %}
    {% set batch, suspects = dedup_merge._hold(run, layout, batch, suspects) %}
    {% set winners = dedup_merge._rank(run, layout, batch, suspects) %}
    {% set changes = dedup_merge._classify(run, layout, batch, stored, suspects, winners) %}
    {% set changes = dedup_merge._enlist(run, layout, batch, stored, suspects, changes) %}
    {% set history = dedup_merge._trace(run, layout, batch, stored, suspects, changes) %}
    {% set verdict = dedup_merge._guard(run, layout, batch, stored, suspects, changes, history) %}

    {% if run.is_dry %}
        {% do dedup_merge._report_plan(run, layout, batch, stored, suspects, changes, history, verdict) %}
    {% else %}
        {% set outcome = dedup_merge._apply(run, layout, batch, stored, changes, history, verdict) %}
        {% set totals = dedup_merge._verify(run, layout, stored, changes, verdict) %}
        {% do dedup_merge._record(run, layout, batch, stored, changes, history, totals, outcome) %}
        {% do dedup_merge._finish(run, layout, outcome) %}
    {% endif %}

    {% do dedup_merge._set_result_line(run, changes.counts) %}
    {{ return({'relations': [] if run.is_dry else [run.target]}) }}
{% endmaterialization %}
