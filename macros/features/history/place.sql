{#- The statements that take drafts into a history. Each macro returns the rows that it gains. -#}

{#- At most one of the `drafts` follows each key's last event, and the `late` ones are slotted in.
    Lining a key up takes many sorts, so it is done only for the keys whose drafts do not plainly come next. -#}
{% macro _place_drafts(run, layout, history, drafts, match, late=none) %}
    {% set events = dedup_merge._events_so_far(history) %}
    {% if not events and not late %}
        {{ return(dedup_merge._scratch(run, 'events', dedup_merge._first_events_sql(run, history, drafts))) }}
    {% endif %}
    {#- A history outgrows its table, so the keys' events are looked up in its index, if all are there. -#}
    {% set is_all_stored = history.has_key_types and not history.catch_up and not history.rows %}
    {% set lookup = dedup_merge._match_in_state(run, 'history', match) if is_all_stored
        else dedup_merge._new_match(match.columns, match.nullable) %}
    {% set brought = dedup_merge._scratch(
        run, 'drafts', dedup_merge._with_next_ordinals_sql(run, layout, history, events, lookup, drafts, late)
    ) %}
    {% set coming = dedup_merge._next_events_sql(history, brought, late and events) %}
    {% set placed = dedup_merge._scratch(run, 'events', coming) %}
    {% set others = dedup_merge._subset('others', brought, 'next_ordinal is null') %}
    {% if dedup_merge._finds_rows(run, 'look for other drafts', others) %}
        {% set met = events and dedup_merge._events_met(run, layout, history, events, others, lookup) %}
        {% set following = dedup_merge._subset('following', others, late and 'not is_late') %}
        {% set listed = dedup_merge._list_in_turn(run, layout, history, met, following) %}
        {% set versions = late and dedup_merge._best_drafts(
            layout, dedup_merge._subset('late', others, 'is_late'), dedup_merge._key_and_version(layout)
        ) %}
        {% set numbered = late and dedup_merge._rearranged(run, layout, history, listed, versions) %}
        {% set select = dedup_merge._rearranged_sql(run, layout, history, numbered, numbered) if late
            else dedup_merge._appended_sql(run, layout, history, listed) %}
        {% do dedup_merge._add_to_scratch(run, 'other events', placed, select) %}
    {% endif %}
    {{ return(placed) }}
{% endmacro %}


{#- Returns a table of the settled events with their new ordinals, for a list in which drafts may stand anywhere.
    One that `is_patched` lacks the stored events that go. -#}
{% macro _rearranged(run, layout, history, listed, late, is_patched=false) %}
    {% set lives = late and dedup_merge._scratch(run, 'lives', dedup_merge._with_lives_sql(run, layout, listed)) %}
    {% set whole = dedup_merge._list_with_late(run, layout, history, lives, late) if late else listed %}
    {% set settled = dedup_merge._settled_events(run, layout, history, whole, true, is_patched) %}
    {{ return(dedup_merge._scratch(run, 'numbered', dedup_merge._with_new_ordinals_sql(run, layout, settled))) }}
{% endmacro %}


{#- Returns a table of the events that make the history end in the table's `rows`, or none if it does. -#}
{% macro _follow_table(run, layout, history, rows, extracts, is_final, judges=none) %}
    {% set events = dedup_merge._events_so_far(history) %}
    {% set select = dedup_merge._catch_up_drafts_sql(
        run, layout, history, events, rows, extracts, judges or extracts, is_final
    ) %}
    {% set drafts = dedup_merge._scratch(run, 'differences', select) %}
    {% set differs = dedup_merge._finds_rows(run, 'look for a difference', drafts) %}
    {{ return(dedup_merge._place_drafts(run, layout, history, drafts, dedup_merge._new_match(layout.key))
        if differs else none) }}
{% endmacro %}


{#- The same events under the number of another run, whose undo takes them back. -#}
{% macro _as_of_run(run, history, events, number) %}
    {% set replaced = {'run_number': dedup_merge._cast(number, run.dialect.bigint)} %}
    {% set select %}
        select
            {{ dedup_merge._event_slots(history, replaced=replaced) }}
        from {{ events }}
    {% endset %}
    {{ return(dedup_merge._cte('backdated', select)) }}
{% endmacro %}
