{#- Every option that holds SQL is put to the database before any of it is needed. -#}
{% macro _check_user_sql(run, layout) %}
    {% set settings = run.settings %}
    {% set of_table = "It sees the table's columns, and the row as dedup_row." %}
    {% set of_batch = "It sees the batch's columns, and the row as dedup_row." %}
    {% set predicates = [
        ['dedup_delete_when', settings.delete_when, layout.sent + layout.passing, of_batch],
        ['dedup_absence_where', settings.absence_where, layout.columns, of_table],
        ['dedup_expire_when', settings.expire_when, settings.expire_when and dedup_merge._expiry_columns(layout),
            'It may use only key columns and compared columns that are not filled, and sees the row as dedup_row.']
    ] %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do predicates.append(['dedup_row_checks.' ~ name, predicate, layout.columns, of_table]) %}
    {% endfor %}
    {% for name, predicate in settings.quarantine_when.items() %}
        {% do predicates.append(['dedup_quarantine_when.' ~ name, predicate, layout.sent + layout.passing, of_batch]) %}
    {% endfor %}
    {% for option, text, columns, hint in predicates if text %}
        {#- Without parentheses around it, a predicate with unbalanced ones cannot pass. -#}
        {% set where = '\nwhere false and case when\n' ~ dedup_merge._verbatim(text) ~ '\nthen true else false end' %}
        {% set select = 'select 1 from ' ~ dedup_merge._empty_dedup_row(columns) ~ where %}
        {% do dedup_merge._assert_accepted(run, option, text, select, hint) %}
    {% endfor %}
    {% for name, total in settings.control_totals.items() %}
        {% set option = 'dedup_control_totals.' ~ name %}
        {% set select = 'select count(*), ' ~ dedup_merge._total_sql(run, option, total.sql)
            ~ '\nfrom ' ~ dedup_merge._empty_dedup_row(layout.columns) ~ '\nhaving false' %}
        {% do dedup_merge._assert_accepted(run, option, total.sql, select,
            "It must be a numeric aggregate of the table's columns, such as sum(amount).") %}
    {% endfor %}
{% endmacro %}


{% macro _empty_dedup_row(columns) %}
    {% set select = 'select ' ~ dedup_merge._list(columns, 'cast(null as {type}) as {quoted}') ~ ' where false' %}
    {{ return(dedup_merge._cte('no_rows', select) ~ ' as dedup_row') }}
{% endmacro %}


{% macro _assert_accepted(run, option, text, select, hint) %}
    {% set problem = 'the database rejects ' ~ option ~ '.' %}
    {% set failure = dedup_merge._message(run.name, problem, [text, hint]) %}
    {% set error = dedup_merge._seam('_rejection')(run, dedup_merge._readable(select), failure) %}
    {% if error %}
        {% do dedup_merge._fail(run.name, problem, [text, error, hint]) %}
    {% endif %}
{% endmacro %}
