version: 2

macros:
  - name: is_incremental
    description: True when the model's table exists and the run is no full refresh.

  - name: new_since
    description: A predicate that is true at or after a column's watermark, less a lookback.
    arguments:
      - {name: column, type: string, description: "A column of the batch and of the table, with or without an alias."}
      - {name: lookback, type: any, description: "How far to look back: 3 days on a time, required on a number."}
      - {name: datepart, type: string, description: The unit of the lookback on a date or a time.}
      - {name: whole_scopes, type: bool, description: Vouches that the filter never splits a scope of absence.}

  - name: touched
    description: A predicate that is true for the groups in which a followed model has changed since the last run.
    arguments:
      - {name: columns, type: any, description: A column name or SQL expression for each column of the group.}

  - name: latest_per_key
    description: A SELECT of the newest row of each key.
    arguments:
      - {name: relation, type: any, description: "A ref, a source or the name of a CTE."}
      - {name: key, type: any, description: The column or columns that identify a row.}
      - {name: recency, type: any, description: The column or columns that order a key's rows.}

  - name: hash_columns
    description: A lasting hash of columns that tells apart NULL, the empty text and the columns' boundaries.
    arguments:
      - {name: columns, type: any, description: Column names or SQL expressions.}
      - {name: normalize, type: bool, description: Trim the values and fold their case first.}

  - name: runs
    description: A model's run log, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: changes
    description: A model's kept rows from before and after each change, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: repaired
    description: The rows that repairs removed from a model's table and that differed from their winners, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: quarantine
    description: The rows that a model holds back, each with the rules that it breaks, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: history
    description: A model's history, as a relation with one row for each interval in which a key had the same values.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

  - name: as_of
    description: The rows that a model's history has for one moment, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}
      - {name: time, type: any, description: "SQL for the moment, or a time in ISO form."}

  - name: import_snapshot
    description: An operation that puts a dbt snapshot's intervals before those of a model's history.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: snapshot, type: string, description: The snapshot's name.}

  - name: inspect
    description: An operation that lists the incremental models and their repeated keys, or profiles one relation.
    arguments:
      - {name: model, type: string, description: The name of a model to profile.}
      - {name: source, type: string, description: "A source to profile, as in erp.orders."}
      - {name: key, type: any, description: The column or columns that identify a row.}

  - name: explain
    description: An operation that prints why a row is what it is.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: key, type: any, description: The value of each key column.}

  - name: undo
    description: An operation that reverts the last applied run that changed something.
    arguments:
      - {name: model, type: string, description: The model's name.}

  - name: erase
    description: An operation that removes keys from a model, its state, versions and followers, and keeps them out.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: key, type: any, description: The value of each key column.}
      - {name: keys, type: any, description: A list of such keys.}
      - {name: allow_again, type: bool, description: Let later rows of these erased keys in again.}

  - name: purge
    description: An operation that drops old tombstones, remembered deletes, repaired rows and log rows.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: older_than_days, type: any, description: The age beyond which they are dropped.}
      - {name: history, type: bool, description: Also drop the intervals of the history that ended before then.}
