{#- Gives each row its `broken_rules`, and adds the held rows that now pass. The batch gains:
    held_before   the rows in quarantine with their `broken_rules` as of now, or none
    released      how many of them join it; the `outranked` lose to a later batch's row, and are not in its rows -#}
{% macro _apply_quarantine_rules(run, batch, layout) %}
    {% if not layout.quarantine %}
        {{ return(batch) }}
    {% endif %}
    {% set batch = dict(batch, held_before=none, released=0, outranked=0) %}
    {% set hidden = dedup_merge._each(layout.unsent, '{unsent_flag}') + ['is_marker'] %}
    {% set judging = dedup_merge._broken_rules_sql(run, layout.sent + layout.unstored, hidden, batch.rows) %}
    {% set is_dear = dedup_merge._has_subquery(run.settings.quarantine_when) %}
    {% set must_store = dedup_merge._must_store_batch(run, layout, batch, is_dear) %}
    {% set rows = dedup_merge._stored_broken_rules(run, 'judged', judging) if must_store
        else dedup_merge._cte('judged', judging) %}
    {% set held = layout.quarantine.rows %}
    {#- A row can come back only where its version says whether it still counts, and no extract has replaced it.
        Filled columns are met only once the rules are gone, and a held row cannot say which values it did not send. -#}
    {% set is_feed = layout.recency and not run.settings.removes_absent and not layout.extracted_at %}
    {% if held and is_feed and not layout.filled and not run.settings.is_partial %}
        {{ return(dedup_merge._with_released(run, layout, dict(batch, rows=rows))) }}
    {% endif %}
    {% set as_before = held and dedup_merge._cte('held_before', 'select *, rules as broken_rules from ' ~ held) %}
    {{ return(dict(batch, rows=rows, held_before=as_before)) }}
{% endmacro %}


{#- A verdict is stored, so that no row is held in one statement and let through in the next. -#}
{% macro _stored_broken_rules(run, purpose, select) %}
    {% set has_subquery = dedup_merge._has_subquery(run.settings.quarantine_when) %}
    {% if has_subquery %}
        {% do dedup_merge._seam('_make_room_for_lookups')(run, true) %}
    {% endif %}
    {% set table = dedup_merge._scratch(run, purpose, select, ['dedup_quarantine_when']) %}
    {% if has_subquery %}
        {% do dedup_merge._seam('_make_room_for_lookups')(run, false) %}
    {% endif %}
    {{ return(table) }}
{% endmacro %}


{#- Of the held rows, only those with a new verdict are stored. -#}
{% macro _with_released(run, layout, batch) %}
    {% set seen, quarantine = layout.sent + layout.unstored, layout.quarantine %}
    {% set others = quarantine.columns | map(attribute='slot') | reject('in', dedup_merge._each(seen, '{slot}')) %}
    {% set hidden = others | list + dedup_merge._quarantine_fields() + ['entry', 'moved_in'] %}
    {% set judging = dedup_merge._broken_rules_sql(run, seen, hidden, quarantine.rows) %}
    {% set is_numbered = quarantine.edition.is_numbered %}
    {% set verdicts = dedup_merge._cte('verdicts', judging) %}
    {% set changed = 'select * from ' ~ verdicts ~ ' where broken_rules is distinct from rules' %}
    {% set judged = dedup_merge._stored_broken_rules(run, 'judged_again', changed if is_numbered else judging) %}
    {% set held = dedup_merge._with_new_verdicts(quarantine, judged) if is_numbered else judged %}
    {% set released = dedup_merge._subset('released', judged, 'broken_rules is null') %}
    {% set count = dedup_merge._count(run, 'released rows', released) %}
    {% if not count %}
        {{ return(dict(batch, held_before=held)) }}
    {% endif %}
    {% set news = dedup_merge._counted(count, 'row') ~ ' from the quarantine to the batch, since no rule holds ' %}
    {% do dedup_merge._say(run.name, 'added ' ~ news ~ ('it' if count == 1 else 'them') ~ ' any more.') %}
    {% set rows = dedup_merge._cte('with_released', dedup_merge._with_released_sql(layout, batch.rows, released)) %}
    {% set joined = dedup_merge._measured_batch(run, layout, rows) %}
    {{ return(dict(joined, held_before=held, released=count, outranked=batch.size + count - joined.size)) }}
{% endmacro %}


{% macro _with_new_verdicts(quarantine, judged) %}
    {% set select %}
        select held.*, case when judged.entry is null then held.rules else judged.broken_rules end as broken_rules
        from {{ quarantine.rows }} as held
        left join {{ judged }} as judged
            on held.entry = judged.entry
    {% endset %}
    {{ return(dedup_merge._cte('held_before', select)) }}
{% endmacro %}


{#- A flagged row is never dropped as unchanged, so only the candidates have to be searched. -#}
{% macro _without_held_rows(run, plan) %}
    {% if not plan.layout.quarantine %}
        {{ return(plan) }}
    {% endif %}
    {% set candidates = plan.candidates %}
    {% set held = dedup_merge._count(run, 'held rows', candidates.rows, dedup_merge._is_held_sql()) %}
    {{ return(dict(plan, candidates=dict(
        candidates,
        rows=dedup_merge._subset('let_through', candidates.rows, held and dedup_merge._is_let_through_sql()),
        with_withheld=candidates.rows,
        withheld=held,
        size=candidates.size and candidates.size - held,
        batch_size=candidates.batch_size - held + plan.batch.outranked
    ))) }}
{% endmacro %}
