//! Recognises exceptions which show that a program was written for another version of Python, or
//! needs a module that is not installed.

use crate::Program;

pub(crate) const PYTHON_2: &str =
    "the program is written in Python 2. Pass `--compiler python2`, or port it to Python 3.";

const PYTHON_2_NAMES: &[&str] = &[
    "basestring",
    "cmp",
    "execfile",
    "long",
    "raw_input",
    "reduce",
    "reload",
    "unichr",
    "unicode",
    "xrange",
];
/// A Python 3 program may leave these names undefined by its own mistake, so they alone do not
/// prove Python 2.
const EVERYDAY_WORDS: &[&str] = &["cmp", "long", "reduce"];
const PYTHON_2_MODULES: &[&str] = &[
    "Queue",
    "StringIO",
    "__builtin__",
    "cPickle",
    "cStringIO",
    "future_builtins",
    "sets",
    "thread",
];
const PYTHON_2_ATTRIBUTES: &[&str] = &[
    "has_key",
    "ifilter",
    "imap",
    "iteritems",
    "iterkeys",
    "itervalues",
    "izip",
    "izip_longest",
    "letters",
    "lowercase",
    "maxint",
    "setcheckinterval",
    "uppercase",
    "xreadlines",
];
const PYPY_MODULES: &[&str] = &["__pypy__", "_continuation", "pypyjit"];

const ANOTHER_VERSION: &str = "the program is written for another version of Python or of a \
    library. Choose its Python with `--compiler`.";

/// Attributes that the standard library has gained or lost since Python 3.6. Each row starts with
/// their module or type, as an error message quotes it.
const BY_VERSION: &[(&str, &str)] = &[
    ("'math'", "cbrt comb dist exp2 fma isqrt lcm nextafter perm prod remainder sumprod ulp"),
    ("'itertools'", "batched pairwise"),
    ("'functools'", "Placeholder cache cached_property singledispatchmethod"),
    (
        "'collections'",
        "Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView \
         Mapping MappingView MutableMapping MutableSequence MutableSet Reversible Sequence Set \
         Sized ValuesView",
    ),
    ("'sys'", "get_int_max_str_digits getcheckinterval orig_argv set_int_max_str_digits"),
    ("'int'", "as_integer_ratio bit_count is_integer"),
    ("'str'", "isascii removeprefix removesuffix"),
    ("'bytes'", "removeprefix removesuffix"),
    ("'Counter'", "total"),
    ("array'", "clear fromstring tostring"),
    ("'Fraction'", "as_integer_ratio is_integer"),
    ("'Thread'", "isAlive"),
    ("'heapq'", "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max"),
    ("'fractions'", "gcd"),
    ("'time'", "clock monotonic_ns perf_counter_ns time_ns"),
    ("'random'", "binomialvariate randbytes"),
    ("'operator'", "call"),
    ("'copy'", "replace"),
    ("'datetime'", "UTC"),
    ("'enum'", "StrEnum"),
    ("'inspect'", "getargspec"),
    (
        "'typing'",
        "Final Literal Never ParamSpec Protocol Self TypeAlias TypeGuard TypedDict override",
    ),
];

/// Pieces of error messages that only some versions of Python or of NumPy give.
const VERSION_ERRORS: &[&str] = &[
    // A type such as `int | None` is an error before Python 3.10.
    "for |: 'type' and ",
    "for |: 'types.GenericAlias' and ",
    "for |: 'GenericAlias' and ",
    "for |: '_GenericAlias' and ",
    "for |: 'NoneType' and 'type'",
    // Arguments that came with 3.10 and 3.11.
    "zip() takes no keyword arguments",
    "__new__() got an unexpected keyword argument 'strict'",
    "zip() got an unexpected keyword argument 'strict'",
    "'key' is an invalid keyword argument for bisect",
    "'key' is an invalid keyword argument for insort",
    "_left() got an unexpected keyword argument 'key'",
    "_right() got an unexpected keyword argument 'key'",
    "dataclass() got an unexpected keyword argument",
    "_bytes() missing ",
    // Arguments that 3.11 and 3.12 no longer take.
    "Population must be a sequence",
    "shuffle() takes 2 positional arguments but 3",
    // The program, or a library that it imports, was written for another version of NumPy.
    "was removed in the NumPy",
    "was removed from the ndarray class",
    "numpy.dtype size changed",
];

/// Any missing attribute of these libraries is blamed on their version. They change too often to
/// list.
const LIBRARIES: &[&str] =
    &["numpy", "scipy", "numba", "networkx", "sympy", "sortedcontainers", "more_itertools"];

/// The cause and its cure, if the last traceback in `stderr` points to the wrong Python or a
/// missing module.
pub(super) fn fault(stderr: &str, program: &Program) -> Option<String> {
    let traceback = stderr.rsplit("\n  File \"").next()?;
    // After the last frame come its source, which is indented, and then the exception.
    let line = traceback
        .lines()
        .skip(usize::from(traceback.len() < stderr.len()))
        .find(|line| !line.starts_with(' '))?;
    let (exception, words) = line.split_once(": ")?;
    let quoted: Vec<_> = words.split('\'').skip(1).step_by(2).collect();
    let name = quoted.first().copied().unwrap_or_default();
    let cause = match exception {
        "NameError" if is_python_2_name(name, &program.text) => PYTHON_2.to_owned(),
        "SyntaxError" if words.starts_with("Missing parentheses in call to") => PYTHON_2.to_owned(),
        "ModuleNotFoundError" | "ImportError" if words.starts_with("No module named") => {
            missing_module(name.split('.').next()?)
        }
        "ImportError" if PYTHON_2_ATTRIBUTES.contains(&name) => PYTHON_2.to_owned(),
        "ImportError" => {
            "the program imports what this Python lacks. Choose another with `--compiler`."
                .to_owned()
        }
        // Python 2 code such as `range(input())` fails with a `TypeError` before it reaches any
        // `raw_input`.
        "TypeError" if program.needs_python_2 => PYTHON_2.to_owned(),
        _ if VERSION_ERRORS.iter().any(|sign| words.contains(sign)) => ANOTHER_VERSION.to_owned(),
        "AttributeError" => missing_attribute(words, quoted.get(1)?)?,
        _ => return None,
    };
    Some(format!("{cause}\n  {line}"))
}

fn is_python_2_name(name: &str, source: &str) -> bool {
    let signs_of_3 = ["input().", "functools", "nonlocal ", "end=", "(*", "(f\"", "(f'"];
    let is_python_3 =
        !looks_like_python_2(source) && signs_of_3.iter().any(|sign| source.contains(sign));
    PYTHON_2_NAMES.contains(&name) && !(EVERYDAY_WORDS.contains(&name) && is_python_3)
}

fn missing_module(name: &str) -> String {
    if PYPY_MODULES.contains(&name) {
        format!("the program imports `{name}`, which only PyPy has. Pass `--compiler pypy3`.")
    } else if PYTHON_2_MODULES.contains(&name) {
        PYTHON_2.to_owned()
    } else {
        "the program imports a module that is not installed. Install it, put it beside the source, \
         or choose another Python with `--compiler`."
            .to_owned()
    }
}

fn missing_attribute(words: &str, attribute: &str) -> Option<String> {
    let is_standard_owner =
        ["'dict'", "defaultdict'", "'Counter'", "OrderedDict'", "module '", "TextIOWrapper'"]
            .iter()
            .any(|owner| words.contains(owner));
    if is_standard_owner && PYTHON_2_ATTRIBUTES.contains(&attribute) {
        return Some(PYTHON_2.to_owned());
    }
    let is_in_library = LIBRARIES.iter().any(|name| words.starts_with(&format!("module '{name}")));
    let came_or_went = BY_VERSION
        .iter()
        .any(|(owner, names)| words.contains(owner) && names.split(' ').any(|it| it == attribute));
    (is_in_library || came_or_went).then(|| ANOTHER_VERSION.to_owned())
}

/// For a source that Python 3 has refused: whether it has words that only Python 2 has.
pub(crate) fn looks_like_python_2(source: &str) -> bool {
    let is_print_statement = |line: &str| {
        let statement = line
            .rsplit_once(": print ")
            .map_or(line.trim_start().strip_prefix("print "), |(_, rest)| Some(rest));
        statement.is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']))
    };
    source.contains("raw_input")
        || source.contains("xrange(")
        || source.lines().any(is_print_statement)
}

/// Whether the source calls `raw_input` or `xrange` with no fallback for Python 3, such as
/// `xrange = range`.
pub(crate) fn calls_python_2(source: &str) -> bool {
    let code: String = source.lines().filter_map(|line| line.split('#').next()).collect();
    let code = code.replace(' ', "");
    let is_called = |name: &&str| {
        let is_bound = [format!("{name}="), format!("def{name}("), format!("as{name}")];
        code.contains(&format!("{name}(")) && !is_bound.iter().any(|binding| code.contains(binding))
    };
    ["raw_input", "xrange"].iter().any(is_called)
        && !["NameError", "sys.version"].iter().any(|guard| code.contains(guard))
}
