//! What can be wrong with a declaration, with an input, and with a case that is being built.

use std::fmt;

use crate::Field;

/// A mistake in the declaration of a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    field: Option<String>,
    message: String,
}

impl FormatError {
    pub(crate) fn new(field: &str, problem: impl AsRef<str>) -> Self {
        Self {
            field: Some(field.to_owned()),
            message: format!("field {field}: {}", problem.as_ref()),
        }
    }

    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self { field: None, message: message.into() }
    }

    /// The name of the field at fault, if it is one field.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }
}

/// Why an input is not legal: the line, the field and the constraint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    line: Option<usize>,
    pub(crate) message: String,
}

impl InputError {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(crate) fn general(message: &str) -> Self {
        Self { line: None, message: message.to_owned() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Why a case cannot be completed: given the values so far, the next field has no legal value.
/// Other comments call this a dead end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Flaw {
    field: String,
    problem: String,
}

impl Flaw {
    pub(crate) fn new(field: &Field, problem: impl Into<String>) -> Self {
        Self { field: field.name.clone(), problem: problem.into() }
    }
}
