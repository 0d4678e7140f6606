{% test delta_within(model, inserted=none, updated=none, restored=none, deleted=none, unchanged=none, stale=none, duplicates=none) %}
    {% if execute %}
        {% set tested = dedup_merge._tested(model) %}
        {% set limits = dedup_merge._read_limits(tested.name, 'delta_within',
            dict(zip(dedup_merge._count_names(), [inserted, updated, restored, deleted, unchanged, stale, duplicates]))) %}
        {% if not limits.values() | select | list %}
            {% do dedup_merge._fail(tested.name, 'delta_within has no bound, so it could never fail.', ['Pass one, such as deleted: {max: 500}.']) %}
        {% endif %}
        {% set run = dedup_merge._tested_run(tested, 'delta_within') %}
        {% if run.last %}
            {% set breaches = [] %}
            {% for name, bounds in limits.items() %}
                {% for bound, limit in bounds.items() %}
                    {% set broken = {'min': '{0} < {1}', 'max': '{0} > {1}', 'max_fraction': '{0} > live_before * {1}'}[bound].format(name, limit) %}
                    {% do breaches.append("select run_number, cast('{0}' as varchar) as count_name, {0} as actual, cast('{1}: {2}' as varchar) as bound, live_before
                        from last_run where {3}".format(name, bound, limit, broken)) %}
                {% endfor %}
            {% endfor %}
            with last_run as (
                select * from {{ dedup_merge._state_relation(run.target, 'runs') }}
                where run_number = {{ run.last.number }} and kind = 'incremental' and not is_partial and {{ tested.where }}
            )
            {{ breaches | join('\nunion all\n') }}
        {% else %}
            {{ dedup_merge._no_applied_run_sql() }}
        {% endif %}
    {% endif %}
{% endtest %}
