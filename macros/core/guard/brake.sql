{#- The one brake. It judges a loss as a whole, and then each of its scopes. -#}


{% macro _brakes(lost, base, allowance=10, fraction=0.2) %}
    {{ return(lost > allowance and lost / [base, 1] | max > fraction) }}
{% endmacro %}


{% macro _check_brake(run, loss) %}
    {% set allowance, fraction = run.settings.absent_allowance, run.settings.max_absent_fraction %}
    {% if fraction == 1 or loss.size <= (0 if loss.is_total else allowance) %}
        {{ return([]) }}
    {% endif %}
    {% set whole = dedup_merge._heaviest_part(run, loss, loss.extract) %}
    {% if whole and (loss.is_total or dedup_merge._brakes(whole.lost, whole.base, allowance, fraction)) %}
        {% set limit = 'the limit, dedup_max_absent_fraction, is ' ~ dedup_merge._percent(fraction) %}
        {{ return([dedup_merge._brake_finding(run, loss, whole, limit)]) }}
    {% endif %}
    {% set scope = loss.scope and dedup_merge._heaviest_part(run, loss, loss.extract + loss.scope) %}
    {% set scope_fraction = [fraction, 0.5] | max %}
    {% if scope and dedup_merge._brakes(scope.lost, scope.base, allowance, scope_fraction) %}
        {% set limit = 'the limit for one scope is ' ~ dedup_merge._percent(scope_fraction) %}
        {{ return([dedup_merge._brake_finding(run, loss, scope, limit)]) }}
    {% endif %}
    {{ return([]) }}
{% endmacro %}


{#- Of the parts that these columns tell apart and that lose more than the allowance, the one that loses the largest
    share: how many keys are `lost` of its `base`, their `rows`, and its values as `shown`. None if there is none. -#}
{% macro _heaviest_part(run, loss, columns) %}
    {% if not columns %}
        {% set base = dedup_merge._count(run, 'rows in scope', loss.among) if loss.base is none else loss.base %}
        {{ return({'lost': loss.size, 'base': base, 'rows': loss.rows, 'shown': []}) }}
    {% endif %}
    {% set slots = dedup_merge._list(columns) %}
    {% set sources = [
        '        select %s, 1 as lost, 0 as base from %s' % (slots, loss.rows),
        '        select %s, 0, 1 from %s' % (slots, loss.among)
    ] %}
    {% set parts = dedup_merge._cte('parts', dedup_merge._group_figures_sql(run, columns, ['lost', 'base'], sources)) %}
    {% set order = [dedup_merge._cast('lost', run.dialect.double) ~ ' / greatest(base, 1) desc'] %}
    {% set select %}
        select *
        from {{ parts }} as part
        where lost > {{ run.settings.absent_allowance }}
        {{ dedup_merge._order_by(order + dedup_merge._seam('_value_order_sql')(columns, 'part')) }}
        limit 1
    {% endset %}
    {% set heaviest = dedup_merge._cte('heaviest', select) %}
    {% set shown = ['lost', 'base'] + dedup_merge._shown_sql(columns, 'part') %}
    {% for row in dedup_merge._sample(run, shown, heaviest ~ ' as part', [], 1) %}
        {% set rows = dedup_merge._rows_with_keys('of_part', dedup_merge._new_match(columns), loss.rows, heaviest) %}
        {{ return({'lost': row[0] | int, 'base': row[1] | int, 'rows': rows, 'shown': row[2:]}) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- A scope may name a person, so it stays out of the problem, which goes into the run log. -#}
{% macro _brake_finding(run, loss, heaviest, limit) %}
    {% set lost, base = heaviest.lost, heaviest.base %}
    {% set share = '%d of %d live keys (%s) ' % (lost, base, dedup_merge._percent(lost / base)) %}
    {% set news = share ~ loss.fate ~ (' ' ~ heaviest.shown[0] if loss.extract else '') %}
    {% set scope = heaviest.shown[loss.extract | length:] %}
    {% set evidence = (['That scope is ' ~ dedup_merge._show_key(loss.scope, scope) ~ '.'] if scope else [])
        + ([dedup_merge._example_keys(run, loss.key, heaviest.rows)] if loss.key else []) %}
    {{ return(dedup_merge._new_finding(
        'the batch is empty, so ' ~ news ~ '.' if loss.is_total else news ~ '; ' ~ limit ~ '.',
        evidence + loss.advice,
        guard='brake',
        effect=loss.effect
    )) }}
{% endmacro %}


{#- Live rows per group. Each source is a SELECT of the groups' slots and the figures; adding them up
    matches the groups, NULLs included, without a join. -#}
{% macro _group_figures_sql(run, groups, figures, sources) %}
        select
            {{ dedup_merge._list(groups) }},
            {% for figure in figures %}
            cast(sum({{ figure }}) as {{ run.dialect.bigint }}) as {{ figure }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ dedup_merge._cte('figures', sources | join('\n        union all\n')) }}
        group by {{ dedup_merge._list(groups) }}
{% endmacro %}
