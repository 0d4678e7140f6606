version: 2

macros:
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

  - name: repaired
    description: The rows that repairs removed from a model's table and that differed from their winners, as a relation.
    arguments:
      - {name: relation, type: relation, description: The model's ref.}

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

  - name: purge
    description: An operation that drops old tombstones, remembered deletes, repaired rows and log rows.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: older_than_days, type: any, description: The age beyond which they are dropped.}
      - {name: history, type: bool, description: Also drop the intervals of the history that ended before then.}

  - name: rename
    description: An operation that renames columns, or takes over a model's former table, along with all of its state.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: columns, type: any, description: "The new name of each column, as in {id: order_id}."}
      - {name: from, type: string, description: The name that the model's table has had so far.}
