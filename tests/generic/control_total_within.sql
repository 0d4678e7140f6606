{% test control_total_within(model, sql=none, min=none, max=none, deleted_at_column=none) %}
    {% if execute %}
        {% set tested = dedup_merge._tested(model) %}
        {% set total = dedup_merge._read_control_totals(tested.name, 'test', {'control_total_within': {'sql': sql, 'min': min, 'max': max}}).control_total_within %}
        {% if min is none and max is none %}
            {% do dedup_merge._fail(tested.name, 'control_total_within has no bound, so it could never fail.', ['Pass min, max or both.']) %}
        {% endif %}
        select total, min_total, max_total
        from (
            select
                {{ dedup_merge._figure_sql('control_total_within', total.sql) }} as total,
                {{ dedup_merge._typed_literal(total.get('min'), 'double precision') }} as min_total,
                {{ dedup_merge._typed_literal(total.get('max'), 'double precision') }} as max_total
            from (select * from {{ model }} where {{ dedup_merge._tested_live_sql(tested, deleted_at_column) }}) as dedup_row
        ) as measured
        where total < min_total or total > max_total or lower(cast(total as varchar)) = 'nan'
    {% endif %}
{% endtest %}
