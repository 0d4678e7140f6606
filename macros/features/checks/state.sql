{#- The planned size of each dedup_reconcile_by group, which the test delta_by_group reads. -#}


{% macro _group_columns(layout) %}
    {{ return(dedup_merge._numbered('group', layout.groups)) }}
{% endmacro %}


{% macro _groups_are_outdated(run, layout) %}
    {{ return(layout.shape.groups != run.past.shape.groups) }}
{% endmacro %}


{% macro _remember_groups(run, plan) %}
    {% if plan.planned_groups %}
        {% set rows = dedup_merge._subset('planned', plan.planned_groups, 'planned > 0') %}
        {% set columns = dedup_merge._group_columns(plan.layout) %}
        {% do dedup_merge._append_state(run, 'groups', columns, rows, {'live_rows': 'planned'}) %}
    {% endif %}
{% endmacro %}


{#- Undoing the oldest run that can be undone brings back the plan of the run before it. -#}
{% macro _prune_groups(run, plan) %}
    {% if plan.planned_groups %}
        {% set kept, log = dedup_merge._undoable_runs(run), dedup_merge._state(run, 'runs') %}
        {% set is_earlier = 'run_number < ' ~ kept | min ~ ' and ' ~ dedup_merge._stands_sql() %}
        {% set before = '(select max(run_number) from ' ~ log ~ ' where ' ~ is_earlier ~ ')' %}
        {% do dedup_merge._forget(run, ['groups'], '< ' ~ (before if kept else run.past.number)) %}
    {% endif %}
{% endmacro %}


{% macro _rename_groups(run, renaming) %}
    {{ return(dedup_merge._with_renamed_shapes(renaming, dedup_merge._with_renamed_groups)) }}
{% endmacro %}


{% macro _with_renamed_groups(renaming, shape) %}
    {{ return(dict(shape, groups=dedup_merge._renamed(renaming, shape.groups))) }}
{% endmacro %}
