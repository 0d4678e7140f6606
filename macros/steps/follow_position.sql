{#- A part of `follow`: what the run logs for the next one. -#}


{% macro _followed_before(run) %}
    {{ return(run.past.last.followed or dedup_merge._new_followed()) }}
{% endmacro %}


{#- The session's time `zone`, the `live` rows of the model's own table, and the `sizes` of its upstreams by name. -#}
{% macro _measure_tables(run, grouping, upstreams) %}
    {% set own_count = 0 if run.is_fresh
        else dedup_merge._live_count_sql(run.target, run.past.shape.deleted_at, grouping.stored) %}
    {% set items = [dedup_merge._seam('_zone_sql')() ~ ' as time_zone', own_count ~ ' as live'] %}
    {% for upstream in upstreams %}
        {% set count = dedup_merge._live_count_sql(upstream.run.target, upstream.deleted_at, upstream.columns) %}
        {% do items.append(count ~ ' as live_' ~ loop.index) %}
    {% endfor %}
    {% set row = dedup_merge._query(run, 'count the followed tables', 'select ' ~ items | join(', '))[0] %}
    {% set sizes = dict(zip(dedup_merge._names(upstreams), row[2:] | map('int'))) %}
    {{ return({'zone': row[0] | string, 'live': row[1] | int, 'sizes': sizes}) }}
{% endmacro %}


{% macro _live_count_sql(table, deleted_at, columns) %}
    {% set tombstone = dedup_merge._column_named(deleted_at, columns) %}
    {% set is_live = tombstone and tombstone.quoted ~ ' is null' %}
    {{ return('(select count(*) from ' ~ table ~ ' ' ~ dedup_merge._where(is_live) ~ ')') }}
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
        flaw=before.flaw if keeps_flaw else none
    )) }}
{% endmacro %}


{#- A partial run keeps the positions where they were. The loser of a tie between groups is stored nowhere,
    so only the whole SELECT can bring it back. -#}
{% macro _followed_after(run, layout, changes, changed) %}
    {% if run.settings.is_partial %}
        {% set before = none if run.is_fresh or run.past.cut_off_number else run.past.last.followed %}
        {% set doubt = 'a run with --empty or --sample has written rows' %}
        {{ return(dict(before, doubt=doubt) if before and changed else before) }}
    {% endif %}
    {% set has_rivals = changes.ties and dedup_merge._without(layout.scope, layout.key) %}
    {{ return(dict(
        run.touched.followed,
        stored=dedup_merge._hash_of_names(layout.columns),
        doubt='the last run had a tie, whose rows may be in different groups' if has_rivals else none
    )) }}
{% endmacro %}


{% macro _hash_of_names(columns) %}
    {{ return(local_md5(columns | map(attribute='folded') | sort | join(', '))) }}
{% endmacro %}
