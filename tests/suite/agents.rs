//! The MCP server, the guide and ZMQ, with the Python clients in `tests/clients`.

use ttydrive::Backend;

use crate::lab::{Lab, Ran};

mod mcp {
    cases!("mcp_cases.py" on every backend:
        vim_edits_a_file,
        pdb_finds_a_bug,
        prompts_are_answered,
        a_menu_shows_its_selection,
        captures_come_in_every_form,
        only_named_sessions_outlive_their_client,
    );
    cases!("mcp_cases.py" on Pty:
        one_of_two_labels_is_clicked,
        tools_are_few_small_and_described,
        long_output_is_cut_and_can_be_paged,
        waits_report_progress_and_can_be_cancelled,
        a_launched_program_is_waited_for,
        an_unknown_repl_is_taught,
        failures_say_what_to_do,
        a_model_is_handed_each_text_once,
        an_input_waits_for_what_it_brings_about,
        a_server_is_started_and_its_log_followed,
        steps_follow_only_as_foreseen,
    );
    #[cfg(feature = "tmux")]
    cases!("mcp_cases.py" on Tmux: a_pane_is_adopted_and_let_go, tmux_commands_reach_our_own_server);
}

#[cfg(feature = "zmq")]
mod zmq {
    use ttydrive::zmq::{Change, Kind, Message, PublishOptions, Publisher, Subscriber};

    use crate::lab::{Lab, PATIENCE, eventually};

    cases!("zmq_cases.py" on every backend: a_whole_life_is_published, a_password_is_never_published);
    cases!("zmq_cases.py" on Pty:
        loopback_carries_the_same,
        a_late_joiner_gets_the_current_frame,
        a_stalled_subscriber_harms_only_itself,
        code_reaches_an_existing_subscriber,
        endpoints_are_private_unless_allowed,
        subscribe_prints_lines_and_saves_frames,
        subscribe_survives_malformed_messages,
    );

    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn the_library_publishes_all_before_it_closes() -> ttydrive::Result<()> {
        let lab = Lab::new(ttydrive::Backend::Pty);
        let publisher = Publisher::bind("tcp://127.0.0.1:0", PublishOptions::default())?;
        let subscriber = Subscriber::connect(publisher.endpoint(), &[Kind::Output, Kind::Event])?;
        let session = lab.sh("printf 'a\\nb'; exit 3").await?;
        let is_heard = |kind| publisher.has_subscriber(kind, session.name());
        eventually("it is subscribed", || is_heard(Kind::Output) && is_heard(Kind::Event));
        session.wait_exit(PATIENCE).await?;
        publisher.add(&session);
        publisher.close().await;
        let mut printed = String::new();
        loop {
            match subscriber.receive(Some(PATIENCE))?.expect("the exit is published") {
                Message::Output(output) => printed += &output.data,
                Message::Event(it) if it.change == Change::Exited { exit_code: Some(3) } => break,
                _ => {}
            }
        }
        assert_eq!(printed, "a\nb");
        Ok(())
    }
}

#[cfg(not(feature = "zmq"))]
#[test]
fn the_zmq_verbs_name_their_feature() {
    let lab = Lab::new(Backend::Pty);
    for line in ["publish", "subscribe", "send-code /dev/null --action edit"] {
        lab.cli().fails(line, 4, "--features zmq");
    }
}

#[test]
fn the_guide_does_what_it_says() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let guide = cli.ok("guide");
    assert!(guide.starts_with("---\nname: ttydrive\n") && guide.lines().count() < 100);
    let commands: Vec<_> = guide.lines().filter_map(|it| it.strip_prefix("ttydrive ")).collect();
    assert!(commands.len() > 20);
    for line in commands {
        let Ran { code, stdout, stderr } = cli.run(line);
        let claim = |lead| line.split_once(lead).map(|(_, claim)| claim);
        assert_eq!(code.to_string(), claim("# exits ").unwrap_or("0"), "{line}\n{stderr}");
        assert!(stdout.contains(claim("# prints ").unwrap_or_default()), "{line}\n{stdout}");
    }
    assert_eq!(lab.read("notes.txt"), "Buy milk\n");
    assert_eq!(cli.ok("ls"), "");
}
