//! `--samples`, and holding the rules against every sample before a command does its work.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use boyi_engine::{HackOptions, Problem, Sample, Statement, check_samples};
use clap::Args;

use crate::{exit, files};

#[derive(Args)]
pub(crate) struct SamplesArg {
    /// A folder of the statement's samples, as `oj download` writes it, to hold the rules against
    #[arg(long = "samples", value_name = "DIR")]
    pub(crate) folder: Option<PathBuf>,
}

impl SamplesArg {
    /// The samples in the folder, in the format and the words of `statement`.
    pub(crate) fn read(&self, statement: &Statement) -> anyhow::Result<Vec<Sample>> {
        let Some(folder) = &self.folder else { return Ok(Vec::new()) };
        let inputs =
            inputs_in(folder).with_context(|| format!("--samples {}", folder.display()))?;
        inputs.iter().map(|input| read(input, statement)).collect()
    }

    /// Checks the rules against their own samples and those in the folder, and returns the folder's
    /// samples. `statement` gives the input format and the output words, and `options` how outputs
    /// are compared.
    pub(crate) fn check(
        &self,
        game: &dyn Problem,
        statement: &Statement,
        mut options: HackOptions,
    ) -> anyhow::Result<Vec<Sample>> {
        options.samples = self.read(statement)?;
        for remark in check_samples(game, statement, &options)? {
            exit::remark(format_args!("{}: {remark}.", statement.name()));
        }
        Ok(options.samples)
    }
}

/// The `.in` files of `folder`, or else of the `test` folder in it, with `sample-2` before `sample-10`.
fn inputs_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let list = |folder: &Path| {
        let mut paths = folder
            .read_dir()?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|end| end == "in") && path.is_file());
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        anyhow::Ok(paths)
    };
    let mut inputs = list(folder)?;
    if inputs.is_empty() && folder.join("test").is_dir() {
        inputs = list(&folder.join("test"))?;
    }
    ensure!(!inputs.is_empty(), "there are no samples: no NAME.in with its NAME.out");
    Ok(inputs)
}

fn read(input: &Path, statement: &Statement) -> anyhow::Result<Sample> {
    let [out, ans] = ["out", "ans"].map(|end| input.with_extension(end));
    let output = if !out.exists() && ans.exists() { ans } else { out };
    let text = |path: &Path| {
        files::read_text(Some(path)).with_context(|| format!("the sample {}", path.display()))
    };
    let name = format!("the sample {}", input.display());
    Ok(Sample::new(statement, &name, &text(input)?, &text(&output)?)?)
}
