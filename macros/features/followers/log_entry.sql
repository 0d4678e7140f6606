{#- What the run logs for the next one. -#}


{% macro _followed_before(run) %}
    {{ return(dedup_merge._new_followed(**fromjson(run.past.last.row.get('followed') or '{}'))) }}
{% endmacro %}


{#- The compiled SQL is hashed, so that a change in a var, a macro or an ephemeral model counts too.
    A flaw lasts until the model changes, or is told to start anew. -#}
{% macro _followed_so_far(run, grouping, upstreams, measured) %}
    {% set before = dedup_merge._followed_before(run) %}
    {% set definition = local_md5(sql ~ toyaml(model.config, model.config | string, sort_keys=true)) %}
    {% set keeps_flaw = before.flaw and before.definition == definition
        and not (run.is_fresh or dedup_merge._wants_reread()) %}
    {{ return(dedup_merge._new_followed(
        definition=definition,
        sent=local_md5(dedup_merge._list(grouping.sent, '{quoted} {type}{collate}')),
        zone=measured.zone,
        positions=dict(zip(dedup_merge._names(upstreams), upstreams | map(attribute='position'))),
        sizes=measured.sizes,
        tallies=measured.tallies,
        flaw=before.flaw if keeps_flaw else none
    )) }}
{% endmacro %}


{% macro _hash_of_names(columns) %}
    {{ return(local_md5(columns | map(attribute='folded') | sort | join(', '))) }}
{% endmacro %}


{#- A partial run keeps the positions where they were. The loser of a tie between groups is stored nowhere,
    so only the whole SELECT can bring it back. -#}
{% macro _followed_entry(run, plan) %}
    {% set before, layout = dedup_merge._followed_before(run), plan.layout %}
    {% if not run.followed %}
        {{ return({}) }}
    {% elif run.settings.is_partial %}
        {% set goes_on = before.definition and not (run.is_fresh or run.past.cut_off_number) %}
        {% set doubt = 'a run with --empty or --sample has written rows' if plan.is_change else before.doubt %}
        {{ return({'followed': tojson(dict(before, doubt=doubt))} if goes_on else {}) }}
    {% endif %}
    {% set has_rivals = plan.changes.ties and dedup_merge._without(layout.scope, layout.key) %}
    {{ return({'followed': tojson(dict(
        run.followed,
        stored=dedup_merge._hash_of_names(layout.columns),
        doubt='the last run had a tie, whose rows may be in different groups' if has_rivals else none
    ))}) }}
{% endmacro %}


{#- No undo could bring back the table that the earlier positions describe. -#}
{% macro _forget_positions(run, plan) %}
    {% if run.past.last.row.get('followed') and (run.is_fresh or run.past.cut_off_number) %}
        {% do dedup_merge._clear_in_log(run, 'followed') %}
    {% endif %}
{% endmacro %}
