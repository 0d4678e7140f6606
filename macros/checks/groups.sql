{#- Live rows per group. Each source is a select with the groups' slots and the figures; adding them up
    matches the groups, NULLs included, without a join. -#}
{% macro _group_figures_sql(groups, figures, sources) -%}
    select {{ dedup_merge._list(groups) }}{% for figure in figures %}, cast(sum({{ figure }}) as bigint) as {{ figure }}{% endfor %}
    from ({{ sources | join('\nunion all\n') }}) as figures
    group by {{ dedup_merge._list(groups) }}
{%- endmacro %}


{% macro _live_by_group_sql(run, rows, figures) -%}
    select {{ dedup_merge._list(run.groups) }}, {{ figures }}
    from {{ rows }} as grouped
    where {{ dedup_merge._is_live(run) }}
    group by {{ dedup_merge._list(run.groups) }}
{%- endmacro %}


{% macro _plan_groups(run) %}
    {% set sources = [dedup_merge._live_by_group_sql(run, dedup_merge._planned_rows(run), '0 as live_before, count(*) as planned')] %}
    {% if not run.is_fresh %}
        {% do sources.append(dedup_merge._live_by_group_sql(run, run.table_rows, 'count(*), 0')) %}
    {% endif %}
    {% do run.update(planned_groups=dedup_merge._scratch(run, 'groups', dedup_merge._group_figures_sql(run.groups, ['live_before', 'planned'], sources))) %}
{% endmacro %}


{% macro _check_groups(run, rows) %}
    {% set figures = dedup_merge._group_figures_sql(run.groups, ['live_before', 'planned', 'measured'], [
        'select ' ~ dedup_merge._list(run.groups) ~ ', live_before, planned, 0 as measured from ' ~ run.planned_groups,
        dedup_merge._live_by_group_sql(run, rows, '0, 0, count(*)')
    ]) %}
    {% set offenders = dedup_merge._sample(
        ['count(*) over ()', 'live_before', 'planned', 'measured'] + dedup_merge._shown_sql(run.groups, 'compared'),
        '(' ~ figures ~ ') as compared where planned <> measured', 'abs(planned - measured) desc, measured', 10
    ) %}
    {% if offenders %}
        {% set table = [['group', 'live before', 'planned', 'measured']] %}
        {% for row in offenders %}
            {% set before, planned, measured = row[1:4] | map('int') %}
            {% do table.append([dedup_merge._show_key(run.groups, row[4:]), before,
                '%d (%+d)' | format(planned, planned - before), '%d (%+d)' | format(measured, measured - before)]) %}
        {% endfor %}
        {% do run.findings.append({
            'problem': 'dedup_reconcile_by: in ' ~ dedup_merge._counted(offenders[0][0] | int, 'group') ~ ' the table holds other than the run planned.',
            'details': dedup_merge._aligned(table) + ['Look for a trigger, a cascade or another writer on the table.']
        }) %}
    {% endif %}
{% endmacro %}
