//! Chooses names for printed variables and functions, so that none clashes with another or with a
//! reserved word of Python or C++.

use super::{Notation, cpp_library, python};
use crate::{Origin, Subroutine, Term};

pub(super) struct Names {
    notation: Notation,
    /// Whether free variables keep their names even if these clash, as they do in messages.
    pub(super) keeps_own_names: bool,
    /// The local variables that can be seen, the newest last.
    pub(super) in_scope: Vec<(Term, String)>,
    /// Whether the body of a subroutine is being printed, which sees no outer variable.
    pub(super) is_in_subroutine: bool,
    free: Vec<(Term, String)>,
    subroutines: Vec<(Subroutine, String)>,
    /// The names that are in use throughout the outermost function: those of its inputs and
    /// subroutines, and those from `fresh`.
    taken: Vec<String>,
    /// Every name of a local variable so far, and whether it was in a subroutine.
    locals: Vec<(String, bool)>,
}

/// `wish`, with as many underscores after it as it takes to be free.
fn first_free(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wish.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

impl Names {
    pub(super) fn new(notation: Notation) -> Self {
        Self {
            notation,
            keeps_own_names: false,
            in_scope: Vec::new(),
            is_in_subroutine: false,
            free: Vec::new(),
            subroutines: Vec::new(),
            taken: Vec::new(),
            locals: Vec::new(),
        }
    }

    fn is_reserved(&self, name: &str) -> bool {
        match self.notation {
            Notation::Python => python::is_reserved(name),
            Notation::Cpp => cpp_library::is_reserved(name),
        }
    }

    pub(super) fn fresh(&mut self, wish: &str) -> String {
        let name = first_free(wish, |name| {
            let is_outer_local = self.locals.iter().any(|local| local.0 == name && !local.1);
            self.is_reserved(name) || self.taken.iter().any(|own| own == name) || is_outer_local
        });
        self.taken.push(name.clone());
        name
    }

    pub(super) fn of(&mut self, term: Term) -> String {
        if let Some(known) = self.free.iter().chain(&self.in_scope).rfind(|known| known.0 == term) {
            return known.1.clone();
        }
        let Some(variable) = term.as_variable() else { return term.to_string() };
        if self.keeps_own_names {
            return variable.name.clone();
        }
        // A field's name with an inner underscore, such as `st_mtime`, may be a macro in a C++
        // header. So such a name gets a trailing underscore.
        let is_suspect = self.notation == Notation::Cpp
            && variable.origin != Origin::Local
            && variable.name.trim_end_matches('_').contains('_');
        let name = self.fresh(&format!("{}{}", variable.name, if is_suspect { "_" } else { "" }));
        self.free.push((term, name.clone()));
        name
    }

    pub(super) fn bind(&mut self, variable: Term) -> String {
        let wish = variable.as_variable().map_or("_", |variable| &variable.name);
        let name = first_free(wish, |name| {
            let is_outer = match self.is_in_subroutine {
                true => self.subroutines.iter().any(|own| own.1 == name),
                false => self.taken.iter().any(|own| own == name),
            };
            self.is_reserved(name) || is_outer || self.in_scope.iter().any(|own| own.1 == name)
        });
        self.locals.push((name.clone(), self.is_in_subroutine));
        self.in_scope.push((variable, name.clone()));
        name
    }

    /// The name of `subroutine`, and whether it is new.
    pub(super) fn of_subroutine(&mut self, subroutine: Subroutine) -> (String, bool) {
        if let Some(known) = self.subroutines.iter().find(|known| known.0 == subroutine) {
            return (known.1.clone(), false);
        }
        let unused = first_free(subroutine.name(), |name| {
            let mut all = self.locals.iter().map(|local| &local.0).chain(&self.taken);
            self.is_reserved(name) || all.any(|own| own == name)
        });
        self.taken.push(unused.clone());
        self.subroutines.push((subroutine, unused.clone()));
        (unused, true)
    }
}
