//! A format as a strict validator in Python, which needs nothing of boyi.
//!
//! `validator/strict.py` has a reader for each kind of field. This module writes the code that
//! calls those readers in the order of the declaration, so that a problem setter can read and edit
//! it.

use boyi_term::{
    Extent, Interval, Node, Notation, Origin, Printer, Sort, Subroutine, Term, Variable, Written,
};

use crate::caps::CapMeasure;
use crate::expr::{ANY_BOUND, within_limits};

use crate::{Expr, Field, Format, FormatError, GraphProperties, Int, Kind, Tests, Value};

const READERS: &str = include_str!("../validator/strict.py");
/// A bound that calls a Rust function becomes a table of at most this many values.
const LARGEST_TABLE: Int = 100_000;
const TABLE_VALUES_PER_LINE: usize = 24;

/// `text` as a Python literal.
pub fn python_string(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\n' => "\\n".to_owned(),
        ' '..='~' => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

impl Format {
    /// Python text that defines `Text`, `Illegal`, `cases`, `read_case` and `main`. With the line
    /// `sys.exit(main(cases, read_case))` after it, it exits 42 on a legal input that is printed
    /// exactly as [`print`](Self::print) would, and 43 on any other.
    pub fn python_reader(&self) -> Result<String, FormatError> {
        let all = self.all_fields();
        let mut writer = Writer {
            variables: all.iter().map(|field| variable(field, &all)).collect(),
            spans: self.spans.clone(),
            code: String::new(),
            tables: Vec::new(),
            depth: 1,
            is_line_begun: false,
        };
        for (index, field) in self.fields.iter().enumerate() {
            writer.capped_field(self, index).map_err(|why| FormatError::new(&field.name, why))?;
        }
        let entry = |f: &Field| format!("{}: {}", python_string(&f.name), writer.variables[f.slot]);
        let entries: Vec<String> = self.fields.iter().map(entry).collect();
        writer.line(format!("return {{{}}}", entries.join(", ")));
        let cases = match &self.tests {
            Tests::Single => "[1]".to_owned(),
            Tests::Count { max } => format!("text.counted_cases({max})"),
            Tests::Eof { max } => format!("text.cases_until(None, {max})"),
            Tests::Until { line, max } => {
                format!("text.cases_until({}, {max})", python_string(line.trim()))
            }
        };
        let parts = [
            format!("def cases(text):\n    return {cases}"),
            format!("def read_case(text):\n{}", writer.code),
        ];
        let parts = writer.tables.iter().chain(&parts).map(String::as_str);
        let parts: Vec<&str> = [READERS].into_iter().chain(parts).map(str::trim_end).collect();
        Ok(parts.join("\n\n\n") + "\n")
    }
}

/// A Python variable for `field` that clashes with no keyword, builtin or other field.
fn variable(field: &Field, all: &[&Field]) -> String {
    let name = &field.name;
    let is_plain = name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_plain {
        format!("_{}", field.slot)
    } else if all.iter().any(|other| other.name == *name && other.slot < field.slot) {
        format!("_{name}_{}", field.slot)
    } else {
        format!("{name}_")
    }
}

/// The keyword arguments that switch on some options.
fn options<const N: usize>(options: [(&str, bool); N]) -> String {
    options.iter().filter(|option| option.1).map(|(name, _)| format!(", {name}=True")).collect()
}

fn graph_options(properties: GraphProperties) -> String {
    let GraphProperties { directed, acyclic, connected, simple, ordered } = properties;
    options([
        ("directed", directed),
        ("acyclic", acyclic),
        ("connected", connected),
        ("simple", simple),
        ("ordered", ordered),
    ])
}

/// Python text, or why there is none.
type Translation = Result<String, String>;

struct Writer {
    /// The name of each field's Python variable, indexed by [`Field::slot`].
    variables: Vec<String>,
    /// The range of each field. A bound that calls a Rust function has no known range until the
    /// function's values are listed in a table, so the ranges are narrowed as fields are written.
    spans: Vec<Interval>,
    code: String,
    tables: Vec<String>,
    depth: usize,
    is_line_begun: bool,
}

impl Writer {
    fn line(&mut self, code: impl AsRef<str>) {
        self.code.extend([&"    ".repeat(self.depth), code.as_ref(), "\n"]);
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.is_line_begun) {
            self.line("text.end_line()");
        }
    }

    fn capped_field(&mut self, format: &Format, index: usize) -> Result<(), String> {
        let field = &format.fields[index];
        let caps = || format.sum_caps.iter().enumerate().filter(|(_, cap)| cap.field == index);
        if caps().any(|(_, cap)| cap.measure == CapMeasure::Values) {
            self.line("before = text.values");
        }
        self.field(field)?;
        for (nth, cap) in caps() {
            let own = &self.variables[field.slot];
            let amount = match &field.kind {
                _ if cap.measure == CapMeasure::Values => "text.values - before".to_owned(),
                Kind::Int { .. } => own.clone(),
                Kind::Ints { .. } => format!("sum({own})"),
                Kind::Str { .. }
                | Kind::Rows { .. }
                | Kind::Grid { .. }
                | Kind::TaggedRows { .. } => format!("len({own})"),
                Kind::Graph { .. } | Kind::Parents { .. } => {
                    format!("len({own}) - 1")
                }
            };
            let name = python_string(&format!("the sum of {}", field.name));
            self.line(format!("text.add_to_sum({nth}, {name}, {amount}, {})", cap.limit));
        }
        Ok(())
    }

    /// Writes the statements that read `field` into its variable.
    fn field(&mut self, field: &Field) -> Result<(), String> {
        if field.has_own_lines() {
            self.end_line();
        }
        let reading = self.reading(field)?;
        self.line(format!("{} = {reading}", self.variables[field.slot]));
        self.is_line_begun = !field.has_own_lines();
        if field.ends_line {
            self.end_line();
        }
        Ok(())
    }

    /// The expression that reads `field`. The functions that it needs are written first.
    fn reading(&mut self, field: &Field) -> Translation {
        let name = python_string(&field.name);
        Ok(match &field.kind {
            Kind::Int { lo, hi, step } => {
                let reading = self.integer(&name, [lo, hi, step])?;
                let (lo, hi) = (self.expr(lo)?.1.lo, self.expr(hi)?.1.hi);
                self.spans[field.slot] = Interval { lo, hi };
                reading
            }
            Kind::Ints { len, lo, hi, step, distinct, sorted, has } => {
                let (len, item) = (self.bound(len)?, self.integer(&name, [lo, hi, step])?);
                let mut options = options([("distinct", *distinct), ("is_sorted", *sorted)]);
                if let Some(has) = has {
                    options += &format!(", has={}", self.bound(has)?);
                }
                format!("text.integers({name}, {len}, lambda i: {item}{options})")
            }
            Kind::Str { shortest, longest, alphabet, has } => {
                let (shortest, longest) = (self.bound(shortest)?, self.bound(longest)?);
                let alphabet = python_string(&String::from_iter(alphabet));
                let has = if has.is_empty() {
                    String::new()
                } else {
                    format!(", {}", python_string(has))
                };
                format!("text.word({name}, {shortest}, {longest}, {alphabet}{has})")
            }
            Kind::Rows { count, fields } => {
                let row = self.row(format!("row{}", field.slot), fields, false)?;
                format!("text.rows({}, {row})", self.bound(count)?)
            }
            Kind::TaggedRows { count, variants } => {
                let mut entries = Vec::new();
                for (nth, (tag, fields)) in (1..).zip(variants) {
                    let row = self.row(format!("row{}tag{nth}", field.slot), fields, true)?;
                    let tag = if let Value::Str(tag) = tag {
                        python_string(tag)
                    } else {
                        tag.to_string()
                    };
                    entries.push(format!("{tag}: {row}"));
                }
                let (count, entries) = (self.bound(count)?, entries.join(", "));
                format!("text.tagged_rows({name}, {count}, {{{entries}}})")
            }
            Kind::Graph { vertices, edges, properties, weight } => {
                let (vertices, edges) = (self.bound(vertices)?, self.bound(edges)?);
                let mut options = graph_options(*properties);
                if let Some(weight) = weight {
                    options += &format!(", weight=lambda i: {}", self.reading(weight)?);
                }
                format!("text.graph({name}, {vertices}, {edges}{options})")
            }
            Kind::Parents { vertices, ordered } => {
                let options = options([("ordered", *ordered)]);
                format!("text.parents({name}, {}{options})", self.bound(vertices)?)
            }
            Kind::Grid { height, row, distinct, .. } => {
                let (height, row) = (self.bound(height)?, self.reading(row)?);
                let options = options([("distinct", *distinct)]);
                format!("text.grid({name}, {height}, lambda _: {row}{options})")
            }
        })
    }

    fn integer(&mut self, name: &str, [lo, hi, step]: [&Expr; 3]) -> Translation {
        let step = if step.constant() == Some(1) {
            String::new()
        } else {
            format!(", {}", self.bound(step)?)
        };
        Ok(format!("text.integer({name}, {}, {}{step})", self.bound(lo)?, self.bound(hi)?))
    }

    /// Writes a function that reads one row, and returns its name.
    fn row(&mut self, function: String, fields: &[Field], is_tagged: bool) -> Translation {
        self.line(format!("def {function}(i):"));
        (self.depth, self.is_line_begun) = (self.depth + 1, is_tagged);
        fields.iter().try_for_each(|field| self.field(field))?;
        self.end_line();
        let values: Vec<&str> = fields.iter().map(|f| self.variables[f.slot].as_str()).collect();
        self.line(match &values[..] {
            [only] if is_tagged => format!("return ({only},)"),
            [only] => format!("return {only}"),
            values => format!("return ({})", values.join(", ")),
        });
        self.depth -= 1;
        Ok(function)
    }

    fn bound(&mut self, expr: &Expr) -> Translation {
        Ok(self.expr(expr)?.0)
    }

    /// `expr` in Python, with an interval that holds all its values.
    fn expr(&mut self, expr: &Expr) -> Result<(String, Interval), String> {
        let mut extents = Vec::from_iter(self.spans.iter().map(|&span| Extent::from(span)));
        extents.push(ANY_BOUND.into());
        let term = self.renamed(expr.term(), &mut extents)?;
        let mut printer = Printer::new(Notation::Python, &extents);
        let text = printer.expression(term);
        if !printer.definitions().is_empty() {
            return Err(format!("the bound `{text}` needs a function that a validator lacks"));
        }
        Ok((text, term.extent(&extents).values))
    }

    /// `term` with each field renamed to its Python variable. A call of a Rust function is replaced
    /// by a new variable whose name is the look-up itself, such as `table0(year_)`, so that it
    /// prints as that. The range of the new variable is added to `extents`.
    fn renamed(&mut self, term: Term, extents: &mut Vec<Extent>) -> Result<Term, String> {
        if let Some(Variable { origin: Origin::Input(slot), name, sort }) = term.as_variable() {
            return Ok(Written::input(*slot, self.variables.get(*slot).unwrap_or(name), *sort).0);
        }
        let children = term.node().children().into_iter().map(|child| self.renamed(child, extents));
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let Node::Call(function, _) = *term.node() else {
            let mut renamed = children.into_iter();
            return Ok(term.map_children(&mut |child| renamed.next().unwrap_or(child)));
        };
        let spanned = |x: &Term| (x.to_string(), within_limits(x.extent(extents).values));
        let (look_up, span) = self.tabulate(function, children.iter().map(spanned).collect())?;
        extents.push(span.into());
        Ok(Written::input(extents.len() - 1, &look_up, Sort::INTEGER).0)
    }

    /// A call of a Rust function, as a look-up in a table of its values.
    fn tabulate(
        &mut self,
        function: Subroutine,
        arguments: Vec<(String, Interval)>,
    ) -> Result<(String, Interval), String> {
        let name = function.name();
        let mut points = vec![Vec::new()];
        for (_, span) in &arguments {
            if span.hi - span.lo >= LARGEST_TABLE / points.len().max(1) as Int {
                return Err(format!("`{name}` has too many values to be written as a table"));
            }
            let extend =
                |point: Vec<Int>| (span.lo..=span.hi).map(move |x| [&point[..], &[x]].concat());
            points = points.into_iter().flat_map(extend).collect();
        }
        let value = |point: &Vec<Int>| {
            function.compute(&Vec::from_iter(point.iter().map(|&x| x.into())))?.int()
        };
        let values: Vec<Int> = points.iter().filter_map(value).collect();
        let range = |(_, span): &(_, Interval)| format!("range({}, {})", span.lo, span.hi + 1);
        let ranges: Vec<String> = arguments.iter().map(range).collect();
        let line = |values: &[Int]| values.iter().map(|x| format!(" {x},")).collect::<String>();
        let lines: Vec<String> = values.chunks(TABLE_VALUES_PER_LINE).map(line).collect();
        let definition =
            format!("table([{}], [\n   {}\n])", ranges.join(", "), lines.join("\n   "));
        let known = self.tables.iter().position(|table| table.ends_with(&definition));
        let variable = format!("table{}", known.unwrap_or(self.tables.len()));
        self.tables.extend(known.is_none().then(|| {
            format!("# The values of {}.\n{variable} = {definition}", python_string(name))
        }));
        let (lo, hi) = (values.iter().min(), values.iter().max());
        let arguments: Vec<_> = arguments.into_iter().map(|(code, _)| code).collect();
        let span = lo.zip(hi).map_or(ANY_BOUND, |(&lo, &hi)| Interval { lo, hi });
        Ok((format!("{variable}({})", arguments.join(", ")), span))
    }
}
