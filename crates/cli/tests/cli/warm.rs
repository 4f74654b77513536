//! Warm reruns, as a hunt shows them.
#![cfg(target_os = "linux")]

use crate::fixture::{Fixture, has};

/// A hunt stops at its first finding, and no load on the machine brings a run near the limit.
const PATIENT: &str = "--json --max-inputs 1000000 --time-limit 600 --jobs 1";

#[test]
#[ignore = "runs Java on thousands of inputs"]
fn one_case_a_run_finds_a_rare_fault_in_java() {
    if has("javac") {
        let hunt = format!("hack wythoff wythoff_double.java --max-tests 1 {PATIENT}");
        let report = Fixture::new().with("wythoff_double.java").run(&hunt).json(1);
        assert_eq!((&report["expected"], &report["got"]), (&"0\n".into(), &"1\n".into()));
        assert!(!report["notes"].to_string().contains("stepped down"), "{report}");
    }
}

/// Right until its sum passes 6, and it logs the process of each run.
const LOGGING: &str = "\
print(open('/proc/self/stat').read().split()[0], file=open(LOG, 'a'))
for _ in range(int(input())):
    n, m = map(int, input().split())
    print('first' if n % (m + 1) or n + m > 6 else 'second')
";

#[test]
fn fresh_gives_every_input_its_own_process_and_the_same_counterexample() {
    if !has("python3") {
        return;
    }
    let hunt = |flag: &str| {
        let boyi = Fixture::new();
        boyi.write("sol.py", LOGGING.replace("LOG", &format!("{:?}", boyi.path("log"))));
        let report = boyi.run(&format!("hack bash sol.py --max-tests 1 {PATIENT} {flag}")).json(1);
        let mut processes: Vec<_> = boyi.read("log").lines().map(str::to_owned).collect();
        let runs = processes.len();
        processes.sort();
        processes.dedup();
        (report["cases"].clone(), report["verdict"].clone(), processes.len() < runs)
    };
    let (warm, fresh) = (hunt(""), hunt("--fresh"));
    assert_eq!((&warm.0, &warm.1), (&fresh.0, &fresh.1));
    assert_eq!((warm.2, fresh.2), (true, false));
}

/// It can tell a warm run by the server's frames, and answers rightly only there.
const TWO_FACED: &str = "\
import traceback
is_warm = any(frame.name == 'serve' for frame in traceback.extract_stack())
for _ in range(int(input())):
    n, m = map(int, input().split())
    print(ANSWER)
";

#[test]
fn only_a_fresh_process_gives_the_verdict() {
    if !has("python3") {
        return;
    }
    let boyi = Fixture::new();
    let right_if = |condition: &str| {
        let answer = format!("'first' if n % (m + 1) or not ({condition}) else 'second'");
        boyi.write("sol.py", TWO_FACED.replace("ANSWER", &answer));
        boyi.run(&format!("hack bash sol.py {PATIENT}")).json(1)
    };
    assert_eq!(right_if("is_warm")["verdict"], "wrong-answer");
    // The one true fault needs a large pile.
    let report = right_if("not is_warm and n < 1000");
    let pile = report["input"].as_str().unwrap().split_whitespace().nth(1).unwrap();
    assert!(pile.parse::<u32>().unwrap() >= 1000, "{report}");
    assert!(report["notes"].to_string().contains("stepped down to a fresh process"), "{report}");
}

/// Take up to k stones in turn. The program chooses its side.
const INTERACTIVE: &str = include_str!("../../../../corpus/running/warm/take_interactive.py");

#[test]
fn dialogues_share_a_process_and_a_fresh_one_gives_the_verdict() {
    if !has("python3") {
        return;
    }
    let boyi = Fixture::new();
    let player = include_str!("../../../../corpus/running/warm/take_player.py");
    let log = format!(
        "print(open('/proc/self/stat').read().split()[0], file=open({:?}, 'a'))\n",
        boyi.path("log")
    );
    let hunt = |program: String| {
        boyi.write("game.py", INTERACTIVE).write("sol.py", program);
        boyi.run("hack game.py sol.py --json --jobs 1 --time-limit 600 --max-inputs 30")
    };
    let report = hunt(log + player).json(0);
    assert!(!report["notes"].to_string().contains("stepped down"), "{report}");
    let log = boyi.read("log");
    let processes: std::collections::HashSet<_> = log.lines().collect();
    assert!(2 * processes.len() < log.lines().count(), "{log}");
    let report = hunt(format!("{player}raise SystemExit(3)")).json(1);
    assert!(report["details"].to_string().contains("exit code 3"), "{report}");
}
