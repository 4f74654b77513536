use insta::assert_snapshot;

use crate::fixture::Fixture;

#[test]
fn shows_every_game_and_mistake() {
    assert_snapshot!(Fixture::new().run("list"));
}

#[test]
fn json_has_a_line_per_game() {
    let lines = Fixture::new().run("list --json").exits(0);
    let games: Vec<serde_json::Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(games.len(), boyi_catalog::games().len());
    assert_eq!(games[0]["mistakes"][0]["name"], "ignores-empty-row");
}

#[test]
fn every_command_has_examples_in_its_help() {
    let boyi = Fixture::new();
    let help = boyi.run("--help").exits(0);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.contains(&"hack"), "{help}");
    for command in commands {
        let help = boyi.run(&format!("{command} --help")).exits(0);
        assert!(
            help.split_once("Examples:").unwrap().1.contains(&format!("boyi {command}")),
            "{help}"
        );
    }
}
