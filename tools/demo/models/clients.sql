MODEL (
  name crm.clients,
  kind SCD_TYPE_2_BY_COLUMN (
    unique_key client_id,
    columns [email, phone, credit],
    execution_time_as_valid_from true
  )
);

SELECT client_id, email, phone, credit FROM staging.clients
