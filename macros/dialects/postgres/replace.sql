{#- Other objects hold on to a table, not to its name. While the columns stay the same, a table that has any is
    refreshed in place. Otherwise it is swapped, which may cost only the views that this dbt run rebuilds.
    The rows of an inheriting table would look like the table's own, so it rules out a refresh in place. -#}
{% macro postgres___plan_replacement(run) %}
    {% set recreates_keys = run.settings.has_contract or modules.re.search('(?i)\\breferences\\b', post_hooks | join(' ', 'sql')) %}
    {% set dependents = dedup_merge._postgres_dependents(run) | rejectattr('kind', 'equalto', 'outgoing' if recreates_keys else '') | list %}
    {% set has_children = 'child' in dependents | map(attribute='kind') %}
    {% set is_owned = dedup_merge._postgres_owns_table(run) %}
    {% if (dependents or not is_owned) and not has_children and run.existing == 'table' and dedup_merge._postgres_keeps_its_definition(run) %}
        {% do run.update(refreshes_in_place=true, cascades=dependents | selectattr('kind', 'equalto', 'cascading') | join(', ', 'description')) %}
        {% if run.cascades and (run.settings.is_partial or not run.batch_rows) and not run.settings.force %}
            {% do run.findings.append({
                'problem': 'a full refresh from an empty or sampled batch would delete or change other rows, through ' ~ run.cascades ~ '.',
                'details': ['If those rows may be lost, run once with ' ~ dedup_merge._force_hint(run) ~ '.']
            }) %}
        {% endif %}
    {% elif dependents %}
        {% do run.update(drops_dependents=true) %}
        {% do dedup_merge._postgres_judge_losses(run, dependents, has_children) %}
    {% endif %}
{% endmacro %}


{#- Of a table that was taken over, the contract is not known. -#}
{% macro _postgres_keeps_its_definition(run) %}
    {% set built_as = run.shape.get('definition') %}
    {% set described = '{name} {type}{collate}' %}
    {{ return(
        (built_as == dedup_merge._definition(run) if built_as else not run.settings.has_contract and not config.get('unlogged'))
        and dedup_merge._each(dedup_merge._describe(run.target | string), described) | sort == dedup_merge._each(run.columns, described) | sort
    ) }}
{% endmacro %}


{% macro _postgres_judge_losses(run, dependents, has_children) %}
    {% set lost = [] %}
    {% for dependent in dependents if dependent.kind != 'view'
        or not dedup_merge._is_rebuilt(dependent.schema_name, dependent.relation_name, ['view', 'materialized_view', 'table']) %}
        {% do lost.append(dependent) %}
    {% endfor %}
    {% if lost %}
        {% set refuses = (run.existing == 'table' or lost | rejectattr('kind', 'equalto', 'view') | list) and not run.settings.force %}
        {% set cause = 'a view becomes a table' if run.existing != 'table'
            else 'another table inherits from the table' if has_children else "the table's columns or contract change" %}
        {% do (run.findings if refuses else run.warnings).append({
            'problem': cause ~ ', so it must be dropped, and with it ' ~ (lost | join(', ', 'description')) ~ '.',
            'details': [
                'A view that is a model is safe if the same command selects it, as ' ~ run.name ~ '+ does.',
                'Otherwise run once with ' ~ dedup_merge._force_hint(run) ~ ', which drops all of these, with any rows in them.'
            ] if refuses else ['Create them again after this run.']
        }) %}
    {% endif %}
{% endmacro %}


{#- The new table is built beside the old one, so readers wait only for the swap. A named constraint
    owns an index of that name, which cannot exist twice. -#}
{% macro postgres___replace_table(run) %}
    {% if run.refreshes_in_place %}
        {% do dedup_merge._postgres_refresh_in_place(run) %}
    {% elif not run.existing %}
        {% do dedup_merge._create_table(run, run.target) %}
    {% elif run.settings.has_contract %}
        {% do dedup_merge._drop_existing(run, cascade=run.drops_dependents) %}
        {% do dedup_merge._create_table(run, run.target) %}
    {% else %}
        {% set successor = run.target.replace_path(identifier='dedup_' ~ run.token ~ '_new') %}
        {% do dedup_merge._create_table(run, successor) %}
        {% do dedup_merge._drop_existing(run, cascade=run.drops_dependents) %}
        {% do dedup_merge._execute('alter table ' ~ successor ~ ' rename to ' ~ run.target.include(database=false, schema=false)) %}
    {% endif %}
{% endmacro %}


{#- Writes the difference, since deleting a row that stays would break or cascade along a foreign key. -#}
{% macro _postgres_refresh_in_place(run) %}
    {% set values = dedup_merge._without(run.columns, run.key) %}
    {% set comparing %}
        select
            case when fresh.action is null then 'deleted' when stored.found is null then 'inserted' else 'updated' end as action,
            {{ (dedup_merge._each(run.key, 'coalesce(stored.{slot}, fresh.{slot}) as {slot}') + dedup_merge._each(values, 'fresh.{slot}')) | join(', ') }},
            {{ dedup_merge._list(run.dialect.locator, 'stored.{slot}') }}
        from (select * from {{ run.changes }} as changes where action = 'inserted') as fresh
        full join (
            select stored.*, row_number() over (partition by {{ dedup_merge._list(run.key) }}) as copy_number
            from {{ dedup_merge._table_rows(run) }} as stored
        ) as stored on {{ dedup_merge._same_key(run.key, 'fresh', 'stored', run.null_columns) }} and stored.copy_number = 1
        where fresh.action is null or stored.found is null or {{ dedup_merge._differs(values, 'fresh', 'stored') }}
    {% endset %}
    {% set difference = dedup_merge._scratch(run, 'difference', comparing) %}
    {% set actions = dedup_merge._count_actions(difference) %}
    {% if run.cascades and actions.get('deleted') %}
        {% do dedup_merge._warn(run.name, 'the full refresh deletes ' ~ dedup_merge._counted(actions.deleted, 'row') ~ ', which cascades through ' ~ run.cascades ~ '.') %}
    {% endif %}
    {#- dbt names the indexes of its `indexes` config by a hash, and creates them anew after a full refresh. -#}
    {% do dedup_merge._postgres_drop_indexes(run, '^[0-9a-f]{32}$') %}
    {% do dedup_merge._write(dict(run, update_columns=values | rejectattr('generated') | list), difference, actions) %}
    {% do dedup_merge._execute(run.dialect.before_indexing) %}
{% endmacro %}
