{#- Every record, with every field and its default. A variable or field that has a record's name holds that record,
    which is how `make lint` checks each use. Only `session` changes once it is made, and a column while it is laid out.
    A field called `rows` is SQL that can follow FROM. -#}

{#- What is fixed at the start.
    token        tells this run's scratch tables from any other's
    now          SQL for the run's time
    holds_lock   SQL that fails once another run has taken over, on an engine where that can happen
    kind         first_load, full_refresh or incremental; the first two are `is_fresh`
    is_atomic    whether a refusal can still take the write back
    sql          the model's SELECT as it was staged
    touched      what a follower recomputes, once its batch is staged -#}
{% macro _new_run() %}
    {{ return(dict({
        'name': none, 'settings': none, 'thresholds': none, 'dialect': none, 'target': none, 'side_table_options': '',
        'token': none, 'started': none, 'now': none, 'holds_lock': none, 'session': none, 'found': none, 'past': none,
        'kind': none, 'is_fresh': false, 'is_dry': false, 'is_chunked': false, 'is_atomic': false,
        'judges_absence': false, 'expire_when': none, 'sql': none, 'touched': none
    }, **kwargs)) }}
{% endmacro %}


{#- What our own statements change as they are sent.
    statements      those for target/run, or none where dbt has no such file
    waiting         the purpose and text of those that go out with the next one
    state           the suffixes of the state tables that exist
    homes           where each of them was found, as a value of dedup_state_in; a new one is made at `home`
    table_version   names the table's content, on an engine that does not commit as one
    release         the statements that give up the locks, if the commit does not
    is_joined       whether it goes on in the transaction of another model's operation
    lifted          the guards that dedup_force has lifted so far
    neighbours      the names that were listed while the lock was taken, until they are used
    to_reset        the session settings that the run has made -#}
{% macro _new_session(step, statements=none) %}
    {{ return({
        'step': step, 'statements': statements, 'waiting': [], 'scratch': [], 'state': [], 'homes': {},
        'home': 'beside', 'log_columns': [], 'table_version': none, 'has_committed': false, 'release': [],
        'is_joined': false, 'lifted': [], 'neighbours': none, 'to_reset': []
    }) }}
{% endmacro %}


{#- Plain facts about an engine. The defaults are standard SQL.
    commits_as_one     rows, state and DDL share one transaction; otherwise the next run mends what a kill left
    rolls_back_hooks   a dry run can take back what a hook did
    accepts_commit     the COMMIT that dbt sends ahead of an outside hook is no error
    shortcuts          those that pay on it; steps/route.sql says what each is
    views_block_drop   a table cannot be dropped while a view reads it
    locator            hidden columns that give a stored row's address
    varchar, text      the type of our own texts, and the type of a user's column that becomes text
    null_type          the type of a bare NULL, if it has its own
    integers           the types, narrowest first, that may hold both a signed and an unsigned integer
    parsed_exactly     the types that keep all that a text says, or reject it -#}
{% macro _new_dialect() %}
    {{ return(dict({
        'name': none, 'commits_as_one': true, 'has_temporary_tables': true, 'rolls_back_hooks': true,
        'accepts_commit': true, 'shortcuts': [], 'views_block_drop': false, 'locator': [],
        'try_cast': 'try_cast', 'plain_collation': '', 'varchar': 'varchar', 'text': 'varchar', 'boolean': 'boolean',
        'integer': 'integer', 'bigint': 'bigint', 'double': 'double precision', 'decimal': 'decimal',
        'widest_decimal': 'decimal(38,14)', 'max_precision': 38, 'timestamp': 'timestamp',
        'timestamptz': 'timestamp with time zone', 'null_type': none, 'integers': [], 'incomparable': [],
        'parsed_exactly': ['boolean', 'uuid', 'json', 'varbinary']
    }, **kwargs)) }}
{% endmacro %}


{#- What the settings hold beside the options of settings/options.sql.
    skips_full_refresh   whether one was asked for, and is passed over to keep a history
    is_partial           whether the run has --empty or --sample
    force                the guards that dedup_force names for the model, where `first` is the first that objects
    holds_sql            whether any option is SQL -#}
{% macro _new_settings() %}
    {{ return(dict({
        'name': none, 'config': {}, 'unique_key': [], 'merge_update_columns': [], 'merge_exclude_columns': [],
        'on_schema_change': none, 'grants': {}, 'has_contract': false, 'full_refresh': false,
        'skips_full_refresh': false, 'is_partial': none, 'force': [], 'plan': false, 'holds_sql': false
    }, **kwargs)) }}
{% endmacro %}


{#- What the catalog held at the start. Lists are of state suffixes, and '' stands for the model's own table.
    kind            table, view, materialized_view, or none
    suffixes        those of the state in either schema; the ones `apart` are in the state's own
    unkeyed         those that could not replicate an update
    filtered        those of which a policy may hide rows from this role
    has_index       whether an index restricts how the table's rows may be written
    has_own_index   whether an earlier run has indexed the key -#}
{% macro _new_found() %}
    {{ return(dict({
        'kind': none, 'suffixes': [], 'apart': [], 'not_owned': [], 'unreadable': [], 'unkeyed': [], 'filtered': [],
        'has_index': false, 'has_own_index': false
    }, **kwargs)) }}
{% endmacro %}


{#- What the run log says.
    number           this run's
    newest_number    that of the newest row that is no refusal
    shape            the table's, as it is now
    state            the suffixes of the state tables that must exist
    lost             those that are gone, in a run that is forced to go on without them
    open_row         the row of a run that was cut off around its write
    cut_off_number   that of the last run, if it stopped between its chunks -#}
{% macro _new_past() %}
    {{ return(dict({
        'number': 1, 'newest_number': none, 'last': none, 'shape': none, 'state': [], 'lost': [], 'open_row': none,
        'cut_off_number': none
    }, **kwargs)) }}
{% endmacro %}


{#- The last run that was applied and is not behind an undo. Its number is 0 if there is none. -#}
{% macro _new_last() %}
    {{ return(dict({
        'number': 0, 'live_after': none, 'seconds': 0, 'totals': {}, 'shape': none, 'table_version': none,
        'followed': none
    }, **kwargs)) }}
{% endmacro %}


{#- What a run logs of its settings, as JSON: enough to read the table and its state without the model.
    Before the first run it has no key.
    retired      columns that the package once added and no longer writes
    definition   a hash of what the table was created with, beyond its columns
    is_stub      whether only --empty and --sample have filled the table
    timeline     how the history is read, if there is one
    zone         the session's time zone, if the model's hashes may depend on it -#}
{% macro _new_shape() %}
    {{ return(dict({
        'key': [], 'recency': [], 'winner': none, 'deleted_at': none, 'changed_at': none, 'retired': [], 'extracts': [],
        'groups': [], 'totals': {}, 'definition': none, 'is_stub': false, 'timeline': none, 'zone': none
    }, **kwargs)) }}
{% endmacro %}


{#- The names of the columns whose changes start no interval, and of an `imported` snapshot its name and the time
    `until` which it answers. -#}
{% macro _new_timeline(uncompared=[], imported=none) %}
    {{ return({'uncompared': uncompared, 'imported': imported}) }}
{% endmacro %}


{#- slot               its name inside our SQL, which no name of a user's can clash with
    base               the type that a domain stands for
    generated          stored, identity or none
    source             the batch's column that feeds it
    old_type           with `old_quoted` and `is_new`, how the table has it until the run alters it
    obstacle           why it could not take the batch's type
    unsent_flag        the slot that tells its `placeholder` from a real NULL -#}
{% macro _new_column() %}
    {{ return(dict({
        'name': none, 'folded': none, 'quoted': none, 'slot': none, 'type': none, 'base': none, 'family': none,
        'collation': none, 'collate': '', 'generated': none, 'source': none, 'in_contract': false,
        'is_new': false, 'old_type': none, 'old_quoted': none, 'obstacle': none, 'follows_data': false,
        'held_only_null': false, 'brings_only_null': false, 'placeholder': none, 'unsent_flag': none
    }, **kwargs)) }}
{% endmacro %}


{#- What a type can hold, as figures that only grow when it is widened. None means no bound.
    `is_short` marks a type that is finer than others of its family, but has a shorter range. -#}
{% macro _new_capacity() %}
    {{ return(dict({
        'family': none, 'size': none, 'digits': none, 'scale': none, 'is_signed': true, 'is_short': false
    }, **kwargs)) }}
{% endmacro %}


{#- Something said against a run. One that does not refuse it is a warning.
    One with the name of a `guard` can be lifted by dedup_force, and its `effect` says what that does. -#}
{% macro _new_finding(problem, details=[], refuses=true, guard=none, effect=none) %}
    {{ return({'problem': problem, 'details': details, 'refuses': refuses, 'guard': guard, 'effect': effect}) }}
{% endmacro %}


{#- Live keys that a run would remove although the source did not say so: `size` of them, in `rows`.
    among, base   the live rows that they are measured against, and their number if it is known
    key           the columns to show examples by
    extract       the column that tells several extracts apart, as a list, so that each is judged alone
    scope         the same for scopes
    fate          what becomes of the keys, in words; `effect` and `advice` are for the finding
    is_total      whether any number is too many, since the batch is empty -#}
{% macro _new_loss() %}
    {{ return(dict({
        'size': 0, 'rows': none, 'among': none, 'base': none, 'key': [], 'extract': [], 'scope': [], 'fate': none,
        'effect': none, 'advice': [], 'is_total': false
    }, **kwargs)) }}
{% endmacro %}


{#- How rows are paired: by these columns, of which only the `nullable` can hold NULL on both sides.
    With `probes`, the other side is reached through its index. -#}
{% macro _new_match(columns, nullable=none, probes=false) %}
    {{ return({'columns': columns, 'nullable': columns if nullable is none else nullable, 'probes': probes}) }}
{% endmacro %}


{#- What a follower's run logs, as JSON, so that the next can go on from it.
    definition   a hash of the model's SQL and config; `sent` is one of its SELECT's columns, `stored` of its table's
    zone         the session's time zone
    positions    for each followed model the `number` of the newest row in its log and a `stamp` of that row,
                 or none if the log did not describe its table
    sizes        for each followed model the number of its live rows; `tallies` has the engine's own running figure
    flaw         why this SELECT cannot be evaluated in parts, in words
    doubt        why the next run must touch everything, in words -#}
{% macro _new_followed() %}
    {{ return(dict({
        'definition': none, 'sent': none, 'stored': none, 'zone': none, 'positions': {}, 'sizes': {}, 'tallies': {},
        'flaw': none, 'doubt': none
    }, **kwargs)) }}
{% endmacro %}


{#- A follower's columns before its layout is settled: all that its SELECT has `sent` and its table has `stored`.
    `key` and `scope` are among the first. -#}
{% macro _new_grouping() %}
    {{ return(dict({'sent': [], 'stored': [], 'key': [], 'scope': []}, **kwargs)) }}
{% endmacro %}


{#- A followed model, by its `name` in dedup_follow, with its `node`, a `run` over its table, and its `columns`.
    group        those that stand for the follower's scope; none if it is followed as a whole
    deleted_at   the name of the column that marks its tombstones
    numbers      those of its runs that have changed it since; `doubt` says why they do not tell all
    growth       the live rows that they have added, less those that they have removed -#}
{% macro _new_upstream() %}
    {{ return(dict({
        'name': none, 'node': none, 'run': none, 'columns': [], 'group': [], 'deleted_at': none, 'position': none,
        'numbers': [], 'growth': 0, 'doubt': none
    }, **kwargs)) }}
{% endmacro %}


{#- How a `plan`, given as text, reads the stand-ins of the followed tables that have groups.
    size      how often it reads one
    filters   the conditions that it applies right where it does
    others    the names of the real tables that it reads -#}
{% macro _new_reads() %}
    {{ return(dict({'size': 0, 'filters': [], 'others': [], 'plan': ''}, **kwargs)) }}
{% endmacro %}


{#- The groups that a follower recomputes. It has a table of them unless it `is_idle` or touches everything.
    size       their number
    nullable   the positions of the columns in which one of them has NULL -#}
{% macro _new_touched() %}
    {{ return(dict({'groups': none, 'size': 0, 'nullable': [], 'is_idle': false, 'followed': none}, **kwargs)) }}
{% endmacro %}


{#- The table that has the columns of the model's SELECT and, if it `is_filled`, its rows. -#}
{% macro _new_staged(rows, is_filled) %}
    {{ return({'rows': rows, 'is_filled': is_filled}) }}
{% endmacro %}


{#- The table's columns after this run, and the part that each plays.
    located      the columns and the dialect's locator
    sent         those that the batch brings
    passing      the batch's columns that are not stored
    added        the changed-at and tombstone columns
    filled       those where a value may be "not sent"; the `unsent` ones say so with a placeholder
    updatable    those that an update writes; a change in a `compared` one is a reason to
    valid_from   the one that dates a version in the history; none stands for the run's time
    resettled    the parts of the shape that changed under dedup_force
    outdated     the suffixes of the state that no longer describes the table
    is_staged    whether the staged table holds the batch's rows
    quarantine   none unless the model has rules for one, or still holds rows -#}
{% macro _new_layout() %}
    {{ return(dict({
        'columns': [], 'located': [], 'sent': [], 'passing': [], 'dropped': [], 'retired': [],
        'added': [], 'changed_at': none, 'deleted_at': none, 'key': [], 'recency': [], 'filled': [], 'unsent': [],
        'scope': [], 'extracted_at': none, 'updatable': [], 'compared': [], 'groups': [], 'valid_from': none,
        'shape': none, 'resettled': [], 'outdated': [], 'is_staged': true, 'quarantine': none, 'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- A quarantine's `columns`, the `rows` that it holds or none, and how many they are.
    It `has_columns` if its table has all of them. -#}
{% macro _new_quarantine(columns, rows, size, has_columns) %}
    {{ return({'columns': columns, 'rows': rows, 'size': size, 'has_columns': has_columns}) }}
{% endmacro %}


{#- The rows that count as in the batch, in the table's types and with `is_marker`.
    size            with `nullable`, the key columns that hold NULL, none until an unstaged batch is read
    undated         how many have no extract date
    stale_rows      how many were left out as part of an old extract, or for an erased key
    erased          those keys, or none
    extracts        the date of each scope's extract that is read, or none
    new_extracts    those of them that were not applied before, or none
    all_extracts    the rows of all extracts, if some are left out
    passed_over     the same, if some of those may never have been applied
    held_before     the rows in quarantine with their `broken_rules` as of now, or none
    released        how many of them join the batch; the `outranked` lose to a later batch's row, and are not in `rows`
    shows_absence   whether a key that it lacks is absent
    is_unique       whether it is known to have no key twice
    table_counts    the table's `live` rows and key `repeats`, if they were counted along with it -#}
{% macro _new_batch() %}
    {{ return(dict({
        'rows': none, 'size': none, 'nullable': none, 'undated': 0, 'stale_rows': 0, 'erased': none,
        'extracts': none, 'new_extracts': none, 'all_extracts': none, 'passed_over': none,
        'held_before': none, 'released': 0, 'outranked': 0,
        'shows_absence': false, 'is_unique': false, 'table_counts': none, 'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- What an index, or the table's version, says of the key without a look at the rows. -#}
{% macro _new_index(can_probe=false, is_unique=false) %}
    {{ return({'can_probe': can_probe, 'is_unique': is_unique}) }}
{% endmacro %}


{#- How the table is looked at before the batch is compared with it.
    repeats_in   the rows among which repeated keys are sought: all, met (by the batch) or none;
                 or `route`, where that notices them as it reads the table
    expected     the live rows that the last run left; with `trusts_count` they are not counted again -#}
{% macro _new_search() %}
    {{ return(dict({
        'repeats_in': 'all', 'expected': none, 'trusts_count': false, 'can_probe': false, 'probes': false
    }, **kwargs)) }}
{% endmacro %}


{#- The table as it will be after a pending schema change and repair. It has no rows on a first load.
    While it `is_unsearched`, a key may still be found to repeat in it. -#}
{% macro _new_stored() %}
    {{ return(dict({
        'rows': none, 'live': 0, 'match': none, 'can_probe': false, 'is_unsearched': false, 'repair': none,
        'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- The `rows` of the keys that repeat in the table, ranked. Of those `removed`, some are exact `copies` of another,
    and some are `differing` from their winner. -#}
{% macro _new_repair() %}
    {{ return(dict({
        'rows': none, 'stored_rows': 0, 'kept': 0, 'removed': 0, 'copies': 0, 'differing': 0, 'ties': 0
    }, **kwargs)) }}
{% endmacro %}


{#- The literals between which all values of a column lie. -#}
{% macro _new_bound(column, low, high) %}
    {{ return({'slot': column.slot, 'quoted': column.quoted, 'low': low, 'high': high}) }}
{% endmacro %}


{#- The batch's rows of the keys that may change.
    settled       how many keys were set aside as unchanged
    stored_rows   the stored rows that they can meet, or none if they meet none
    copied        the same, where the route has copied them whole out of the table
    met_repeats   whether the route has found a key twice in an unsearched table, and so given up
    bounds        those of their key's columns, as far as they were measured
    remembered    the newest remembered delete of each of their keys, or none
    with_held     the rows and those that are held back, of which there are `held`; none without a quarantine -#}
{% macro _new_suspects() %}
    {{ return(dict({
        'route': none, 'rows': none, 'size': none, 'batch_size': none, 'settled': 0, 'match': none,
        'stored_rows': none, 'copied': none, 'met_repeats': false, 'bounds': [], 'remembered': none,
        'with_held': none, 'held': 0
    }, **kwargs)) }}
{% endmacro %}


{#- One row per suspect key. Where only repeated keys were ranked, `ranked` has their winners,
    and `unranked` counts the others. -#}
{% macro _new_winners() %}
    {{ return(dict({'rows': none, 'ranked': none, 'unranked': none, 'findings': []}, **kwargs)) }}
{% endmacro %}


{#- The value combinations within which absence is judged. -#}
{% macro _new_scopes(rows, match) %}
    {{ return({'rows': rows, 'match': match}) }}
{% endmacro %}


{#- The change set: a row for each winner and each stored row to remove, with its `action`, the `cause` of a removal,
    and its values afterwards. `actions`, `causes` and `counts` say how many there are of each.
    `remembers` counts the markers to remember, and `thaws` the rows that replace a version from the future.
    Under a grace, `absences` has the absent rows, due or not, of which `missed` are newly so.
    `rosters` are those to be replaced. `copied` and `bounds` are those of the suspects. -#}
{% macro _new_changes() %}
    {{ return(dict({
        'rows': none, 'match': none, 'scopes': none, 'copied': none, 'bounds': [], 'actions': {}, 'causes': {},
        'counts': {}, 'ties': 0, 'remembers': 0, 'thaws': 0, 'batch_size': 0, 'live_after': 0, 'absences': none,
        'missed': 0, 'rosters': [], 'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- The next edition of a roster: `rows` with these of the model's `columns` and of the roster's `own`.
    It `is_changed` if an entry comes or goes. -#}
{% macro _new_roster() %}
    {{ return(dict({'suffix': none, 'columns': [], 'own': [], 'rows': none, 'is_changed': true}, **kwargs)) }}
{% endmacro %}


{#- A model's history, as relations of the events of rules/history/events.sql. Without the option it has no columns.
    columns      the model's, and those that it once had
    time_type    the type of its times
    held         the events in its state table; it `has_key_types` if no key column is cast to read them
    mends        those that bring it in line with the table as it was before the run
    rows, size   those that the batch adds, or none, and their number
    is_stacked   whether they come from several extracts, which it has put to the brake one by one -#}
{% macro _new_history() %}
    {{ return(dict({
        'columns': [], 'time_type': none, 'held': none, 'has_key_types': false, 'mends': none, 'rows': none, 'size': 0,
        'is_stacked': false, 'findings': []
    }, **kwargs)) }}
{% endmacro %}


{#- What becomes of the objects that depend on a table when it is replaced: all `dependents`, and the `lost` among them.
    For one that `is_in_place`, `edit` is the difference to write. -#}
{% macro _new_replacement() %}
    {{ return(dict({'is_in_place': false, 'dependents': [], 'lost': [], 'edit': none, 'findings': []}, **kwargs)) }}
{% endmacro %}


{#- What the guards found and measured. Only a dry run goes on with `refusals`. -#}
{% macro _new_verdict() %}
    {{ return(dict({'refusals': [], 'totals': {}, 'planned_groups': none, 'replacement': none}, **kwargs)) }}
{% endmacro %}


{#- One write to the table: `rows` with an action each, and their number by action.
    inserted, updated   the columns that an insert and an update write
    by_address          whether the rows' locators still hold
    needs_order         whether a row may have to wait for another to free a unique value -#}
{% macro _new_edit() %}
    {{ return(dict({
        'rows': none, 'actions': {}, 'match': none, 'columns': [], 'inserted': [], 'updated': [],
        'bounds': [], 'by_address': false, 'needs_order': true
    }, **kwargs)) }}
{% endmacro %}


{#- An edit's rows, each with the turn in which it must be written; none if any order will do. -#}
{% macro _new_turns(rows=none, findings=[]) %}
    {{ return({'rows': rows, 'findings': findings}) }}
{% endmacro %}


{#- What a run did: whether it `changed` the table or what is remembered, the `match` that finds its rows now,
    and how far it has `followed` others. -#}
{% macro _new_outcome() %}
    {{ return(dict({
        'changed': false, 'keeps_changes': false, 'has_log_row': false, 'match': none, 'followed': none
    }, **kwargs)) }}
{% endmacro %}


{#- An entry of the registry in state/registry.sql.
    holds                what its comment calls it
    if_lost              what it costs to go on without it
    prefix               starts the names of its own columns, where the model's columns keep theirs
    copies               a macro that lists the layout's columns as the table holds them, if their types must follow
    is_outdated          a macro that says whether a run's layout makes its rows meaningless
    viewed_under         the option that keeps it, if users build views on it
    is_roster            whether each run's rows replace those before, as state/rosters.sql describes
    is_private           whether it holds row values, and so is no more readable than the model
    is_secret            a macro that says whether it holds more than the model shows to its readers
    is_undone            whether undo deletes the undone run's rows
    is_taken_back        whether the mending after a crash deletes the unfinished run's rows
    purge, purged_as     a macro that drops its old rows and counts them, and what the report calls them
    is_always_reported   whether purge names it even if it does not exist
    erases               a macro that finds the rows to erase with a key; by default they are those that have it -#}
{% macro _new_state_table() %}
    {{ return(dict({
        'holds': none, 'if_lost': none,
        'prefix': '', 'copies': none, 'is_outdated': none, 'viewed_under': none, 'is_roster': false,
        'is_private': true, 'is_secret': none, 'is_undone': true, 'is_taken_back': true, 'purge': none,
        'purged_as': none, 'is_always_reported': false, 'erases': none
    }, **kwargs)) }}
{% endmacro %}


{#- A model that an `erase` reaches, with a table of its keys that are to go and their `digests`. -#}
{% macro _new_erasure(node, run, layout, digests, is_follower=false) %}
    {{ return({'node': node, 'run': run, 'layout': layout, 'digests': digests, 'is_follower': is_follower}) }}
{% endmacro %}


{#- What `inspect` has counted in a relation, under a `key` of these columns.
    repeated     the keys with several rows, of which the `differing` have more than exact copies
    null_keys    the rows with NULL in some part of the key
    variants     the different rows beyond the first of each key, less those with NULL in the key
    twins        the keys that differ from another only in letter case or outer spaces
    ties         by a column's slot, the keys that it would leave without a single winner -#}
{% macro _new_census() %}
    {{ return(dict({
        'key': [], 'row_count': 0, 'key_count': 0, 'repeated': 0, 'differing': 0, 'null_keys': 0, 'variants': 0,
        'twins': 0, 'ties': {}
    }, **kwargs)) }}
{% endmacro %}


{#- What a generic test knows of its model: its `options` if it `is_ours`, and the test's `where` config as SQL. -#}
{% macro _new_tested() %}
    {{ return(dict({
        'name': none, 'run': none, 'relation': none, 'is_ours': false, 'options': {}, 'columns': [], 'where': none
    }, **kwargs)) }}
{% endmacro %}
