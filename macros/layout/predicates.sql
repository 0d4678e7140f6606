{#- Every option that holds SQL is put to the database before any of it is needed. -#}
{% macro _check_user_sql(run) %}
    {% set settings = run.settings %}
    {% set of_table = "It sees the table's columns, and the row as dedup_row." %}
    {% set predicates = [
        ['dedup_delete_when', settings.delete_when, run.sent + run.passing, "It sees the batch's columns, and the row as dedup_row."],
        ['dedup_absence_where', settings.absence_where, run.columns, of_table],
        ['dedup_expire_when', settings.expire_when, settings.expire_when and dedup_merge._expiry_columns(run),
            'It may use only key columns and compared columns that are not filled, and sees the row as dedup_row.']
    ] %}
    {% for name, predicate in settings.row_checks.items() %}
        {% do predicates.append(['dedup_row_checks.' ~ name, predicate, run.columns, of_table]) %}
    {% endfor %}
    {% for option, text, columns, hint in predicates if text %}
        {% do dedup_merge._assert_predicate(run.name, option, text, dedup_merge._empty_dedup_row(columns), hint) %}
    {% endfor %}
    {% for name, total in settings.control_totals.items() %}
        {% set option = 'dedup_control_totals.' ~ name %}
        {% do dedup_merge._assert_accepted(run.name, option, total.sql,
            'select count(*), ' ~ dedup_merge._figure_sql(option, total.sql) ~ ' from ' ~ dedup_merge._empty_dedup_row(run.columns) ~ ' having false',
            "It must be a numeric aggregate of the table's columns, such as sum(amount).") %}
    {% endfor %}
{% endmacro %}


{% macro _empty_dedup_row(columns) -%}
    (select {{ dedup_merge._list(columns, 'cast(null as {type}) as {quoted}') }} where false) as dedup_row
{%- endmacro %}
