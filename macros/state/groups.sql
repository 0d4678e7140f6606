{#- The planned size of each dedup_reconcile_by group, which the test delta_by_group reads. -#}

{% macro _group_columns(layout) %}
    {{ return(dedup_merge._numbered('group', layout.groups)) }}
{% endmacro %}


{% macro _groups_are_outdated(run, layout) %}
    {{ return(layout.shape.groups != run.past.shape.groups) }}
{% endmacro %}


{% macro _remember_groups(run, layout, planned) %}
    {% set rows = dedup_merge._subset('planned', planned, 'planned > 0') %}
    {% set columns = dedup_merge._group_columns(layout) %}
    {% do dedup_merge._append_state(run, 'groups', columns, rows, {'live_rows': 'planned'}) %}
{% endmacro %}
