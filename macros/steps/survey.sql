{#- Looks at the stored table: how to reach it, how many rows are live, and whether it needs repair. -#}
{% macro _survey(run) %}
    {% do run.update(live_before=0, probes=false) %}
    {% if run.is_fresh %}
        {{ return(none) }}
    {% endif %}

    {% do run.update(table_rows=dedup_merge._table_rows(run, pending=true)) %}
    {% set expected = none if run.is_reshaped or run.cut_off_number else run.last.get('live_after') %}
    {% set is_large = expected is not none and expected >= run.sizes.large_table %}
    {% do run.update(probes=is_large and not run.judges_absence and not run.expire_when
        and run.batch_rows <= expected * run.sizes.probe_share and dedup_merge._can_probe(run)) %}

    {% set has_repeats = dedup_merge._survey_large_table(run, expected) if is_large else dedup_merge._count_stored(run, run.table_rows) %}
    {% if has_repeats %}
        {% do dedup_merge._plan_repair(run) %}
        {% do run.update(probes=false) %}
        {% do dedup_merge._count_stored(run) %}
    {% endif %}
    {% do run.update(stored=run.table_rows) %}
{% endmacro %}


{% macro _can_probe(run) %}
    {{ return(run.dialect.probes_indexes and run.null_columns | length <= 4
        and not run.key | selectattr('old_type') | list and dedup_merge._seam('_has_key_index')(run)) }}
{% endmacro %}


{#- Returns whether a key repeats. The search covers every stored row that the run can meet, and all rows
    once the table is seen to have changed since the last run. -#}
{% macro _survey_large_table(run, expected) %}
    {% set is_unique = dedup_merge._seam('_is_known_unique')(run) %}
    {% set meets_most_rows = run.judges_absence or run.expire_when or not run.probes and run.batch_rows > expected / 2 %}
    {% if not is_unique and (meets_most_rows or run.table_version) %}
        {{ return(dedup_merge._count_stored(run, run.table_rows)) }}
    {% endif %}

    {#- Counting would cost a small batch a scan of the table, so the last run's figure stands unless a limit rests on it. -#}
    {% set carries_on = run.probes and not run.settings.limits.values() | selectattr('max_fraction', 'defined') | list %}
    {% if is_unique and carries_on %}
        {% do run.update(live_before=expected) %}
        {{ return(false) }}
    {% endif %}
    {% set has_repeats = dedup_merge._count_stored(run, none if is_unique else dedup_merge._rows_met(run), expected if carries_on else none) %}
    {{ return(has_repeats or run.live_before != expected and dedup_merge._count_stored(run, run.table_rows)) }}
{% endmacro %}


{% macro _rows_met(run) -%}
    (
        select {{ dedup_merge._list(run.key, 'stored.{slot}') }}
        from {{ dedup_merge._keys_of(run.key, run.batch) }} as sent
        {{ dedup_merge._lookup_join(run, run.table_rows, 'stored', 'sent') }}
        where stored.found
    )
{%- endmacro %}


{#- Sets the number of live rows, and returns whether a key repeats among the `searched` rows. -#}
{% macro _count_stored(run, searched=none, known_live=none) %}
    {% set live = '(select count(*) from ' ~ run.table_rows ~ ' as stored where ' ~ dedup_merge._is_live(run) ~ ')' %}
    {% set repeats = '(select count(*) from ' ~ dedup_merge._repeated_keys(run.key, searched) ~ ' as repeated)' if searched else 0 %}
    {% set counted = dedup_merge._query('select ' ~ (live if known_live is none else known_live) ~ ' as live, ' ~ repeats ~ ' as repeats')[0] %}
    {% do run.update(live_before=counted.live | int) %}
    {{ return(counted.repeats | int > 0) }}
{% endmacro %}
