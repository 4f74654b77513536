//! Stand-ins for the headers and functions of old compilers and of Windows.

use std::collections::BTreeSet;

use super::code::{OwnCode, Rewrite};

/// Functions that only old or Windows libraries have. Each is inside `#ifdef BOYI_NEEDS_name`, so a
/// source gets only the ones that it needs.
pub(super) const EXTENSIONS: &str = include_str!("include/extensions.h");
pub(super) const ALL_HEADERS: &str = include_str!("include/all.h");
const WINDOWS: &str = include_str!("include/windows.h");

/// The stand-in for Visual Studio's `stdafx.h` and `tchar.h`.
const PROJECT: &str = "\
#pragma once
#include <stdio.h>
#define _tmain main
#define _T(text) text
typedef char _TCHAR, TCHAR;
";

/// Headers from before C++98, each with the standard header that replaced it.
const PRE_STANDARD: &[(&str, &str)] = &[
    ("algo.h", "algorithm"),
    ("fstream.h", "fstream"),
    ("iomanip.h", "iomanip"),
    ("iostream.h", "iostream"),
    ("istream.h", "istream"),
    ("list.h", "list"),
    ("map.h", "map"),
    ("ostream.h", "ostream"),
    ("set.h", "set"),
    ("stream.h", "iostream"),
    ("strstrea.h", "strstream"),
    ("strstream.h", "strstream"),
    ("vector.h", "vector"),
];

/// Headers of Windows and DOS, with their stand-ins. Some are empty, because their functions come
/// from `EXTENSIONS`.
const FROM_WINDOWS: &[(&str, &str)] = &[
    ("alloc.h", "#include <stdlib.h>\n"),
    ("conio.h", ""),
    ("direct.h", ""),
    ("dos.h", ""),
    ("io.h", ""),
    ("mem.h", "#include <string.h>\n"),
    ("pch.h", ""),
    ("process.h", "#include <stdlib.h>\n"),
    ("sdkddkver.h", ""),
    ("stdafx.h", PROJECT),
    ("targetver.h", ""),
    ("tchar.h", PROJECT),
    ("windows.h", WINDOWS),
];

/// A header's name in lower case and with forward slashes. Windows ignores both differences.
fn normal(header: &str) -> String {
    header.to_ascii_lowercase().replace('\\', "/")
}

fn find(table: &[(&str, &'static str)], header: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == normal(header)).map(|&(_, text)| text)
}

/// Whether `header` comes with the compiler, and so changes only when the compiler does.
pub(super) fn is_standard(header: &str) -> bool {
    header == "bits/stdc++.h"
        || header.starts_with("ext/pb_ds/")
        || ALL_HEADERS.contains(&format!("<{header}>"))
}

/// The text to use for a header that is missing.
pub(super) fn stand_in(header: &str) -> Option<String> {
    if let Some(standard) = find(PRE_STANDARD, header) {
        return Some(format!("#include <iostream>\n#include <{standard}>\nusing namespace std;\n"));
    }
    if let Some(text) = find(FROM_WINDOWS, header) {
        return Some(text.to_owned());
    }
    if header == "bits/stdc++.h" {
        return Some(ALL_HEADERS.to_owned());
    }
    // Windows finds `<StdIO.h>` too, so redirect such a name to its normal spelling. The stand-in
    // is saved under the name `header`, which therefore must not lead out of the folder.
    let is_plain = !header.starts_with('/') && !header.contains("..");
    let name = normal(header);
    (is_plain && name != header).then(|| {
        format!("#if __has_include(<{name}>)\n#include <{name}>\n#else\n#error {header} is missing\n#endif\n")
    })
}

pub(super) fn stand_ins_used(code: &OwnCode) -> impl Iterator<Item = Rewrite> {
    code.headers.iter().filter_map(|path| {
        let (_, header) = str::from_utf8(path).ok()?.rsplit_once("/inputs/include/")?;
        let header = header.replace("\\\\", "\\");
        (stand_in(&header).is_some() && header != "bits/stdc++.h").then(|| Rewrite {
            is_from_windows: find(PRE_STANDARD, &header).is_none(),
            habit: format!("`{header}`"),
        })
    })
}

pub(super) fn has_extension(name: &str) -> bool {
    EXTENSIONS.split_whitespace().any(|word| word.strip_prefix("BOYI_NEEDS_") == Some(name))
}

pub(super) fn prelude(
    headers: &BTreeSet<String>,
    all: bool,
    extensions: &BTreeSet<String>,
) -> String {
    // Guard each `#include`: a header that the compiler suggested under C++20, say, may not exist
    // when the source is tried as C++14.
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let mut text: String = headers.iter().map(include).collect();
    if all {
        text.push_str(ALL_HEADERS);
    }
    if !extensions.is_empty() {
        text.extend(extensions.iter().map(|name| format!("#define BOYI_NEEDS_{name}\n")));
        text.push_str(EXTENSIONS);
    }
    text
}
