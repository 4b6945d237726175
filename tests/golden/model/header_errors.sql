MODEL (nmae a); SELECT 1
MODEL (name a.b.c.d); SELECT 1
MODEL (dialect postgers); SELECT 1
MODEL (enabled maybe); SELECT 1
MODEL (columns (a INT, A TEXT)); SELECT 1
MODEL (kind SCD_TYPE2_BY_COLUMN); SELECT 1
MODEL (kind FULL, on_destructive_change warn); SELECT 1
MODEL (kind FULL (on_destructive_change warn)); SELECT 1
MODEL (kind SEED); SELECT 1
MODEL (kind SEED (path 'a.csv')); SELECT 1
MODEL (kind SEED (path 'a.csv', csv_settings (delimeter = ';')))
MODEL (kind INCREMENTAL_BY_PARTITION); SELECT 1
MODEL (kind INCREMENTAL_BY_TIME_RANGE (time_column (ds, '%Q'))); SELECT 1
MODEL (kind INCREMENTAL_UNMANAGED (batch_size 0)); SELECT 1
MODEL (kind INCREMENTAL_UNMANAGED (on_destructive_change alow)); SELECT 1
MODEL (kind INCREMENTAL_UNMANAGED (renamed_columns (a, b))); SELECT 1
MODEL (kind INCREMENTAL_UNMANAGED (renamed_columns (a AS b, a AS c))); SELECT 1
MODEL (name a)
MODEL (name a); SELECT 1; SELECT 2
MODEL (name a); SELECT 1; MODEL (name b); SELECT 2

-- ==== errors
m.sql:1:8: error: unknown model property 'nmae'
  MODEL (nmae a); SELECT 1
         ^
  hint: did you mean 'name'?
m.sql:1:13: error: expected a name such as schema.table
  MODEL (name a.b.c.d); SELECT 1
              ^
m.sql:1:16: error: unknown dialect 'postgers'
  MODEL (dialect postgers); SELECT 1
                 ^
  hint: did you mean 'postgres'?
m.sql:1:8: error: 'enabled' must be true or false
  MODEL (enabled maybe); SELECT 1
         ^
m.sql:1:24: error: the column 'A' is declared twice
  MODEL (columns (a INT, A TEXT)); SELECT 1
                         ^
m.sql:1:13: error: unknown model kind 'SCD_TYPE2_BY_COLUMN'
  MODEL (kind SCD_TYPE2_BY_COLUMN); SELECT 1
              ^
  hint: did you mean 'SCD_TYPE_2_BY_COLUMN'?
m.sql:1:19: error: unknown model property 'on_destructive_change'
  MODEL (kind FULL, on_destructive_change warn); SELECT 1
                    ^
  hint: it belongs inside the kind's parentheses: kind NAME (on_destructive_change ...)
m.sql:1:19: error: unknown option 'on_destructive_change' of kind FULL
  MODEL (kind FULL (on_destructive_change warn)); SELECT 1
                    ^
  hint: it is an option of CUSTOM, INCREMENTAL_BY_TIME_RANGE, INCREMENTAL_BY_UNIQUE_KEY, INCREMENTAL_BY_PARTITION, INCREMENTAL_UNMANAGED, SCD_TYPE_2_BY_TIME, SCD_TYPE_2_BY_COLUMN
m.sql:1:13: error: kind SEED needs the option 'path'
  MODEL (kind SEED); SELECT 1
              ^
  hint: as in: kind SEED (path '../seeds/countries.csv')
m.sql:1:35: error: a SEED model has no query: its rows come from its file
  MODEL (kind SEED (path 'a.csv')); SELECT 1
                                    ^
m.sql:1:47: error: unknown CSV setting 'delimeter'
  MODEL (kind SEED (path 'a.csv', csv_settings (delimeter = ';')))
                                                ^
  hint: did you mean 'delimiter'?
m.sql:1:13: error: kind INCREMENTAL_BY_PARTITION needs the property 'partitioned_by'
  MODEL (kind INCREMENTAL_BY_PARTITION); SELECT 1
              ^
  hint: as in: kind INCREMENTAL_BY_PARTITION, partitioned_by region
m.sql:1:57: error: this time format is not supported
  MODEL (kind INCREMENTAL_BY_TIME_RANGE (time_column (ds, '%Q'))); SELECT 1
                                                          ^
  hint: use %Y, %y, %m, %d, %j, %H, %M, %S and %f
m.sql:1:36: error: 'batch_size' must be a whole number, at least 1
  MODEL (kind INCREMENTAL_UNMANAGED (batch_size 0)); SELECT 1
                                     ^
m.sql:1:36: error: 'alow' is not a value of 'on_destructive_change'
  MODEL (kind INCREMENTAL_UNMANAGED (on_destructive_change alow)); SELECT 1
                                     ^
  hint: did you mean 'allow'? (expected one of: error, warn, allow, ignore)
m.sql:1:53: error: 'renamed_columns' takes pairs: old_name AS new_name
  MODEL (kind INCREMENTAL_UNMANAGED (renamed_columns (a, b))); SELECT 1
                                                      ^
m.sql:1:61: error: 'a' is renamed twice
  MODEL (kind INCREMENTAL_UNMANAGED (renamed_columns (a AS b, a AS c))); SELECT 1
                                                              ^
m.sql:1:1: error: this model has no query
  MODEL (name a)
  ^
  hint: a model is an optional MODEL (...); header and one SELECT
m.sql:1:27: error: a model has one query, and this is a second
  MODEL (name a); SELECT 1; SELECT 2
                            ^
  hint: look for a stray ';' before it
m.sql:1:27: error: a file holds one model, whose MODEL header comes first
  MODEL (name a); SELECT 1; MODEL (name b); SELECT 2
                            ^
