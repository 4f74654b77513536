//! What a caller can choose about a build.

use std::ffi::OsString;
use std::path::PathBuf;

/// How to build a source. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Replaces the compiler's default flags, one word each. For Python, the interpreter's flags.
    pub flags: Option<Vec<String>>,
    /// The name or path of the compiler, instead of the language's usual one. Python ignores it.
    pub compiler: Option<OsString>,
    /// The name or path of the Python interpreter, instead of `python3`.
    pub python: Option<OsString>,
    /// Builds C or C++ so that an access out of bounds or undefined behaviour is a crash.
    pub sanitize: bool,
    /// Prepares for warm reruns, which links a small server into C and C++.
    #[doc(hidden)]
    pub warm: bool,
    /// Where to keep builds, instead of `BOYI_CACHE_DIR` or the user's cache folder.
    pub cache_dir: Option<PathBuf>,
}
