{% macro _check_quarantine_options(options) %}
    {% do dedup_merge._fail_on_first(options.name, [
        [options.fill_nulls or options.unsent_values,
            'dedup_quarantine_when contradicts dedup_' ~ ('fill_nulls.' if options.fill_nulls else 'unsent_values.'),
            'A held row may have the only copy of a value that later rows do not send. Use dedup_row_checks instead.'],
        ['' in options.quarantine_when, 'a rule of dedup_quarantine_when has no name.', 'Give it one.']
    ]) %}
{% endmacro %}


{#- Without rules, a quarantine goes on for as long as it holds rows. -#}
{% macro _with_broken_rules_flag(run, layout) %}
    {% set is_in_use = run.settings.quarantine_when or 'held' in run.session.state %}
    {{ return(dict(layout, flag='broken_rules') if is_in_use else layout) }}
{% endmacro %}


{#- Returns the layout with the columns of its quarantine, and the rows that are held there. -#}
{% macro _with_quarantine(run, layout) %}
    {% if not layout.flag %}
        {{ return(layout) }}
    {% endif %}
    {% for name, predicate in run.settings.quarantine_when.items() %}
        {% do dedup_merge._check_predicate(run, layout, 'dedup_quarantine_when.' ~ name, predicate, 'batch') %}
    {% endfor %}
    {% set wanted = dedup_merge._quarantine_copies(layout) %}
    {% do dedup_merge._reject_reserved_names(run, 'the quarantine', wanted, dedup_merge._quarantine_names()) %}
    {% set goes_on = 'held' in run.session.state and not run.is_fresh %}
    {% set existing = dedup_merge._held_columns(run) if goes_on else [] %}
    {% set columns = [] %}
    {% for column in wanted %}
        {% set kept = dedup_merge._column_named(column.name, existing) %}
        {% set is_untyped = column.type == run.dialect.null_type %}
        {% set typed = dict(column, **dedup_merge._of_type(kept.type if kept else run.dialect.integer)) if is_untyped
            else column %}
        {#- A batch-only column has a new type with each batch, so the wider of the two stays. -#}
        {% set may_stay = column.name in dedup_merge._names(layout.unstored) %}
        {% do columns.append(dedup_merge._fitted_to_state(run, 'held', typed, kept, may_stay) if kept else typed) %}
    {% endfor %}
    {% for column in dedup_merge._without(existing, columns) %}
        {% do columns.append(dict(column, slot='q' ~ column.slot)) %}
    {% endfor %}
    {% set edition = dedup_merge._newest_edition(run, 'held') if goes_on else none %}
    {{ return(dict(layout, quarantine=dedup_merge._new_quarantine(
        columns=columns,
        rows=edition and dedup_merge._held_rows(run, columns, existing, edition),
        edition=edition,
        size=edition.size if edition else 0,
        has_columns=goes_on and 'held' not in layout.outdated and existing | length == columns | length
    ))) }}
{% endmacro %}
