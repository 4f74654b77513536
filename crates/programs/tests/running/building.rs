//! Errors, options, paths and the cache.

use std::path::Path;
use std::{fs, thread};

use boyi_process::{Crash, RunEnd};
use boyi_programs::{BuildError, Program};

use crate::fixture::{Workshop, answer, expect, has, limits, names_in, sample, shared_options};

const PRINTS_N: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }\n";

fn error(workshop: &Workshop, source: &Path) -> BuildError {
    Program::build(source, &workshop.options).unwrap_err()
}

#[test]
fn a_compile_error_names_the_source_and_leaves_nothing() {
    let workshop = Workshop::new();
    for (tool, name, text) in [
        ("gcc", "bad.c", "\nint main(void) { return oops; }"),
        ("g++", "bad.cpp", "\n__int64 x = oops;"),
        ("python3", "bad.py", "\nprint(oops"),
        ("javac", "bad.java", "\npublic class A { int x = oops; }"),
        ("rustc", "bad.rs", "\nfn main() { oops }"),
        ("go", "bad.go", "package main\nfunc main() { oops() }"),
    ] {
        if has(tool) {
            let error = error(&workshop, &workshop.write(name, text));
            let BuildError::Compile { message, .. } = error else { panic!("{error}") };
            let places = [format!("{name}:2"), format!("{name}\", line 2")];
            assert!(places.iter().any(|place| message.contains(place)), "{message}");
            assert!(message.contains("oops"), "{message}");
            assert_eq!(names_in(workshop.options.cache_dir.as_ref().unwrap()), [""; 0]);
        }
    }
}

#[test]
fn what_is_missing_is_named() {
    let mut workshop = Workshop::new();
    assert!(matches!(error(&workshop, &workshop.path("a.c")), BuildError::Unreadable { .. }));
    let notes = workshop.write("a.txt", "");
    assert!(matches!(error(&workshop, &notes), BuildError::UnknownExtension(_)));
    workshop.options.compiler = Some("no-such-cc".into());
    assert_eq!(
        error(&workshop, &sample("moods.c")).to_string(),
        "cannot find `no-such-cc`, which C programs need"
    );
    workshop.options.python = Some("false".into());
    assert!(error(&workshop, &sample("moods.py")).to_string().contains("does not work as Python"));
}

#[test]
fn any_path_will_do_and_nothing_is_written_beside_it() {
    for (tool, extension) in [("gcc", "c"), ("python3", "py"), ("rustc", "rs"), ("go", "go")] {
        if has(tool) {
            let workshop = Workshop::new();
            let folder = "-a \"b\" 'c' \\博弈";
            let name = format!("-o $x \"解\"_test.{extension}");
            let text = fs::read(sample(&format!("moods.{extension}"))).unwrap();
            let program = workshop.build(&workshop.write(&format!("{folder}/{name}"), text));
            assert_eq!(answer(&program, "double 21"), "42");
            assert_eq!(names_in(&workshop.path(folder)), [name]);
        }
    }
}

#[test]
fn the_cache_follows_content_flags_and_headers() {
    if !has("gcc") {
        return;
    }
    let mut workshop = Workshop::new();
    let cache = workshop.options.cache_dir.clone().unwrap();
    let mut expect = |text: &str, flag: Option<&str>, header: u8, printed: &str, entries| {
        workshop.options.flags = flag.map(|flag| vec![flag.into()]);
        workshop.write("n.h", format!("#define N {header}"));
        let program = workshop.build(&workshop.write("a.c", format!("{text}\n{PRINTS_N}")));
        assert_eq!((&*answer(&program, ""), names_in(&cache).len()), (printed, entries));
    };
    expect("#define N 1", None, 0, "1", 1);
    expect("#define N 1", None, 0, "1", 1);
    expect("#define N 2", None, 0, "2", 2);
    expect("", Some("-DN=3"), 0, "3", 3);
    expect("", Some("-DN=4"), 0, "4", 4);
    expect("#include \"n.h\"", None, 5, "5", 5);
    expect("#include \"n.h\"", None, 5, "5", 5);
    expect("#include \"n.h\"", None, 6, "6", 6);
}

#[test]
fn local_modules_never_go_stale() {
    let workshop = Workshop::new();
    for (tool, extension, main, module) in [
        ("python3", "py", "import n, bisect\nprint(n.N)", "N = ?"),
        ("rustc", "rs", "mod n; fn main() { print!(\"{}\", n::N) }", "pub const N: u8 = ?;"),
    ] {
        workshop.write("bisect.py", "raise SystemExit('hides the standard module')");
        for value in ["1", "2"].into_iter().filter(|_| has(tool)) {
            workshop.write(&format!("n.{extension}"), module.replace('?', value));
            let program = workshop.build(&workshop.write(&format!("a.{extension}"), main));
            assert_eq!(answer(&program, ""), value);
        }
    }
    assert!(!workshop.path("__pycache__").exists());
}

#[test]
fn python_imports_nothing_on_the_programs_behalf() {
    if has("python3") {
        let workshop = Workshop::new();
        let program = workshop.build(&workshop.write("a.py", "sys.stdin.read()"));
        expect(&program, "", &limits(), RunEnd::Crashed(Crash::ExitCode(1)));
    }
}

#[test]
fn concurrent_builds_share_one_entry() {
    if has("gcc") {
        let workshop = Workshop::new();
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(answer(&workshop.build(&sample("bom.c")), "2"), "4"));
            }
        });
        assert_eq!(names_in(workshop.options.cache_dir.as_ref().unwrap()).len(), 1);
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    if has("gcc") {
        let workshop = Workshop::new();
        workshop.build(&sample("bom.c"));
        let cache = workshop.options.cache_dir.as_ref().unwrap();
        let entry = cache.join(&names_in(cache)[0]);
        fs::rename(entry.join("program"), entry.join("husk")).unwrap();
        assert_eq!(answer(&workshop.build(&sample("bom.c")), "2"), "4");
    }
}

#[test]
fn links_dynamically_where_it_must() {
    if has("gcc") {
        let mut workshop = Workshop::new();
        workshop.options.compiler = Some(sample("no_static.sh").into());
        assert_eq!(answer(&workshop.build(&sample("bom.c")), "2"), "4");
    }
}

#[test]
fn a_file_named_in_the_flags_and_a_header_of_the_system_never_go_stale() {
    if !has("gcc") {
        return;
    }
    let mut workshop = Workshop::new();
    let main = workshop.write("a.c", format!("int n(void);\n#define N n()\n{PRINTS_N}"));
    let uses_header = workshop.write("b.c", format!("#include <lib/n.h>\n{PRINTS_N}"));
    for value in ["1", "2"] {
        let other = workshop.write("n.c", format!("int n(void) {{ return {value}; }}"));
        workshop.options.flags = Some(vec![other.display().to_string()]);
        assert_eq!(answer(&workshop.build(&main), ""), value);
        workshop.write("system/lib/n.h", format!("#define N {value}"));
        workshop.options.flags = Some(vec![format!("-I{}", workshop.path("system").display())]);
        assert_eq!(answer(&workshop.build(&uses_header), ""), value);
    }
}

#[test]
fn the_atcoder_library_is_asked_for() {
    if has("g++") {
        let workshop = Workshop::new();
        let source = workshop.write("a.cpp", "#include <atcoder/absent>\nint main() {}");
        assert!(error(&workshop, &source).to_string().contains("CPLUS_INCLUDE_PATH"));
        workshop.write("atcoder/absent", "#include <atcoder/inner>");
        workshop.write("atcoder/inner", "");
        assert_eq!(answer(&workshop.build(&source), ""), "");
    }
}

#[test]
fn the_precompiled_header_changes_no_meaning() {
    if !has("g++") {
        return;
    }
    let workshop = Workshop { options: shared_options(), ..Workshop::new() };
    for (before, main, printed) in [
        ("", "int main() { std::cout << 1; }", "1"),
        ("", "void main() { __int64 n = 2; printf(\"%I64d\", n); }", "2"),
        (
            "#if 0\n#include <bits/stdc++.h>\n#endif\n#pragma GCC optimize(2)\n",
            "int main() { puts(\"open\"); }",
            "open",
        ),
        ("#define NDEBUG\n", "int main() { assert(puts(\"no\") < 0); puts(\"3\"); }", "3"),
    ] {
        let source = workshop.write("a.cpp", format!("{before}#include <bits/stdc++.h>\n{main}"));
        assert_eq!(answer(&workshop.build(&source), ""), printed);
    }
    let cache = workshop.options.cache_dir.as_ref().unwrap();
    let is_header = |name: &String| cache.join(name).join("bits/stdc++.h.gch").exists();
    assert!(names_in(cache).iter().any(is_header) || !cfg!(target_os = "linux"));
}
