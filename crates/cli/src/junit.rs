//! Reports as JUnit XML, with only the attributes that Jenkins's `junit-10.xsd` allows.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::exit::Status;

pub(crate) struct Junit {
    suite: String,
    /// A suffix such as ` (shard 1/4)` for each game's name, so that names stay distinct when the
    /// shards' reports are merged.
    part: String,
    tests: Vec<TestCase>,
}

struct TestCase {
    name: String,
    status: Status,
    verdict: String,
    text: String,
    time: Duration,
}

impl Junit {
    pub(crate) fn new(command: &str, shard: Option<&str>) -> Self {
        let part = shard.map(|shard| format!(" (shard {shard})")).unwrap_or_default();
        Self { suite: format!("boyi {command}{part}"), part, tests: Vec::new() }
    }

    pub(crate) fn add(
        &mut self,
        game: &str,
        status: Status,
        verdict: &str,
        text: &str,
        time: Duration,
    ) {
        let (name, text) = (allowed_in_xml(game) + &self.part, allowed_in_xml(text));
        self.tests.push(TestCase { name, status, verdict: verdict.to_owned(), text, time });
    }

    pub(crate) fn into_xml(self) -> anyhow::Result<String> {
        let count = |status| self.tests.iter().filter(|test| test.status == status).count();
        let totals = [
            ("tests", self.tests.len().to_string()),
            ("failures", count(Status::Counterexample).to_string()),
            ("errors", count(Status::NoAnswer).to_string()),
            ("time", seconds(self.tests.iter().map(|test| test.time).sum())),
        ];
        let named = |name| {
            let totals = totals.iter().map(|(key, value)| (*key, value.as_str()));
            [("name", name)].into_iter().chain(totals)
        };
        let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let suites = xml.create_element("testsuites").with_attributes(named("boyi"));
        suites.write_inner_content(|xml| {
            let suite = xml.create_element("testsuite").with_attributes(named(&self.suite));
            suite.write_inner_content(|xml| {
                self.tests.iter().try_for_each(|test| test.write(&self.suite, xml))
            })?;
            Ok(())
        })?;
        Ok(String::from_utf8(xml.into_inner())? + "\n")
    }
}

impl TestCase {
    fn write(&self, suite: &str, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let time = seconds(self.time);
        let attributes = [("name", &*self.name), ("classname", suite), ("time", &time)];
        let headline = self.text.lines().next().unwrap_or_default();
        let cause = [("message", headline), ("type", &self.verdict)];
        xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
            let element = match self.status {
                Status::Done => xml.create_element("system-out"),
                Status::NoAnswer => xml.create_element("error").with_attributes(cause),
                Status::Counterexample => xml.create_element("failure").with_attributes(cause),
            };
            element.write_text_content(BytesText::new(&self.text)).map(drop)
        })?;
        Ok(())
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// `text` with each character that XML 1.0 forbids spelt out, as in `\u{fffe}`.
fn allowed_in_xml(text: &str) -> String {
    let spelt = |character: char| match character {
        '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'.. => character.to_string(),
        _ => character.escape_unicode().to_string(),
    };
    text.chars().map(spelt).collect()
}

#[test]
fn the_root_has_only_the_attributes_of_the_schema_and_text_stays_text() {
    let mut junit = Junit::new("hack", None);
    let time = Duration::from_millis(1500);
    junit.add("a\"b", Status::Counterexample, "wrong-answer", "<x>\n\u{1}&", time);
    let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="boyi" tests="1" failures="1" errors="0" time="1.500">
    <testsuite name="boyi hack" tests="1" failures="1" errors="0" time="1.500">
        <testcase name="a&quot;b" classname="boyi hack" time="1.500">
            <failure message="&lt;x&gt;" type="wrong-answer">&lt;x&gt;
\u{1}&amp;</failure>
        </testcase>
    </testsuite>
</testsuites>
"#;
    assert_eq!(junit.into_xml().unwrap(), expected);
}
