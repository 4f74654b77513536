//! The command to use for a program that cannot be built from its source.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::language::known_extensions;

/// For each extension: how to build `{}`, if that is needed, and how to run the result.
const COMMANDS: &[(&str, &str, &str)] = &[
    ("cs", "mcs -optimize -out:sol.exe {}", "mono sol.exe"),
    ("d", "ldc2 -O -of=sol {}", "./sol"),
    ("hs", "ghc -O2 -o sol {}", "./sol"),
    ("jar", "", "java -jar {}"),
    ("jl", "", "julia {}"),
    ("lua", "", "lua {}"),
    ("ml", "ocamlopt -o sol {}", "./sol"),
    ("nim", "nim c -d:release -o:sol {}", "./sol"),
    ("pas", "fpc -O2 -osol {}", "./sol"),
    ("php", "", "php {}"),
    ("pl", "", "perl {}"),
    ("rb", "", "ruby {}"),
    ("scala", "", "scala {}"),
    ("sh", "", "bash {}"),
    ("swift", "swiftc -O -o sol {}", "./sol"),
    ("ts", "tsc --outFile sol.js {}", "node sol.js"),
];

pub(crate) fn for_unknown_extension(path: &Path) -> String {
    let folder = if path.ends_with("Cargo.toml") { path.parent().unwrap_or(path) } else { path };
    if let Some(command) = cargo_command(folder) {
        return format!("{} is a Cargo project. {command}", path.display());
    }
    let file = quoted(path);
    let extension = path.extension().unwrap_or_default();
    let is_executable = fs::metadata(path)
        .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0);
    let advice = match COMMANDS.iter().find(|(known, ..)| extension.eq_ignore_ascii_case(known)) {
        Some((_, build, run)) => command(&build.replace("{}", &file), &run.replace("{}", &file)),
        None if is_executable => command("", &quoted(&Path::new(".").join(path))),
        None => command("", "COMMAND..."),
    };
    format!(
        "cannot tell the language of {}: expected one of {}. {advice}",
        path.display(),
        known_extensions()
    )
}

/// How to test the Cargo project in `folder`, if there is one.
pub(crate) fn cargo_command(folder: &Path) -> Option<String> {
    let manifest = folder.join("Cargo.toml");
    let text = fs::read_to_string(&manifest).ok()?;
    // The last name is that of a `[[bin]]`, if there is one, and else the package's.
    let name = text.lines().rev().find_map(|line| {
        line.strip_prefix("name")?.trim_start().strip_prefix('=')?.split(['"', '\'']).nth(1)
    });
    let executable = folder.join("target/release").join(name.unwrap_or("NAME"));
    let build = format!("cargo build --release --manifest-path {}", quoted(&manifest));
    Some(command(&build, &quoted(&executable)))
}

fn command(build: &str, run: &str) -> String {
    match build {
        "" => format!("Give the command that runs it:\n  boyi hack GAME -- {run}"),
        _ => format!(
            "Build it, and give the command that runs it:\n  {build}\n  boyi hack GAME -- {run}"
        ),
    }
}

fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).unwrap_or_default().into_owned()
}
