{#- The checks on the keys that lose their filled values in a skipped extract. -#}


{% macro _assert_misses_are_judged(run, layout, missed) %}
    {% set doubts = dedup_merge._keys_of('doubtful_keys', layout.key, missed, 'is_judged is null') %}
    {% if dedup_merge._finds_rows(run, 'look for a doubt', doubts) %}
        {% do dedup_merge._refuse(run, 'a key that a skipped extract lacks may have lost a filled value there.', [
            dedup_merge._example_keys(run, layout.key, doubts),
            'That depends on what dedup_absence_where says of a row which the table has never held.',
            'Load these extracts one run at a time, in their order.'
        ]) %}
    {% endif %}
{% endmacro %}


{#- A file that was cut off must not take more values in a stack than the brake would let it in a run of its own.
    Each extract is measured against its own live keys in scope, and those that lapse there. -#}
{% macro _check_lapses(run, layout, skipped, lapses) %}
    {% set is_lost = 'ends_life' ~ (' and not is_expired' if dedup_merge._limits_deletes(run) else '') %}
    {% set lost = dedup_merge._subset('lost', lapses, is_lost) %}
    {% set slots = dedup_merge._list(dedup_merge._key_and_scope(run, layout)) %}
    {% set pooling %}
        select {{ slots }}, lapsed_in from {{ lost }}
        union
        select {{ slots }}, seen_in from {{ dedup_merge._judged_as_stored(run, layout, skipped) }}
        where is_live and coalesce(is_judged, true)
    {% endset %}
    {{ return(dedup_merge._check_brake(run, dedup_merge._new_loss(
        size=dedup_merge._count(run, 'lapses', lost),
        rows=lost,
        among=dedup_merge._cte('among', pooling),
        key=layout.key,
        extract=[dict(layout.extracted_at, slot='lapsed_in')],
        scope=dedup_merge._absence_scope(run, layout),
        fate='would lose their filled values, being absent or expired in the extract of',
        effect='That takes those values from them, and likewise in every other extract that the run skips.',
        advice=['If that extract is wrong or incomplete, leave it out in the model.']
    ))) }}
{% endmacro %}
