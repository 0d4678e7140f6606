{#- The sum of no rows is NULL in SQL and 0 here, so that an emptied table does not slip past a `min`. -#}
{% macro _figure_sql(option, aggregate) %}
    {{ return('coalesce(cast(' ~ dedup_merge._user_sql(option, aggregate) ~ ' as double precision), 0)') }}
{% endmacro %}


{% macro _check_totals(run, rows) %}
    {% set totals = run.settings.control_totals %}
    {% set measuring %}
        select {% for name, total in totals.items() -%}
            cast({{ dedup_merge._figure_sql('dedup_control_totals.' ~ name, total.sql) }} as varchar) as total_{{ loop.index }},
        {% endfor %} count(*) as live
        from {{ dedup_merge._as_dedup_row(run.columns, rows, dedup_merge._is_live(run)) }}
    {% endset %}
    {% set measured = dedup_merge._query('select * from ' ~ dedup_merge._scratch(run, 'totals', measuring, ['dedup_control_totals']))[0] %}

    {% do run.update(totals={}) %}
    {% for name, total in totals.items() %}
        {% set exact = measured[loop.index0] | float %}
        {% set figure = exact | int if exact.is_integer() else exact %}
        {% do run.totals.update({name: figure}) %}
        {% set breach = dedup_merge._breach(figure, total) %}
        {% set jump = dedup_merge._jump(run, name, total, figure) %}
        {% if (breach or jump) and not run.settings.is_partial %}
            {% do run.findings.append({
                'problem': 'dedup_control_totals.' ~ name ~ ' would be ' ~ figure ~ ', ' ~ (breach or jump) ~ '.',
                'details': [total.sql, 'Correct the batch or the bounds.' if breach
                    else 'If the batch is right, run once with ' ~ dedup_merge._force_hint(run) ~ dedup_merge._forced_removals(run)]
            }) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- A figure is comparable with the last applied run's only if the same SQL made both. -#}
{% macro _jump(run, name, total, figure) %}
    {% if 'max_change_fraction' not in total or run.settings.force or not run.last
        or run.last.shape.is_stub or run.last.shape.totals.get(name) != total.as_written %}
        {{ return(none) }}
    {% endif %}
    {% set before = run.last.totals[name] %}
    {% if figure == before or before and ((figure - before) / before) | abs | round(12) <= total.max_change_fraction %}
        {{ return(none) }}
    {% endif %}
    {{ return('too far from the ' ~ before ~ ' of the last applied run: max_change_fraction is ' ~ total.max_change_fraction) }}
{% endmacro %}
