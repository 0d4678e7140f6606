{#- No index vouches for the stored keys, and a search of its own would hash them all a second time. So the sift counts
    its pairs: each batch row makes one, unless its key is stored twice, and so does each absent key. -#}
{% macro duckdb___drop_unchanged(run, layout, stored, candidates) %}
    {% if not stored.is_unsearched %}
        {{ return(dedup_merge.default___drop_unchanged(run, layout, stored, candidates)) }}
    {% endif %}
    {% set select = dedup_merge._duckdb_counted_pairs_sql(layout, stored, candidates) %}
    {% set counted = dedup_merge._scratch(run, 'sifted', select) %}
    {% set counting = 'select coalesce(sum(case when in_batch then pairs else pairs - 1 end), 0) as pairs from ' %}
    {% if dedup_merge._figures(run, 'count pairs', counting ~ counted).pairs != candidates.size %}
        {{ return(dict(candidates, met_repeats=true)) }}
    {% endif %}
    {% set is_sent_or_live = layout.deleted_at and '(in_batch or ' ~ dedup_merge._is_live_sql(layout) ~ ')' %}
    {% set sifted = dedup_merge._subset('kept', counted, dedup_merge._all(['is_kept', is_sent_or_live])) %}
    {{ return(dedup_merge._sifted_candidates(run, layout, stored, candidates, sifted)) }}
{% endmacro %}


{#- A row for each key that `is_kept`, and one for all the unchanged pairs, whose values mean nothing. -#}
{% macro _duckdb_counted_pairs_sql(layout, stored, candidates) %}
    {% set comparing %}
        select
            {{ dedup_merge._lines(dedup_merge._paired_values(layout)) }},
            sent.in_batch is null or {{ dedup_merge._is_candidate_sql(layout, candidates) }} as is_kept
        from {{ dedup_merge._pairing_sql(stored, candidates) | trim }}
    {% endset %}
    {% set keys = dedup_merge._each(layout.key, 'case when is_kept then paired.{slot} end as {slot}') %}
    {% set values = dedup_merge._each(dedup_merge._without(layout.located, layout.key), 'first({slot}) as {slot}') %}
        select
            {{ dedup_merge._lines(keys + values) }},
            first(found) as found,
            first(in_batch) as in_batch,
            is_kept,
            count(*) as pairs
        from {{ dedup_merge._cte('paired', comparing) }} as paired
        group by all
{% endmacro %}
