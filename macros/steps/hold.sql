{#- Returns the batch and the suspects without the rows of erased keys, and those that the quarantine holds back.
    No sift sets such a row aside, so only the suspects have to be searched. -#}
{% macro _hold(run, layout, batch, suspects) %}
    {% set batch, suspects = dedup_merge._without_erased_keys(run, layout, batch, suspects)
        if 'erased' in run.session.state else (batch, suspects) %}
    {{ return((batch, dedup_merge._without_held_rows(run, batch, suspects) if layout.quarantine else suspects)) }}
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
