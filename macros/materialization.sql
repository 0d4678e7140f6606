{#- The order of the steps. Each reads `run` and adds to it; docs/design.md says what. -#}
{% materialization dedup_merge, default %}
    {% set run = dedup_merge._new_run(dedup_merge._read_settings(), this) %}
    {% do dedup_merge._begin_run(run) %}

    {% do dedup_merge._stage(run) %}
    {% do dedup_merge._lay_out(run) %}
    {% do dedup_merge._read_batch(run) %}
    {% do dedup_merge._survey(run) %}
    {% do dedup_merge._narrow(run) %}
    {% do dedup_merge._rank(run) %}
    {% do dedup_merge._classify(run) %}
    {% do dedup_merge._guard(run) %}

    {% if run.is_dry %}
        {% do dedup_merge._report_plan(run) %}
        {% do dedup_merge._abandon(run) %}
    {% else %}
        {% do dedup_merge._apply(run) %}
        {% do dedup_merge._verify(run) %}
        {% do dedup_merge._record(run) %}
        {% do dedup_merge._finish_run(run) %}
    {% endif %}

    {% do dedup_merge._set_result_line(run) %}
    {{ return({'relations': [] if run.is_dry else [run.target]}) }}
{% endmaterialization %}
