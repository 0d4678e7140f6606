{#- `rows` are those of the `absent` keys: under a grace, of the newly missing ones. -#}
{% macro _check_brake(run, layout, stored, changes, rows, absent) %}
    {% set settings = run.settings %}
    {% set has_rows = changes.batch_size or changes.counts.stale or changes.counts.get('quarantined') %}
    {% set is_empty = not has_rows and not settings.follow %}
    {% set is_lifted = settings.force or settings.max_absent_fraction == 1 %}
    {% if is_lifted or absent <= (0 if is_empty else settings.absent_allowance) %}
        {{ return([]) }}
    {% endif %}
    {% set is_scoped = (layout.scope or settings.absence_where) and not settings.follow %}
    {% set in_scope = dedup_merge._rows_in_scope(run, layout, stored.rows, changes.scopes) %}
    {% set live = dedup_merge._count(run, 'rows in scope', in_scope) if is_scoped else stored.live %}
    {% if not is_empty and absent / live <= settings.max_absent_fraction %}
        {{ return([]) }}
    {% endif %}
    {% set share = dedup_merge._share_of_keys(absent, live, is_scoped) %}
    {% set problem = 'the batch is empty, so ' ~ share ~ ' are missing from it.' if is_empty
        else dedup_merge._too_many_missing(run, share, 'the batch') %}
    {% set caution = 'Do not force a SELECT that filters its source, as by a date: all that it leaves out looks '
        ~ 'absent. For that, set dedup_on_absence: ignore and say which rows must go in dedup_expire_when.' %}
    {{ return([dedup_merge._new_finding(problem, [
        dedup_merge._example_keys(run, layout.key, rows),
        'If they are gone from the source, run once with ' ~ dedup_merge._force_hint(run) ~ ', which '
            ~ settings.on_absence ~ 's all ' ~ absent ~ ' of them'
            ~ (' once their grace is over.' if settings.absence_grace_hours else '.')
    ] + ([] if settings.follow else [caution]))]) }}
{% endmacro %}


{% macro _share_of_keys(absent, live, is_scoped) %}
    {% set keys = absent ~ ' of ' ~ live ~ ' live keys' ~ (' in scope' if is_scoped else '') %}
    {{ return(keys ~ ' (' ~ dedup_merge._percent(absent / live) ~ ')') }}
{% endmacro %}


{% macro _too_many_missing(run, share, place) %}
    {% set limit = dedup_merge._percent(run.settings.max_absent_fraction) %}
    {{ return(share ~ ' are missing from ' ~ place ~ '; the limit, dedup_max_absent_fraction, is ' ~ limit ~ '.') }}
{% endmacro %}


{% macro _check_shrinkage(run, changes) %}
    {% set name = run.past.shape.deleted_at %}
    {% set column = name and dedup_merge._column_named(name, dedup_merge._describe(run, run.target)) %}
    {% set live = dedup_merge._count(run, 'live rows', run.target, column and column.quoted ~ ' is null') %}
    {% if changes.live_after >= live %}
        {{ return([]) }}
    {% endif %}
    {{ return([dedup_merge._new_finding(
        'the full refresh leaves fewer live rows than there were: ' ~ changes.live_after ~ ' of ' ~ live ~ '.',
        ['The table held rows that the source no longer has. Set full_refresh: false on a model that must keep them.'],
        refuses=false
    )]) }}
{% endmacro %}
