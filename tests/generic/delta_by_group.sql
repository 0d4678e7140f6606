{% test delta_by_group(model) %}
    {% if execute %}
        {% set tested = dedup_merge._tested(model) %}
        {% set run = dedup_merge._tested_run(tested, 'delta_by_group') %}
        {% if not tested.options.reconcile_by %}
            {% do dedup_merge._fail(tested.name, 'delta_by_group has no groups to compare.', ['Set dedup_reconcile_by on the model.']) %}
        {% endif %}
        {% set groups = dedup_merge._tested_columns(tested, 'dedup_reconcile_by', tested.options.reconcile_by) %}
        {% if run.last and 'groups' in run.state and run.last.shape.groups == run.shape.groups == dedup_merge._names(groups) %}
            {% set planned %}
                select {{ dedup_merge._list(dedup_merge._numbered('group', groups), 'cast({quoted} as {type}){collate} as {slot}') }},
                    live_rows as planned, 0 as measured
                from {{ dedup_merge._state_relation(run.target, 'groups') }}
                where run_number = {{ run.last.number }}
            {% endset %}
            {% set measured = dedup_merge._live_by_group_sql(
                {'groups': groups}, dedup_merge._in_slots(groups, run.target, dedup_merge._tested_live_sql(tested, none)), '0, count(*)'
            ) %}
            select * from (
                select {{ dedup_merge._list(groups, '{slot} as {quoted}') }}, planned as planned_rows, measured as live_rows
                from ({{ dedup_merge._group_figures_sql(groups, ['planned', 'measured'], [planned, measured]) }}) as compared
                where planned <> measured
            ) as differing
            where {{ tested.where }}
        {% else %}
            {{ dedup_merge._no_applied_run_sql() }}
        {% endif %}
    {% endif %}
{% endtest %}
