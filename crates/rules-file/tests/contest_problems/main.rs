//! Real contest problems written as rules files, against their recorded answers and the catalog.

mod evaluator;
mod globals;

use std::path::{Path, PathBuf};
use std::time::Duration;

use boyi_cases::{Case, Dice, Scale};
use boyi_catalog as catalog;
use boyi_engine::{Next, Problem, Verdict, VerifyOptions, verify};
use boyi_rules_file::RulesFile;
use boyi_search::{Budget, Meter};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/solve")
}

fn files() -> Vec<PathBuf> {
    let paths = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == "py")).collect();
    files.sort();
    assert_eq!(files.len(), 29);
    files
}

fn load(path: &Path) -> RulesFile {
    RulesFile::load(path, "python3".as_ref()).unwrap()
}

fn meter() -> Meter {
    Budget::default().meter()
}

fn assert_recorded_answers(path: &Path, file: &RulesFile) {
    let (statement, mut session) = (file.statement(), file.open().unwrap());
    let records = std::fs::read_to_string(path.with_extension("jsonl")).unwrap();
    assert!(records.lines().count() >= 12);
    for line in records.lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let cases = statement.format().parse(record["input"].as_str().unwrap()).unwrap();
        assert!(cases.iter().all(|case| session.is_valid(case, &mut meter()).unwrap()));
        let answers: Vec<_> =
            cases.iter().map(|case| session.search(case, &mut meter()).unwrap()).collect();
        assert_eq!(
            statement.output(&answers),
            record["output"].as_str().unwrap(),
            "{path:?} on {line}"
        );
    }
}

#[test]
fn every_file_gives_its_recorded_answers() {
    files().iter().for_each(|path| assert_recorded_answers(path, &load(path)));
}

#[test]
fn pypy_gives_the_same_answers() {
    if std::process::Command::new("pypy3").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "pypy3 must be installed in CI");
        return eprintln!("skipped: pypy3 is not installed");
    }
    for name in ["cf1848A.py", "arc134_e.py", "luoguP1247.py"] {
        let path = folder().join(name);
        assert_recorded_answers(&path, &RulesFile::load(&path, "pypy3".as_ref()).unwrap());
    }
}

#[test]
fn every_guess_passes_and_fails_when_spoiled() {
    let scratch = tempfile::tempdir().unwrap();
    let mut options = VerifyOptions::default();
    options.time = Some(Duration::from_secs(3000));
    let with_guess = files()
        .into_iter()
        .filter(|path| std::fs::read_to_string(path).unwrap().contains("def guess"));
    let mut count = 0;
    for path in with_guess {
        count += 1;
        options.max_cases = Some(150);
        let report = verify(&load(&path), None, &options).unwrap();
        assert_eq!(report.verdict, Verdict::Agree, "{report}");

        // Wrong whenever the first field is at least 4, or 4 letters long.
        let first = load(&path).statement().format().fields()[0].name().to_owned();
        let spoiler = format!(
            "\nimport inspect\nright = guess\ndef guess(**case):\n    size = case['{first}']\n    \
             if (len(size) if isinstance(size, str) else size) >= 4:\n        return 'spoiled'\n    \
             return right(*[case[name] for name in inspect.signature(right).parameters])\n"
        );
        let spoiled = scratch.path().join("spoiled.py");
        std::fs::write(&spoiled, std::fs::read_to_string(&path).unwrap() + &spoiler).unwrap();
        options.max_cases = Some(20_000);
        let file = load(&spoiled);
        let example = verify(&file, None, &options).unwrap().counterexample.unwrap();
        let least =
            file.statement().format().narrowed(&first, 4..=4).unwrap().every_case().next().unwrap();
        assert_eq!(example.cases, [least], "{path:?}");
    }
    assert_eq!(count, 11);
}

#[test]
fn the_files_that_restate_catalog_games_agree_with_it() {
    let twins = [
        ("cf1190C", "duel"),
        ("cf1194D", "one-two-k"),
        ("hdu1907", "misere-nim"),
        ("hdu2516", "fibonacci"),
        ("poj1067", "wythoff"),
    ];
    for (name, game) in twins {
        let (file, game) =
            (load(&folder().join(format!("{name}.py"))), catalog::find(game).unwrap());
        let format = game.statement().format();
        let mut cases: Vec<Case> =
            format.bands().flat_map(|band| band.cases).map(|(_, case)| case).take(70).collect();
        let scale = if format.has_sequences() {
            Scale::lengths(6).values(4)
        } else {
            Scale::lengths(0).values(40)
        };
        cases.extend(
            (0..300).map(|seed| format.generate(&mut Dice::seeded(seed, 0), scale).unwrap()),
        );
        let (mut theirs, mut ours) = (file.open().unwrap(), game.open().unwrap());
        for case in &cases {
            let input = format.print(std::slice::from_ref(case));
            let read = &file.statement().format().parse(&input).unwrap()[0];
            assert_eq!(
                theirs.search(read, &mut meter()),
                ours.search(case, &mut meter()),
                "{name} on {input}"
            );
        }
    }
}

#[test]
fn positions_that_are_inputs_are_found_at_full_scale() {
    let successors = |name: &str, input: &str| {
        let file = load(&folder().join(name));
        let format = file.statement().format();
        let next = file
            .open()
            .unwrap()
            .first_moves(&format.parse(input).unwrap()[0], 9, &mut meter())
            .unwrap();
        let show = |next: Next| {
            if let Next::Case(case) = next { format.inline(&case) } else { format!("{next:?}") }
        };
        next.map(|moves| moves.next.into_iter().map(show).collect::<Vec<_>>().join("; "))
    };
    assert_eq!(
        successors("cf1194D.py", "1 1000000000 7").unwrap(),
        "999999999 7; 999999998 7; 999999993 7"
    );
    assert_eq!(successors("cf1194D.py", "1 0 7").unwrap(), "End(Loss)");
    assert_eq!(successors("cses1098.py", "1 2 1 9").unwrap(), "Other; 2 / 1 8; 2 / 1 7; 2 / 1 6");
    assert_eq!(successors("hdu2516.py", "3\n0").unwrap(), "Other; Other");
    assert_eq!(successors("poj1067.py", "50 50"), None);
    assert_eq!(successors("cf549C.py", "2 1 1 2"), None);
}

#[test]
fn no_comment_or_docstring_changes_what_a_rules_file_means() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let run = std::process::Command::new("python3")
        .args(["-B", "tests/contest_problems/comments.py"])
        .args(["corpus", "examples", "bench"].map(|folder| own.join("../..").join(folder)))
        .envs([("PYTHONPATH", "worker"), ("PYTHONHASHSEED", "0")])
        .current_dir(own)
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    assert_eq!(String::from_utf8_lossy(&run.stdout), "");
}
