//! Python functions with every name resolved, as the worker's `lowering.py` hands them over.
//!
//! Code that the tree cannot express becomes an `Unsupported` node. So the evaluator or the prover
//! gives up only if it actually reaches that code.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer};

pub use crate::builtin::Builtin;

/// An index into [`Program::functions`].
pub type FunctionId = usize;
/// An index into [`Program::globals`].
pub type GlobalId = usize;
/// An index into [`Function::locals`].
pub type Slot = usize;

/// Some functions of a Python module, with all the functions and globals that they use.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Program {
    /// The functions that were asked for by name. One that the module lacks is absent.
    pub entries: BTreeMap<String, FunctionId>,
    /// Functions of the module, and those defined inside them.
    pub functions: Vec<Function>,
    /// The constants of the module, as they were once it had loaded.
    pub globals: Vec<Global>,
    /// The classes of named tuples. Each also has a constructor in `functions`, which calls
    /// [`Builtin::NamedTuple`] with the name of the class and then the fields.
    #[serde(default)]
    pub records: Vec<RecordClass>,
}

/// A class of named tuples.
#[derive(Clone, Debug, Deserialize)]
pub struct RecordClass {
    /// The name of the class, which is unique within a program.
    pub name: String,
    /// The names of its fields, in order.
    pub fields: Vec<String>,
}

impl Program {
    /// Reads the worker's JSON. The parser's recursion limit is off, since the worker limits the
    /// depth itself.
    pub fn from_json(json: &str) -> Result<Self, serde_json::Error> {
        let mut reader = serde_json::Deserializer::from_str(json);
        reader.disable_recursion_limit();
        Self::deserialize(&mut reader)
    }

    /// The module's function named `name`, if it is one of the `entries`.
    pub fn entry(&self, name: &str) -> Option<&Function> {
        self.entries.get(name).map(|&id| &self.functions[id])
    }
}

/// A piece of Python that the tree cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// What it is, such as "a `try` statement".
    pub construct: String,
    /// Its line.
    pub line: u32,
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on line {}", self.construct, self.line)
    }
}

/// A `def` or a `lambda`. If the worker cannot convert a function, its body is a single
/// [`StmtKind::Unsupported`].
#[derive(Clone, Debug, Deserialize)]
pub struct Function {
    /// Its name in the source.
    pub name: String,
    /// The path of the module that holds it.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// Its parameters. Parameter `i` is the variable `locals[i]`.
    pub parameters: Vec<Parameter>,
    /// The names of its variables, indexed by [`Slot`]. A name may repeat, since the `x` of a
    /// comprehension is a different variable from an `x` outside it.
    pub locals: Vec<String>,
    /// Its statements, without the docstring.
    pub body: Vec<Stmt>,
    /// Whether it holds a `yield`.
    pub is_generator: bool,
    /// Whether it is decorated with `functools.cache` or `lru_cache`.
    pub is_cached: bool,
}

/// One parameter of a function.
#[derive(Clone, Debug, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// How an argument reaches it.
    pub kind: ParameterKind,
    /// Its default: a constant, a global, a function, a builtin, or else unsupported.
    pub default: Option<Expr>,
}

/// How an argument reaches a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum ParameterKind {
    /// By position.
    Positional,
    /// By position or by name.
    Either,
    /// `*rest`.
    Rest,
    /// By name.
    Keyword,
}

/// A global that holds a collection or a string.
#[derive(Clone, Debug, Deserialize)]
pub struct Global {
    /// The name.
    pub name: String,
    /// Its value. No function rebinds the name, and none but `moves` and its helpers may change it.
    pub value: Constant,
}

/// A value that is known before any call.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[allow(missing_docs)]
pub enum Constant {
    None,
    Bool(bool),
    Int(#[serde(deserialize_with = "parsed")] i128),
    Float(#[serde(deserialize_with = "parsed")] f64),
    Str(String),
    Tuple(Vec<Constant>),
    List(Vec<Constant>),
    /// The elements of a set, in CPython's order.
    Set(Vec<Constant>),
    FrozenSet(Vec<Constant>),
    Dict(Vec<(Constant, Constant)>),
    /// A `defaultdict` or a `Counter`: the value that the factory returns (`None` for a `Counter`),
    /// and the entries.
    DefaultDict(Option<Box<Constant>>, Vec<(Constant, Constant)>),
    /// A `bytearray`, or `bytes`.
    Bytes(Vec<u8>),
    /// A named tuple: the name of its class, and its fields.
    Record(String, Vec<Constant>),
    /// Start, stop and step.
    Range(i64, i64, i64),
    Ending(Ending),
}

impl Constant {
    /// The constants directly inside: the items of a collection, or the keys and values of a dict.
    pub fn items(&self) -> impl Iterator<Item = &Self> {
        let (items, entries): (&[_], &[_]) = match self {
            Self::Tuple(items)
            | Self::List(items)
            | Self::Set(items)
            | Self::FrozenSet(items)
            | Self::Record(_, items) => (items, &[]),
            Self::Dict(entries) | Self::DefaultDict(_, entries) => (&[], entries),
            _ => (&[], &[]),
        };
        items.iter().chain(entries.iter().flat_map(|(key, value)| [key, value]))
    }
}

/// Numbers arrive as strings, since a JSON number cannot reliably hold a large integer, or
/// infinity.
fn parsed<'de, D: Deserializer<'de>, T: std::str::FromStr<Err: fmt::Display>>(
    reader: D,
) -> Result<T, D::Error> {
    String::deserialize(reader)?.parse().map_err(serde::de::Error::custom)
}

/// boyi's `WIN`, `LOSE`, `DRAW`, `FIRST` and `SECOND`. `Score(x)` is a call of `boyi.Score`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs)]
pub enum Ending {
    Win,
    Lose,
    Draw,
    First,
    Second,
}

impl From<Ending> for boyi_game::Ending {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Win => Self::Win,
            Ending::Lose => Self::Lose,
            Ending::Draw => Self::Draw,
            Ending::First => Self::Winner(boyi_game::Turn::First),
            Ending::Second => Self::Winner(boyi_game::Turn::Second),
        }
    }
}

/// A statement and its line.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Stmt {
    pub line: u32,
    pub kind: StmtKind,
}

/// The kinds of statement. `pass` and `nonlocal` are left out of the tree, and an inner `def`
/// becomes an assignment.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub enum StmtKind {
    Expr(Expr),
    /// `a = b = value`.
    Assign(Vec<Target>, Expr),
    /// `target += value`.
    Update(Target, BinaryOp, Expr),
    /// `del object[index]`.
    Delete(Expr, Expr),
    /// The condition, the body and the `else`.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// The condition, the body and the `else`.
    While(Expr, Vec<Stmt>, Vec<Stmt>),
    /// The target, the iterable, the body and the `else`.
    For(Target, Expr, Vec<Stmt>, Vec<Stmt>),
    Break,
    Continue,
    /// A bare `return` returns `None`.
    Return(Expr),
    Yield(Expr),
    YieldFrom(Expr),
    /// The condition. The message is left out, since a failing `assert` is run again by CPython.
    Assert(Expr),
    /// Any `raise`.
    Raise,
    /// A statement that the tree cannot express, described in words: "a `try` statement".
    Unsupported(String),
}

/// What an assignment or a `for` binds.
#[derive(Clone, Debug, Deserialize)]
pub enum Target {
    /// A variable of this function.
    Local(Slot),
    /// A `nonlocal` variable, as in [`ExprKind::Outer`].
    Outer(usize, Slot),
    /// `a, b = ...`.
    Unpack(Vec<Target>),
    /// `*rest`, which stands only in an `Unpack`.
    Starred(Box<Target>),
    /// `object[index]`; the index may be a slice.
    Index(Box<Expr>, Box<Expr>),
}

/// An expression and its line.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Expr {
    pub line: u32,
    pub kind: ExprKind,
}

impl Expr {
    /// If this expression calls a builtin with only plain positional arguments, returns the builtin
    /// and those arguments.
    pub fn builtin_call(&self) -> Option<(Builtin, &[Self])> {
        if let ExprKind::Call(function, arguments, named) = &self.kind
            && let ExprKind::Builtin(builtin) = function.kind
            && named.is_empty()
            && !arguments.iter().any(|argument| matches!(argument.kind, ExprKind::Starred(_)))
        {
            return Some((builtin, arguments));
        }
        None
    }
}

/// The kinds of expression.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub enum ExprKind {
    /// A literal, or a global that holds a number, a boolean, `None` or an ending.
    Constant(Constant),
    Global(GlobalId),
    /// A variable of this function, which may not be bound yet.
    Local(Slot),
    /// A variable of an enclosing function: how many levels out that function is (1 for the
    /// nearest), and the variable's index in its `locals`.
    Outer(usize, Slot),
    /// A function of the module.
    Function(FunctionId),
    /// A `lambda` or an inner `def`, which can use the variables of the enclosing function.
    Closure(FunctionId),
    Builtin(Builtin),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a < b <= c`.
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The condition, then the values if true and if false.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    /// `*items`, which stands only in a tuple, a list, a set or the arguments of a call.
    Starred(Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `start:stop:step`, which stands only as an index.
    Slice(Option<Box<Expr>>, Option<Box<Expr>>, Option<Box<Expr>>),
    /// The element and the clauses. The element of a dict is the tuple of its key and its value.
    Comprehension(Collection, Box<Expr>, Vec<Clause>),
    /// The function, its arguments by position, and those by name.
    Call(Box<Expr>, Vec<Expr>, Vec<(String, Expr)>),
    /// `object.name`. A method call is a `Call` whose function is an `Attribute`.
    Attribute(Box<Expr>, String),
    /// `(name := value)`.
    Named(Slot, Box<Expr>),
    /// An f-string with no format specification: the `str` of each piece, joined.
    Format(Vec<Expr>),
    /// An expression that the tree cannot express, described in words for the user.
    Unsupported(String),
}

/// What a comprehension makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub enum Collection {
    List,
    Set,
    Dict,
    Generator,
}

/// `for target in iterable if condition if ...`.
#[derive(Clone, Debug, Deserialize)]
#[allow(missing_docs)]
pub struct Clause {
    pub target: Target,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

/// Named as in Python's `ast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub enum UnaryOp {
    Not,
    USub,
    UAdd,
    Invert,
}

/// Named as in Python's `ast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mult,
    Div,
    FloorDiv,
    Mod,
    Pow,
    LShift,
    RShift,
    BitAnd,
    BitOr,
    BitXor,
}

/// Named as in Python's `ast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs)]
pub enum CompareOp {
    Eq,
    NotEq,
    Lt,
    LtE,
    Gt,
    GtE,
    Is,
    IsNot,
    In,
    NotIn,
}
