{#- Looks at the stored table: how to reach it, how many rows are live, and whether it needs repair. -#}
{% macro _survey(run) %}
    {% do run.update(live_before=0, probes=false) %}
    {% if run.is_fresh %}
        {% if run.existing %}
            {% do dedup_merge._seam('_plan_replacement')(run) %}
        {% endif %}
        {{ return(none) }}
    {% endif %}

    {% do run.update(table_rows=dedup_merge._table_rows(run, pending=true)) %}
    {% set expected = none if run.is_reshaped or run.cut_off_number else run.last.get('live_after') %}
    {% set is_large = expected is not none and expected >= run.sizes.large_table %}
    {% do run.update(probes=is_large and not run.judges_absence and not run.expire_when
        and run.batch_rows <= expected * run.sizes.probe_share and dedup_merge._can_probe(run)) %}

    {#- Counting would cost a small batch a scan of the table, so the last run's figure stands unless a limit rests on it. -#}
    {% if run.probes and not run.settings.limits.values() | selectattr('max_fraction', 'defined') | list %}
        {% do run.update(live_before=expected) %}
    {% elif not is_large or dedup_merge._count_live(run) != expected %}
        {#- A large table that has the rows that the last run left is trusted to have one per key. -#}
        {% if dedup_merge._count_live(run, with_repeats=true) is none %}
            {% do dedup_merge._plan_repair(run) %}
            {% do run.update(probes=false) %}
            {% do dedup_merge._count_live(run) %}
        {% endif %}
    {% endif %}
    {% do run.update(stored=run.table_rows) %}
{% endmacro %}


{% macro _can_probe(run) %}
    {{ return(run.dialect.probes_indexes and run.null_columns | length <= 4
        and not run.key | selectattr('old_type') | list and dedup_merge._seam('_has_key_index')(run)) }}
{% endmacro %}


{#- Sets and returns the number of live rows; returns none if asked to look for repeated keys and there are some. -#}
{% macro _count_live(run, with_repeats=false) %}
    {% set repeats = '(select count(*) from ' ~ dedup_merge._repeated_keys(run.key, run.table_rows) ~ ' as repeated)' if with_repeats else '0' %}
    {% set counted = dedup_merge._query(
        'select count(*) as live, ' ~ repeats ~ ' as repeats from ' ~ run.table_rows ~ ' as stored where ' ~ dedup_merge._is_live(run)
    )[0] %}
    {% do run.update(live_before=counted.live | int) %}
    {{ return(none if counted.repeats else run.live_before) }}
{% endmacro %}
