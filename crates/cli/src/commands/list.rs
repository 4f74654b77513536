use std::fmt::Write;

use boyi_catalog as catalog;
use boyi_engine::Sample;
use clap::Args;
use serde_json::json;

use crate::exit::{self, Status};

/// Show the catalog's games and their known mistakes
#[derive(Args)]
#[command(after_help = "Examples:\n  boyi list\n  boyi list --json")]
pub(crate) struct List {
    /// Print one JSON object per game, a line each
    #[arg(long)]
    json: bool,
}

impl List {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let mut text = String::new();
        for game in catalog::games() {
            let (words, samples) = (game.statement().words(), game.stated_samples());
            let input = |sample: &Sample| game.statement().input(sample.cases());
            if self.json {
                let mistakes = game
                    .known_mistakes()
                    .iter()
                    .map(|m| json!({"name": m.name(), "description": m.description()}));
                let samples = samples
                    .iter()
                    .map(|sample| json!({"input": input(sample), "output": sample.output()}));
                let object = json!({
                    "game": game.name(),
                    "source": game.source,
                    "rules": game.rules,
                    "words": words,
                    "samples": samples.collect::<Vec<_>>(),
                    "mistakes": mistakes.collect::<Vec<_>>(),
                });
                writeln!(text, "{object}")?;
                continue;
            }
            let inline = |lines: &str| lines.trim_end().replace('\n', " / ");
            writeln!(text, "{} ({})\n  {}", game.name(), game.source, game.rules)?;
            writeln!(
                text,
                "  Prints {}. Sample: {} -> {}",
                words.join(" or "),
                inline(&input(&samples[0])),
                inline(samples[0].output())
            )?;
            for mistake in game.known_mistakes() {
                writeln!(text, "  --mistake {:<21} {}", mistake.name(), mistake.description())?;
            }
            text.push('\n');
        }
        exit::print(&format!("{}\n", text.trim_end()))?;
        Ok(Status::Done)
    }
}
