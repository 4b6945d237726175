MODEL (name t, start '2024-01-01');
SELECT @start_ds, @start_date, @end_ts, @end_tstz, @execution_dt, @execution_dtntz, @latest_epoch, @execution_millis, @execution_hour

-- ==== t VIEW
SELECT
  '2024-01-01',
  CAST('2024-01-01' AS DATE),
  '2024-03-04 23:59:59.999999',
  '2024-03-04 23:59:59.999999+00:00',
  CAST('2024-03-05 14:30:00.500000+00:00' AS TIMESTAMPTZ),
  CAST('2024-03-05 14:30:00.500000' AS TIMESTAMP),
  1709649000.5,
  1709649000500,
  14;
