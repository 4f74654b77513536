//! A file's `valid` as Python text that needs no other file.

use crate::modules::API_MODULE;
use crate::rules_file::RulesFile;

/// Runs the two texts, and fills the parameters of `valid` by name as the worker does.
const LOADER: &str = r#"def load_valid():
    import inspect
    import types

    sys.setrecursionlimit(60_000)
    for name, lines in ("boyi", BOYI), ("__rules__", RULES):
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = name + ".py"
        exec(compile(b"".join(lines), module.__file__, "exec", dont_inherit=True), vars(module))
    parameters = inspect.signature(module.valid).parameters
    by_position = [name for name, own in parameters.items() if own.kind is own.POSITIONAL_ONLY]
    takes_all = any(own.kind is own.VAR_KEYWORD for own in parameters.values())

    def is_valid(case):
        first = [case.pop(name) for name in by_position if name in case]
        named = {name: case[name] for name in case if takes_all or name in parameters}
        return bool(module.valid(*first, **named))

    return is_valid


is_valid = load_valid()"#;

fn as_list_of_lines(name: &str, source: &[u8]) -> String {
    let line = |line: &[u8]| format!("    b\"{}\",\n", line.escape_ascii());
    let lines: String = source.split_inclusive(|&byte| byte == b'\n').map(line).collect();
    format!("{name} = [\n{lines}]")
}

impl RulesFile {
    /// Text that defines `is_valid(case)` for [`Format::python_validator`], if the file has a
    /// `valid`. It holds the whole file, but none of the modules that the file imports.
    ///
    /// [`Format::python_validator`]: boyi_cases::Format::python_validator
    #[doc(hidden)]
    pub fn stand_alone_valid(&self) -> Option<String> {
        self.loaded.declaration.has_valid.then(|| {
            let rules = as_list_of_lines("RULES", self.loaded.source());
            let boyi = as_list_of_lines("BOYI", API_MODULE.as_bytes());
            format!(
                "# The rules file, for its `valid`, and the names that it imports.\n{rules}\n{boyi}\n\n\n{LOADER}"
            )
        })
    }
}
