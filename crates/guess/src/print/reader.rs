//! Prints the C++ statements that read one case. Each field gets the type that formulas expect,
//! such as adjacency lists for a graph.

use boyi_cases::{Expr, Field, Kind, Value};
use boyi_term::{Extent, Interval, Printer, Sort, Written};

use crate::formula::substituted;
use crate::inputs::{FormulaInput, Shape};

/// The assumed bounds of a number inside a row. The reader uses such numbers only as lengths, so
/// the printer sees them all as one extra input, after the real ones.
pub(super) const ROW_NUMBERS: Extent =
    Extent { values: Interval { lo: -(1 << 24), hi: 1 << 24 }, peak: 1 << 24, ..Extent::TRUTH };

pub(super) struct CaseReader<'a> {
    printer: &'a mut Printer,
    inputs: &'a [FormulaInput],
    /// The numbers that a length may mention, each with its variable.
    scope: Vec<(String, Written)>,
    counter: String,
    letter: String,
    ends: [String; 2],
}

/// `lines` in braces after `head`.
pub(super) fn block(head: &str, lines: Vec<String>) -> Vec<String> {
    let inner = lines.into_iter().map(|line| format!("    {line}"));
    [format!("{head} {{")].into_iter().chain(inner).chain(["}".to_owned()]).collect()
}

fn repeat(counter: &str, count: &str) -> String {
    format!("for (Int {counter} = 1; {counter} <= {count}; {counter}++)")
}

impl<'a> CaseReader<'a> {
    pub(super) fn new(printer: &'a mut Printer, inputs: &'a [FormulaInput]) -> Self {
        let [counter, letter, u, v] = ["j", "c", "u", "v"].map(|wish| printer.fresh(wish));
        Self { printer, inputs, scope: Vec::new(), counter, letter, ends: [u, v] }
    }

    /// Reads each field into its variable. `None` if the input cannot be read token by token.
    pub(super) fn statements(
        &mut self,
        fields: &[Field],
        is_read: impl Fn(Written) -> bool,
    ) -> Option<Vec<String>> {
        let mut lines = Vec::new();
        for (field, input) in fields.iter().zip(self.inputs) {
            if input.is_number() && !field.is_length() && !is_read(input.term) {
                lines.push("read_int();".to_owned());
            } else {
                let sort = (input.shape != Shape::Opaque).then(|| input.term.sort());
                lines.extend(self.field(field, input.term, sort)?);
            }
        }
        Some(lines)
    }

    /// The C++ for `limit` plus `shift`.
    fn limit(&mut self, limit: &Expr, shift: i128) -> Option<String> {
        let term = Written(limit.term());
        let own = |symbol: boyi_term::Term| {
            let name = &symbol.as_variable()?.name;
            Some((Written(symbol), self.scope.iter().rfind(|known| known.0 == *name)?.1))
        };
        let term =
            substituted(term, &term.symbols().into_iter().map(own).collect::<Option<Vec<_>>>()?);
        Some(self.printer.expression(match shift {
            0 => term,
            1.. => term + shift,
            _ => term - -shift,
        }))
    }

    fn row_variable(&self, name: &str) -> Written {
        Written::input(self.inputs.len(), name, Sort::INTEGER)
    }

    /// Declares `variable` and reads `field` into it. Rows with no type given in `sort` are read
    /// and dropped.
    fn field(
        &mut self,
        field: &Field,
        variable: Written,
        sort: Option<Sort>,
    ) -> Option<Vec<String>> {
        let (name, counter) = (self.printer.name(variable), self.counter.clone());
        let table = self.printer.type_of(Sort::TABLE);
        let [u, v] = self.ends.clone();
        let edge = format!("Int {u} = read_int(), {v} = read_int();");
        let [forth, back] =
            [(&u, &v), (&v, &u)].map(|(from, to)| format!("{name}[{from}].push_back({to});"));
        Some(match field.kind() {
            Kind::Int { .. } => {
                self.scope.push((field.name().to_owned(), variable));
                vec![format!("Int {name} = read_int();")]
            }
            Kind::Ints { len, .. } => {
                let each = repeat(&counter, &self.limit(len, 0)?);
                vec![format!("List {name};"), format!("{each} {name}.push_back(read_int());")]
            }
            Kind::Str { shortest, longest, .. } => {
                let read =
                    format!("for (char {0} : read_word()) {name}.push_back({0});", self.letter);
                if shortest.constant() >= Some(1) {
                    vec![format!("List {name};"), read]
                } else if shortest.term() == longest.term() {
                    vec![
                        format!("List {name};"),
                        format!("if ({} > 0)", self.limit(longest, 0)?),
                        format!("    {read}"),
                    ]
                } else {
                    // An empty word has no token, and nothing else tells that it is there.
                    return None;
                }
            }
            Kind::Graph { vertices, edges, weight, properties, .. } => {
                let mut lines = vec![edge, forth];
                lines.extend((!properties.directed).then_some(back));
                match weight.as_deref().map(Field::kind) {
                    Some(Kind::Str { shortest, .. }) if shortest.constant() < Some(1) => {
                        return None;
                    }
                    Some(_) => lines.push("read_word();".to_owned()),
                    None => {}
                }
                let edges = block(&repeat(&counter, &self.limit(edges, 0)?), lines);
                [vec![format!("{table} {name}({});", self.limit(vertices, 1)?)], edges].concat()
            }
            Kind::Parents { vertices, .. } => {
                let each = repeat(&counter, &self.limit(vertices, -1)?);
                let declaration = format!("{table} {name}({});", self.limit(vertices, 1)?);
                vec![declaration, format!("{each} {name}[read_int()].push_back({counter} + 1);")]
            }
            Kind::Rows { count, .. }
            | Kind::Grid { height: count, .. }
            | Kind::TaggedRows { count, .. } => {
                let (count, outer) = (self.limit(count, 0)?, self.scope.len());
                let row = self.row_variable("r");
                self.scope.insert(0, ("i".to_owned(), row));
                let lines = match field.kind() {
                    Kind::TaggedRows { variants, .. } => self.tagged_row(variants)?,
                    _ => self.row(field.groups()[0], sort.map(|_| &name[..]))?,
                };
                self.scope.remove(0);
                self.scope.truncate(outer);
                let declaration =
                    sort.map(|sort| format!("{} {name};", self.printer.type_of(sort)));
                declaration
                    .into_iter()
                    .chain(block(&repeat(&self.printer.name(row), &count), lines))
                    .collect()
            }
        })
    }

    fn tagged_row(&mut self, variants: &[(Value, Vec<Field>)]) -> Option<Vec<String>> {
        let (tag, outer) = (self.printer.fresh("tag"), self.scope.len());
        let mut lines = vec![format!("const std::string {tag} = read_word();")];
        for (own, fields) in variants {
            let head = format!("if ({tag} == {})", Printer::quoted(&own.to_string()));
            lines.extend(block(&head, self.row(fields, None)?));
            self.scope.truncate(outer);
        }
        Some(lines)
    }

    /// Reads one row, and appends it to `target` if there is one.
    fn row(&mut self, fields: &[Field], target: Option<&str>) -> Option<Vec<String>> {
        let (mut lines, mut columns) = (Vec::new(), Vec::new());
        for field in fields {
            let variable = self.row_variable(field.name());
            lines.extend(self.field(field, variable, None)?);
            columns.push(self.printer.name(variable));
        }
        lines.extend(target.map(|target| match &columns[..] {
            [only] => format!("{target}.push_back({only});"),
            _ => format!("{target}.push_back({{{}}});", columns.join(", ")),
        }));
        Some(lines)
    }
}
