//! The YAML files of a package.

use boyi_engine::{Comparison, Suite};
use boyi_programs::{Language, StartupMemory};
use uuid::Uuid;

use super::{Package, Role, Sources, Submission, Version};

/// The judge's limit on output unless a package sets another, in MiB.
const USUAL_OUTPUT_MIB: usize = 8;

impl Package {
    pub(super) fn add_configuration(&mut self, version: Version, sources: &Sources, suite: &Suite) {
        let mut lines = vec!["# Add the authors, the source and the license.".to_owned()];
        if version == Version::Of2025 {
            lines.push("problem_format_version: 2025-09".to_owned());
        }
        // A JSON string is also valid YAML, once the control characters are gone.
        let name = serde_json::Value::from(sources.name().replace(char::is_control, " "));
        lines.push(format!("name: {name}"));
        // The UUID is a hash of the tests, so that one seed always gives the same files.
        let tests = suite.tests.iter().flat_map(|test| [&test.input, &test.output]);
        let uuid = (tests.chain([&sources.name()]))
            .fold(Uuid::nil(), |uuid, text| Uuid::new_v5(&uuid, text.as_bytes()));
        lines.push(format!("uuid: {uuid}"));

        let flags = flags(sources);
        match version {
            Version::Legacy if sources.has_checker() => lines.push("validation: custom".to_owned()),
            _ if flags.is_empty() => {}
            Version::Legacy => lines.push(format!("validator_flags: {}", flags.join(" "))),
            Version::Of2025 => {
                let text = format!("output_validator_args: [{}]\n", flags.join(", "));
                self.add("data/sample/test_group.yaml", &text, Role::Outline);
                self.add("data/secret/test_group.yaml", &text, Role::Outline);
            }
        }

        lines.push("limits:".to_owned());
        // The legacy format has no `time_limit` key: the judge times the accepted programs instead.
        if version == Version::Of2025 {
            lines.push(format!("  time_limit: {:?}", sources.time_limit.as_secs_f64()));
        }
        lines.push(format!("  memory: {}", memory_mib(sources)));
        // The judge wants room for twice the longest answer.
        let longest = suite.tests.iter().map(|test| test.output.len()).max().unwrap_or(0);
        let output_mib = (2 * longest).div_ceil(1 << 20);
        if output_mib > USUAL_OUTPUT_MIB {
            lines.push(format!("  output: {output_mib}"));
        }
        self.add("problem.yaml", lines.join("\n") + "\n", Role::Outline);
    }
}

/// The package's memory limit: the problem's, raised to what each of its programs needs to start.
fn memory_mib(sources: &Sources) -> u64 {
    let to_start = |(source, _): &Submission| StartupMemory::of(Language::of(source)).address_space;
    let programs = sources.accepted.iter().chain(&sources.wrong);
    programs.map(to_start).fold(sources.memory_limit, u64::max) >> 20
}

/// The arguments that make Kattis's default output validator compare outputs as boyi does.
fn flags(sources: &Sources) -> &'static [&'static str] {
    match sources.comparison {
        _ if sources.has_checker() => &[],
        Comparison::IgnoreCase => &[],
        Comparison::Strict => &["case_sensitive", "space_change_sensitive"],
        _ => &["case_sensitive"],
    }
}
