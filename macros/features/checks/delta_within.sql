{% test delta_within(
    model, inserted=none, updated=none, restored=none, deleted=none, unchanged=none, stale=none, duplicates=none,
    quarantined=none, missing=none
) %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% set tested = dedup_merge._tested(model) %}
    {% set given = [inserted, updated, restored, deleted, unchanged, stale, duplicates, quarantined, missing] %}
    {% set by_count = dict(zip(dedup_merge._all_count_names(), given)) %}
    {% set limits = dedup_merge._read_limits(tested.name, 'delta_within', by_count) %}
    {% if not limits.values() | select | list %}
        {% set problem = 'delta_within has no bound, so it could never fail.' %}
        {% do dedup_merge._fail(tested.name, problem, ['Pass one, such as deleted: {max: 500}.']) %}
    {% endif %}
    {% set run = dedup_merge._tested_run(tested, 'delta_within') %}
    {% if not run.past.last.number %}
        {{ return(dedup_merge._no_applied_run_sql(run)) }}
    {% endif %}

    {% set is_last = 'run_number = ' ~ run.past.last.number %}
    {% set is_judged = dedup_merge._all([is_last, "kind = 'incremental'", 'not is_partial', tested.where]) %}
    {% set last_run = dedup_merge._subset('last_run', dedup_merge._state(run, 'runs'), is_judged) %}
    {% set breaches = {'min': '{0} < {1}', 'max': '{0} > {1}', 'max_fraction': '{0} > live_before * {1}'} %}
    {% set select %}
        {% for name, bounds in limits.items() if bounds %}
        {{ 'union all' if not loop.first }}
        {% set count = name if name in dedup_merge._count_names() else 'coalesce(' ~ name ~ ', 0)' %}
        {% for bound, limit in bounds.items() %}
        {{ 'union all' if not loop.first }}
        select
            run_number,
            {{ dedup_merge._typed_literal(name, run.dialect.varchar) }} as count_name,
            {{ count }} as actual,
            {{ dedup_merge._typed_literal(bound ~ ': ' ~ limit, run.dialect.varchar) }} as bound,
            live_before
        from {{ last_run }}
        where {{ dedup_merge._fill(breaches[bound], count, limit) }}
        {% endfor %}
        {% endfor %}
    {% endset %}
    {{ return(dedup_merge._readable(select)) }}
{% endtest %}
