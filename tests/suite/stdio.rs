//! `serve --stdio` and `schema`, with a client that checks every message against that schema.

cases!("stdio_cases.py" on every backend:
    results_fit_the_schema,
    calls_overlap_and_can_be_cancelled,
    sessions_end_with_their_client,
);
cases!("stdio_cases.py" on Pty:
    a_cancelled_result_is_given_again,
    a_late_cancel_spares_a_later_session_of_that_name,
    a_received_result_is_not_given_again,
    input_keeps_its_order,
    nonsense_is_answered_and_harms_nothing,
);
