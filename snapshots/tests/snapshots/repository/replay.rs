//! Cases that once failed, and the seeds of the fuzz targets.

use std::fs;

use boyi_cases::decode;
use boyi_catalog::fuzz;

use super::{entries, root};

#[test]
fn every_regression_passes_and_says_what_went_wrong() {
    let mut replayed = 0;
    for folder in entries(&root().join("regressions")).iter().filter(|path| path.is_dir()) {
        let game = folder.file_name().unwrap().to_str().unwrap();
        let mut tester = fuzz::tester(game, None).unwrap();
        // Either file of a pair leads to both, so that neither can go missing unnoticed.
        let mut stems: Vec<_> = entries(folder).iter().map(|p| p.with_extension("")).collect();
        stems.dedup();
        for stem in stems {
            let [input, note] = ["in", "txt"].map(|kind| {
                let path = stem.with_extension(kind);
                let bytes = fs::read(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
                decode(&bytes).unwrap().into_owned()
            });
            assert!(!note.trim().is_empty(), "{}: the note is empty", stem.display());
            let cases = tester.format().parse(&input);
            for case in cases.unwrap_or_else(|error| panic!("{}: {error}", stem.display())) {
                if let Some(found) = tester.refute(&case).unwrap() {
                    panic!("{} fails again:\n{found}\nBefore: {note}", stem.display());
                }
                replayed += 1;
            }
        }
    }
    assert!(replayed > 0, "no regression was found");
}

#[test]
fn every_seed_passes_its_target() {
    for folder in entries(&root().join("fuzz/seeds")) {
        let target = folder.file_name().unwrap().to_str().unwrap();
        for seed in entries(&folder) {
            let bytes = fs::read(&seed).unwrap();
            match target {
                "parser" => _ = fuzz::parser(&bytes),
                "searchers" => fuzz::searchers(&bytes),
                "evaluator" => boyi_rules_file::cross_check::fuzz(&bytes),
                "heaps" => fuzz::heaps(&bytes),
                "automata" => boyi_automata::check(&bytes),
                game => {
                    let mut tester = fuzz::tester(&game.replace('_', "-"), None).unwrap();
                    let found = tester.refute_bytes(&bytes).unwrap();
                    assert!(found.is_none(), "{}:\n{}", seed.display(), found.unwrap());
                }
            }
        }
    }
}
