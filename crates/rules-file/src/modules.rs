//! The worker's source, which is sent to Python so that nothing has to be installed.

pub(crate) const BOOTSTRAP: &str = include_str!("../worker/bootstrap.py");

/// The source of the module `boyi` that rules files import, for an editor to complete names from.
pub const API_MODULE: &str = include_str!("../worker/boyi.py");

macro_rules! module {
    ($name:literal) => {
        (
            concat!("boyi_worker.", $name),
            include_str!(concat!("../worker/boyi_worker/", $name, ".py")),
        )
    };
}

/// Each module's name and source. A new module of request handlers only has to be added here.
pub(crate) const MODULES: &[(&str, &str)] = &[
    ("boyi", API_MODULE),
    ("boyi_worker", include_str!("../worker/boyi_worker/__init__.py")),
    module!("errors"),
    module!("caches"),
    module!("positions"),
    module!("generators"),
    module!("loading"),
    module!("reach"),
    module!("changes"),
    module!("state"),
    module!("constants"),
    module!("descriptions"),
    module!("declarations"),
    module!("values"),
    module!("slips"),
    module!("rules"),
    module!("moves"),
    module!("limits"),
    module!("serve"),
    module!("table"),
    module!("resolving"),
    module!("scopes"),
    module!("defaults"),
    module!("lowering"),
    module!("program"),
    module!("listings"),
    module!("outcomes"),
    module!("search"),
    module!("narration"),
    module!("output"),
    module!("reader"),
    module!("checker"),
    module!("play"),
    module!("inputs"),
    module!("successors"),
    module!("proving"),
];
