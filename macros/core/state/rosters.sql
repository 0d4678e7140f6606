{#- A roster is a list that runs replace as a whole. Each edition is added under its run's number and the newest
    counts, so taking a run back is deleting its rows, as for all state.
    Every edition has one row that is no entry, so that an empty one counts too. -#}


{#- A run passes the number of the newest `edition`, since Trino would look it up anew for each use of the entries. -#}
{% macro _is_current_entry_sql(run, suffix, edition=none) %}
    {% set prefix, table = run.state_tables[suffix].prefix, dedup_merge._state(run, suffix) %}
    {% set newest = '(select max({0}run_number) from {1})'.format(prefix, table) if edition is none else edition %}
    {{ return('{0}is_entry and {0}run_number = {1}'.format(prefix, newest)) }}
{% endmacro %}


{#- The number of entries in each edition, by its run's number. -#}
{% macro _edition_sizes(run, suffix) %}
    {% set prefix, table = run.state_tables[suffix].prefix, dedup_merge._state(run, suffix) %}
    {% set listing = 'select {0}run_number, count(nullif({0}is_entry, false)) from {1} group by 1' %}
    {% set sizes = {} %}
    {% for number, size in dedup_merge._query(run, 'list editions', listing.format(prefix, table)) %}
        {% do sizes.update({number | int: size | int}) %}
    {% endfor %}
    {{ return(sizes) }}
{% endmacro %}


{#- The current entries, with these columns by slot and these of the roster's `own`. It has the `existing` columns. -#}
{% macro _roster_entries(run, suffix, columns, existing, own, edition=none) %}
    {% set prefix = run.state_tables[suffix].prefix %}
    {% set select %}
        select
            {{ dedup_merge._kept_values_sql(columns, existing) }},
            {% for name in own %}
            {{ prefix ~ name ~ ' as ' if prefix }}{{ name }},
            {% endfor %}
            true as found
        from {{ dedup_merge._state(run, suffix) }}
        where {{ dedup_merge._is_current_entry_sql(run, suffix, edition) }}
    {% endset %}
    {{ return(dedup_merge._cte(suffix, select)) }}
{% endmacro %}


{% macro _replace_rosters(run, rosters) %}
    {% for roster in rosters %}
        {% set names = dedup_merge._each(roster.columns, '{slot}') + roster.own %}
        {% set select %}
        select true as is_entry, {{ names | join(', ') }}
        from {{ roster.rows }}
        union all
        select false{{ ', null' * names | length }}
        {% endset %}
        {% set own, edition = ['is_entry'] + roster.own, dedup_merge._cte('edition', select) %}
        {% do dedup_merge._append_state(run, roster.suffix, roster.columns, edition, dict(zip(own, own))) %}
    {% endfor %}
{% endmacro %}


{#- Lets go of the editions that are neither the newest nor what an undo would go back to.
    Returns the number of their entries. -#}
{% macro _prune_roster(run, suffix, cutoff=none) %}
    {% set sizes = dedup_merge._edition_sizes(run, suffix) %}
    {% set needed = [sizes | max] if sizes else [] %}
    {% for kept in (dedup_merge._undoable_runs(run) if sizes | length > 1 else []) %}
        {% do needed.extend((sizes | select('lessthan', kept) | sort)[-1:]) %}
    {% endfor %}
    {% set spare = sizes.items() | rejectattr(0, 'in', needed) | list %}
    {% if spare %}
        {% do dedup_merge._forget(run, [suffix], 'in (' ~ spare | join(', ', 0) ~ ')') %}
    {% endif %}
    {{ return(spare | sum(attribute=1)) }}
{% endmacro %}
