{#- Other objects hold on to a table, not to its name. While the columns stay the same, a table that has any is
    refreshed in place. Otherwise it is swapped, which may cost only the views that this dbt run rebuilds.
    The rows of an inheriting table would look like the table's own, so it rules out a refresh in place. -#}
{% macro postgres___plan_replacement(run, layout, changes) %}
    {% set hooks_add_keys = modules.re.search('(?i)\\breferences\\b', post_hooks | map(attribute='sql') | join(' ')) %}
    {% set made_anew = ['outgoing'] if run.settings.has_contract or hooks_add_keys else [] %}
    {% set dependents = dedup_merge._postgres_dependents(run) | rejectattr('kind', 'in', made_anew) | list %}
    {% set has_children = 'child' in dependents | map(attribute='kind') %}
    {% set should_stay = run.found.kind == 'table' and (dependents or not dedup_merge._postgres_owns_table(run)) %}
    {% if not should_stay or has_children or not dedup_merge._postgres_keeps_its_definition(run, layout) %}
        {% set findings = dedup_merge._postgres_judge_losses(run, dependents, has_children) %}
        {{ return(dedup_merge._new_replacement(dependents=dependents, findings=findings)) }}
    {% endif %}

    {% set edit = dedup_merge._postgres_difference(run, layout, changes) %}
    {% set cascades = dedup_merge._list(dependents | selectattr('kind', 'equalto', 'cascading'), '{description}') %}
    {% set deleted = dedup_merge._counted(edit.actions.get('deleted'), 'row') %}
    {% set findings = [dedup_merge._new_finding(
        'the full refresh would delete ' ~ deleted ~ ', which cascades through ' ~ cascades ~ '.',
        ['Check that the batch is whole, and look at the rows that refer to those.'],
        guard='dependents',
        effect='That deletes or changes the referring rows too.'
    )] if cascades and edit.actions.get('deleted') else [] %}
    {{ return(dedup_merge._new_replacement(is_in_place=true, edit=edit, findings=findings)) }}
{% endmacro %}


{#- Of a table that was taken over, the contract is not known. -#}
{% macro _postgres_keeps_its_definition(run, layout) %}
    {% set built_as = run.past.shape.definition %}
    {% set is_plain = not run.settings.has_contract and not config.get('unlogged') %}
    {% if not (built_as == layout.shape.definition if built_as else is_plain) %}
        {{ return(false) }}
    {% endif %}
    {% set existing = dedup_merge._each(dedup_merge._describe(run, run.target), '{name} {type}{collate}') %}
    {{ return(existing | sort == dedup_merge._each(layout.columns, '{name} {type}{collate}') | sort) }}
{% endmacro %}


{% macro _postgres_judge_losses(run, dependents, has_children) %}
    {% set rebuilt_as = ['view', 'materialized_view', 'table'] %}
    {% set lost = [] %}
    {% for dependent in dependents if dependent.kind != 'view'
        or not dedup_merge._is_rebuilt(dependent.schema_name, dependent.relation_name, rebuilt_as) %}
        {% do lost.append(dependent) %}
    {% endfor %}
    {% set was_table = run.found.kind == 'table' %}
    {% set cause = 'a view becomes a table' if not was_table
        else 'another table inherits from the table' if has_children else "the table's columns or contract change" %}
    {% set problem = '%s, so it must be dropped, and with it %s.' % (cause, dedup_merge._list(lost, '{description}')) %}
    {% if lost and not was_table and not lost | rejectattr('kind', 'equalto', 'view') | list %}
        {#- The views on a view hold no rows, and dbt drops them whenever it builds that view. -#}
        {{ return([dedup_merge._new_finding(problem, ['Create them again after this run.'], refuses=false)]) }}
    {% endif %}
    {{ return([dedup_merge._new_finding(
        problem,
        ['A view that is a model is safe if the same command selects it, as ' ~ run.name ~ '+ does.'],
        guard='dependents',
        effect='That drops all of these, with any rows in them.'
    )] if lost else []) }}
{% endmacro %}


{#- The new table is built beside the old one, so readers wait only for the swap. A named constraint
    owns an index of that name, which cannot exist twice. -#}
{% macro postgres___replace_table(run, layout, changes, replacement) %}
    {% if replacement.is_in_place %}
        {{ return(dedup_merge._postgres_refresh_in_place(run, replacement.edit)) }}
    {% endif %}
    {% set select = dedup_merge._fresh_rows_sql(layout, changes) %}
    {% if not run.found.kind %}
        {% do dedup_merge._create_table(run, layout, run.target, select) %}
    {% elif run.settings.has_contract %}
        {% do dedup_merge._drop_existing(run, cascade=replacement.dependents) %}
        {% do dedup_merge._create_table(run, layout, run.target, select) %}
    {% else %}
        {% set successor = run.target.replace_path(identifier='dedup_' ~ run.token ~ '_new') %}
        {% do dedup_merge._create_table(run, layout, successor, select) %}
        {% do dedup_merge._drop_existing(run, cascade=replacement.dependents) %}
        {% do dedup_merge._alter(run, successor, 'rename to ' ~ run.target.include(database=false, schema=false)) %}
    {% endif %}
    {{ return([]) }}
{% endmacro %}


{% macro _postgres_refresh_in_place(run, edit) %}
    {#- dbt names the indexes of its `indexes` config by a hash, and creates them anew after a full refresh. -#}
    {% do dedup_merge._postgres_drop_indexes(run, '[0-9a-f]{32}') %}
    {% set findings = dedup_merge._write(run, edit) %}
    {% if not findings %}
        {% do dedup_merge._execute(run, 'check constraints', 'set constraints all immediate') %}
    {% endif %}
    {{ return(findings) }}
{% endmacro %}


{#- The edit that writes only the difference, since deleting a row that stays would break or cascade along a foreign
    key. A row to delete may have NULL in a key column in which the batch has none. -#}
{% macro _postgres_difference(run, layout, changes) %}
    {% set rows = dedup_merge._scratch(run, 'difference', dedup_merge._postgres_difference_sql(run, layout, changes)) %}
    {% set edit = dedup_merge._edit_of(layout, changes, by_address=true) %}
    {{ return(dict(
        edit,
        rows=rows,
        actions=dedup_merge._count_actions(run, rows),
        updated=dedup_merge._without(layout.columns, layout.key) | rejectattr('generated') | list,
        match=dedup_merge._new_match(layout.key)
    )) }}
{% endmacro %}


{% macro _postgres_difference_sql(run, layout, changes) %}
    {% set values = dedup_merge._without(layout.columns, layout.key) %}
    {% set numbering %}
        select stored.*, row_number() over (partition by {{ dedup_merge._list(layout.key) }}) as copy_number
        from {{ dedup_merge._table_rows(run, layout.columns) }} as stored
    {% endset %}
    {% set items = dedup_merge._each(layout.key, 'coalesce(stored.{slot}, fresh.{slot}) as {slot}')
        + dedup_merge._each(values, 'fresh.{slot}') + dedup_merge._each(run.dialect.locator, 'stored.{slot}') %}
        select
            case
                when fresh.action is null then 'deleted'
                when stored.found is null then 'inserted'
                else 'updated'
            end as action,
            {{ dedup_merge._lines(items) }}
        from {{ dedup_merge._subset('fresh', changes.rows, "action = 'inserted'") }} as fresh
        full join {{ dedup_merge._cte('numbered', numbering) }} as stored
            on {{ dedup_merge._same_key_sql(changes.match, 'fresh', 'stored') }} and stored.copy_number = 1
        where fresh.action is null or stored.found is null or {{ dedup_merge._differs_sql(values, 'fresh', 'stored') }}
{% endmacro %}
