{#- A full extract with no date of its own is known to be old by its versions: some are stale, and none is newer.
    It would take back what later extracts have added and removed. -#}
{% macro _check_old_file(run, layout, stored, candidates, changes) %}
    {% set settings, counts = run.settings, changes.counts %}
    {% set is_undated = not (layout.scope or settings.absence_where or layout.extracted_at) %}
    {% set added = counts.inserted + counts.restored %}
    {% set removed = changes.missed if changes.absences else changes.causes.absence %}
    {% set newer = dedup_merge._newer_rows(run, layout, stored, candidates) %}
    {% if not is_undated or not added + removed or settings.winner == 'earliest' or settings.max_absent_fraction == 1
        or dedup_merge._finds_rows(run, 'look for a newer row', newer) %}
        {{ return([]) }}
    {% endif %}
    {% set stale = dedup_merge._counted(changes.actions.stale + changes.gains, 'key') %}
    {% set older = changes.gaining or dedup_merge._subset('stale', changes.rows, "action = 'stale'") %}
    {{ return([dedup_merge._new_finding(
        'the batch looks like an old extract: it is older than the table in ' ~ stale ~ ', and newer in none.',
        [
            dedup_merge._example_keys(run, layout.key, older),
            'Load the newest extract. If a column dates each extract, name it in dedup_extracted_at.'
        ],
        guard='brake',
        effect='That adds or restores ' ~ dedup_merge._counted(added, 'key') ~ ', and finds ' ~ removed ~ ' absent.'
    )]) }}
{% endmacro %}


{#- The batch's rows that are newer than the stored row of their key or, where there is none, than all stored rows. -#}
{% macro _newer_rows(run, layout, stored, candidates) %}
    {% set newest %}
        select {{ dedup_merge._list(layout.recency) }}
        from {{ stored.rows }} as candidate
        {{ dedup_merge._order_by(dedup_merge._version_order(layout.recency, 'latest')) }}
        limit 1
    {% endset %}
    {% set select %}
        select 1 as found
        from {{ candidates.with_withheld or candidates.rows }} as sent
        {{ dedup_merge._lookup_join(candidates.match, candidates.stored_rows, 'stored', 'sent') }}
        left join {{ dedup_merge._cte('newest', newest) }} as newest on 1 = 1
        where
            case
                when stored.found is null then {{ dedup_merge._is_newer_sql(run, layout, 'sent', 'newest') }}
                else {{ dedup_merge._is_newer_sql(run, layout, 'sent', 'stored') }}
            end
    {% endset %}
    {{ return(dedup_merge._cte('newer', select)) }}
{% endmacro %}
