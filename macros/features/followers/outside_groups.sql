{#- The doubts that come of comparing the staged rows with the touched groups. -#}


{#- A row that comes from no followed table, as from a series of days, would be taken for all of its group. -#}
{% macro _flaw_of_untouched_rows(run, staged, grouping) %}
    {% set sent = dedup_merge._in_slots('sent', grouping.scope, staged.rows) %}
    {% set has_untouched = dedup_merge._any_is_untouched(run, 'look for untouched rows', sent, grouping) %}
    {{ return('the SELECT returns groups of which it was given no rows' if has_untouched else none) }}
{% endmacro %}


{#- A key that moves touches both of its groups. One that is stored in an untouched group has a rival there. -#}
{% macro _has_untouched_keys(run, staged, grouping) %}
    {% set key = dedup_merge._as_stored(grouping, grouping.key) %}
    {% set others = dedup_merge._as_stored(grouping, dedup_merge._without(grouping.scope, grouping.key)) %}
    {% set tombstone = dedup_merge._column_named(run.past.shape.deleted_at, grouping.stored) %}
    {% set marks = [dict(tombstone, slot='deleted_at')] if tombstone else [] %}
    {% set rows = dedup_merge._table_rows(run, key + others + marks) %}
    {% set live = dedup_merge._subset('live', rows, tombstone and 'deleted_at is null') %}
    {% set match = dedup_merge._match_in_coverage(run, dedup_merge._new_match(key)) %}
    {% set sent = dedup_merge._in_slots('sent', grouping.key, staged.rows) %}
    {% set met = dedup_merge._rows_looked_up('met', match, live, sent) %}
    {{ return(dedup_merge._any_is_untouched(run, 'look for untouched keys', met, grouping)) }}
{% endmacro %}


{#- The table's counterparts of these columns of the SELECT, under the same slots. -#}
{% macro _as_stored(grouping, columns) %}
    {% set counterparts = [] %}
    {% for column in columns %}
        {% do counterparts.append(dict(dedup_merge._column_named(column.name, grouping.stored), slot=column.slot)) %}
    {% endfor %}
    {{ return(counterparts) }}
{% endmacro %}


{% macro _any_is_untouched(run, purpose, rows, grouping) %}
    {% set scopes = dedup_merge._covered_scopes(run.coverage, grouping.scope) %}
    {% set untouched = dedup_merge._rows_without_keys('untouched', scopes.match, rows, scopes.rows) %}
    {{ return(dedup_merge._finds_rows(run, purpose, untouched)) }}
{% endmacro %}
