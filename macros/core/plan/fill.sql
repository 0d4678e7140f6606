{#- A part of `classify`, for a model with filled columns. -#}


{#- The rows of the extracts that the run skips. They give a value that the newest extract does not send. -#}
{% macro _skipped_rows(run, layout, batch) %}
    {% set sent = dedup_merge._rows_of_extracts(run, layout, batch, 'age > 1 and not is_behind') %}
    {% set rows = dedup_merge._without_barred_keys(run, layout, sent) %}
    {% set dated = dict(layout, carried=layout.carried + [layout.extracted_at]) %}
    {{ return(dedup_merge._cte('marked', dedup_merge._marked_sql(run, dated, rows)) if run.settings.delete_when
        else rows) }}
{% endmacro %}


{#- The keys that may gain a value or a sender although they look unchanged, or none. -#}
{% macro _keys_to_fill(run, layout, candidates, has_senders) %}
    {% set selects = [] %}
    {% for rows in [candidates.skipped, has_senders and dedup_merge._resending_rows(run, layout, candidates)] if rows %}
        {% do selects.append('select ' ~ dedup_merge._list(layout.key) ~ ' from ' ~ rows) %}
    {% endfor %}
    {% set rows = dedup_merge._cte('to_fill', selects | join(' union all ')) %}
    {{ return(dedup_merge._keys_of('resent', layout.key, rows) if selects else none) }}
{% endmacro %}


{#- For those `winning` keys among `rows` that have anything to fill, returns a table of the senders and the filled
    values as `rows`, and the `findings`. -#}
{% macro _fills(run, plan, rows, winning) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% set gaps = dedup_merge._scratch(run, 'gaps', dedup_merge._gaps_sql(run, layout, candidates, winning)) %}
    {#- A stale winner leaves the stored row as it is, so its key does not lapse. -#}
    {% set keys = dedup_merge._keys_of('open_keys', layout.key, gaps, 'lacks_value and not is_stale', distinct=false) %}
    {% set may_lapse = candidates.skipped and (dedup_merge._misses_keys(run) or run.expire_when) %}
    {% if may_lapse and dedup_merge._finds_rows(run, 'look for a gap', keys) %}
        {{ return(dedup_merge._fills_since_lapses(run, plan, rows, gaps, keys)) }}
    {% endif %}
    {{ return({'rows': dedup_merge._stored_fills(run, plan, rows, gaps), 'findings': []}) }}
{% endmacro %}


{% macro _stored_fills(run, plan, rows, gaps, lapses=none) %}
    {% set candidates = dict(plan.candidates, lapsed=lapses and dedup_merge._last_lapses(plan.layout, lapses)) %}
    {{ return(dedup_merge._scratch(run, 'fills', dedup_merge._fills_sql(run, plan.layout, candidates, rows, gaps))) }}
{% endmacro %}


{#- Whether a key can be absent from a skipped extract, as it can on a first load too. -#}
{% macro _misses_keys(run) %}
    {{ return(run.settings.removes_absent and not run.settings.is_partial) }}
{% endmacro %}


{#- The same where these `keys` may have lapsed. Only sure lapses count, and the others must not matter. -#}
{% macro _fills_since_lapses(run, plan, rows, gaps, keys) %}
    {% set layout, candidates, match = plan.layout, plan.candidates, plan.candidates.match %}
    {% set deletes = dedup_merge._meets_remembered_deletes(run, layout)
        and dedup_merge._remembered_deletes_sql(run, layout, dict(candidates, rows=candidates.skipped)) %}
    {% set select = dedup_merge._spans_sql(run, plan, deletes and dedup_merge._cte('remembered', deletes)) %}
    {% set options = dedup_merge._scope_options(run) + (['dedup_expire_when'] if run.expire_when else []) %}
    {% set spans = dedup_merge._scratch(run, 'spans', select, options) %}
    {% set missed = dedup_merge._misses_keys(run)
        and dedup_merge._through_features(run, 'filter_misses', dedup_merge._missed_spans(run, layout, spans), plan) %}
    {% set wanted = dedup_merge._rows_with_keys(
        'wanted', match, dedup_merge._all_lapses(run, layout, spans, missed), keys
    ) %}
    {% set lapses = dedup_merge._scratch(run, 'lapses', 'select * from ' ~ wanted) %}
    {% set fills = dedup_merge._stored_fills(run, plan, rows, gaps, dedup_merge._subset('sure', lapses, 'is_sure')) %}
    {% set findings = dedup_merge._check_lapses(run, layout, spans, lapses) %}
    {% if dedup_merge._finds_rows(run, 'look for a doubt', lapses, 'not is_sure') %}
        {% set others = dedup_merge._stored_fills(run, plan, rows, gaps, lapses) %}
        {% do findings.extend(dedup_merge._check_doubtful_lapses(run, layout, match, fills, others)) %}
    {% endif %}
    {{ return({'rows': fills, 'findings': findings}) }}
{% endmacro %}


{#- Returns the change set with what late rows give to stored ones, and with the senders to remember.
    It comes after the scopes and the removals, to which such a winner is as stale as any. -#}
{% macro _with_late_values(run, plan, fills, changes) %}
    {% set layout, candidates = plan.layout, plan.candidates %}
    {% if run.expire_when %}
        {% set is_expired = "cause = 'expiry' and action <> 'stale'" %}
        {% set expired = dedup_merge._keys_of('expired_keys', layout.key, changes.rows, is_expired, distinct=false) %}
        {% set fills = dedup_merge._rows_without_keys('unexpired', candidates.match, fills, expired) %}
    {% endif %}
    {% set senders = dedup_merge._changed_senders(layout, candidates, fills) %}
    {% set gaining = dedup_merge._subset('gaining', fills, 'gains') %}
    {% set counting %}
        select
            (select count(*) from {{ senders }}) as senders,
            (select count(*) from {{ gaining }}) as gains
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count late values', counting) %}
    {% set changes = dict(changes, senders=senders if counted.senders else none) %}
    {% if not counted.gains %}
        {{ return(changes) }}
    {% endif %}
    {% set gained = dedup_merge._cte('gained', dedup_merge._gained_rows_sql(layout, candidates, fills)) %}
    {% set select = dedup_merge._with_updates_sql(run, layout, changes, gained, {'action': 'updated', 'cause': ''}) %}
    {% set rows = dedup_merge._scratch(run, 'late_values', select) %}
    {{ return(dict(changes, rows=rows, gains=counted.gains, gaining=gaining)) }}
{% endmacro %}
