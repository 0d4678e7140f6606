{#- Returns the suspects without the rows that the quarantine holds back. -#}
{% macro _hold(run, layout, batch, suspects) %}
    {{ return(dedup_merge._without_held_rows(run, batch, suspects) if layout.quarantine else suspects) }}
{% endmacro %}


{% macro _without_held_rows(run, batch, suspects) %}
    {% do dedup_merge._enter(run, 'hold') %}
    {% set held = dedup_merge._count(run, 'held rows', suspects.rows, dedup_merge._is_held()) %}
    {{ return(dict(
        suspects,
        rows=dedup_merge._subset('let_through', suspects.rows, held and dedup_merge._is_let_through()),
        with_held=suspects.rows,
        held=held,
        size=suspects.size and suspects.size - held,
        batch_size=suspects.batch_size - held + batch.outranked
    )) }}
{% endmacro %}
