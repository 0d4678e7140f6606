{% macro _live_by_group_sql(layout, rows, figures) %}
        select {{ dedup_merge._list(layout.groups) }}, {{ figures }}
        from {{ rows }}
        {{ dedup_merge._where(dedup_merge._is_live_sql(layout)) }}
        group by {{ dedup_merge._list(layout.groups) }}
{% endmacro %}


{#- Returns a table of each group's live rows, before and as planned. -#}
{% macro _plan_groups(run, layout, stored, changes) %}
    {% set planned = dedup_merge._planned_rows(layout, changes, stored.rows) %}
    {% set sources = [dedup_merge._live_by_group_sql(layout, planned, '0 as live_before, count(*) as planned')] %}
    {% if stored.rows %}
        {% do sources.append(dedup_merge._live_by_group_sql(layout, stored.rows, 'count(*), 0')) %}
    {% endif %}
    {% set select = dedup_merge._group_figures_sql(run, layout.groups, ['live_before', 'planned'], sources) %}
    {{ return(dedup_merge._scratch(run, 'groups', select)) }}
{% endmacro %}


{% macro _check_groups(run, layout, planned_groups, rows) %}
    {% set planning %}
        select {{ dedup_merge._list(layout.groups) }}, live_before, planned, 0 as measured
        from {{ planned_groups }}
    {% endset %}
    {% set names = ['live_before', 'planned', 'measured'] %}
    {% set sources = [planning, dedup_merge._live_by_group_sql(layout, rows, '0, 0, count(*)')] %}
    {% set comparing = dedup_merge._group_figures_sql(run, layout.groups, names, sources) %}
    {% set shown = ['count(*) over ()'] + names + dedup_merge._shown_sql(layout.groups, 'compared') %}
    {% set source = dedup_merge._cte('compared', comparing) ~ ' as compared where planned <> measured' %}
    {% set offenders = dedup_merge._sample(run, shown, source, ['abs(planned - measured) desc', 'measured'], 10) %}
    {% if not offenders %}
        {{ return([]) }}
    {% endif %}

    {% set table = [['group', 'live before', 'planned', 'measured']] %}
    {% for row in offenders %}
        {% set before, planned, measured = row[1:4] | map('int') %}
        {% set moves = ['%d (%+d)' % (planned, planned - before), '%d (%+d)' % (measured, measured - before)] %}
        {% do table.append([dedup_merge._show_key(layout.groups, row[4:]), before] + moves) %}
    {% endfor %}
    {% set groups = dedup_merge._counted(offenders[0][0] | int, 'group') %}
    {{ return([dedup_merge._new_finding(
        'dedup_reconcile_by: in ' ~ groups ~ ' the table holds other than the run planned.',
        dedup_merge._aligned(table) + ['Look for a trigger, a cascade or another writer on the table.']
    )]) }}
{% endmacro %}
