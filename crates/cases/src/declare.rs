//! How a field is declared: a constructor for each kind, and its options.

use crate::{Expr, Field, GraphProperties, Kind, Operator, Value};

impl Field {
    /// An integer from `lo` to `hi`.
    pub fn int(name: &str, lo: impl Into<Expr>, hi: impl Into<Expr>) -> Self {
        Self::new(name, Kind::Int { lo: lo.into(), hi: hi.into(), step: 1.into() })
    }

    /// `len` integers from `lo` to `hi`.
    pub fn ints(
        name: &str,
        len: impl Into<Expr>,
        lo: impl Into<Expr>,
        hi: impl Into<Expr>,
    ) -> Self {
        let (len, lo, hi, step) = (len.into(), lo.into(), hi.into(), 1.into());
        Self::new(name, Kind::Ints { len, lo, hi, step, distinct: false, sorted: false, has: None })
    }

    /// A word over `alphabet`, from `shortest` to `longest` letters long.
    pub fn word(
        name: &str,
        shortest: impl Into<Expr>,
        longest: impl Into<Expr>,
        alphabet: &str,
    ) -> Self {
        let mut alphabet: Vec<char> = alphabet.chars().collect();
        alphabet.sort_unstable();
        alphabet.dedup();
        let (shortest, longest) = (shortest.into(), longest.into());
        Self::new(name, Kind::Str { shortest, longest, alphabet, has: String::new() })
    }

    /// `count` lines of `fields`.
    pub fn rows(name: &str, count: impl Into<Expr>, fields: Vec<Self>) -> Self {
        Self::new(name, Kind::Rows { count: count.into(), fields })
    }

    /// The edges of a tree on `vertices` vertices, which is a connected graph with no cycle.
    pub fn tree(name: &str, vertices: impl Into<Expr>) -> Self {
        let vertices = vertices.into();
        let edges = Expr::binary(Operator::Subtract, vertices.clone(), 1);
        Self::graph(name, vertices, edges).connected().acyclic()
    }

    /// The edges of a simple undirected graph. Generated cases only use counts of edges that such a
    /// graph can have, whatever the declared range of `edges`.
    ///
    /// ```
    /// use boyi_cases::{Expr, Field, Format, Tests};
    ///
    /// let sizes = vec![Field::int("n", 1, 100), Field::int("m", 0, 1000)];
    /// let graph = Field::graph("g", Expr::field("n"), Expr::field("m")).directed().acyclic();
    /// let format = Format::new(Tests::Single, vec![sizes, vec![graph]])?;
    /// let error = format.parse("3 3\n1 2\n2 3\n3 1\n").unwrap_err();
    /// assert_eq!(error.to_string(), "line 4: g: the edge 3 1 closes a cycle in an acyclic graph");
    /// # Ok::<(), boyi_cases::FormatError>(())
    /// ```
    pub fn graph(name: &str, vertices: impl Into<Expr>, edges: impl Into<Expr>) -> Self {
        let (vertices, edges, properties) =
            (vertices.into(), edges.into(), GraphProperties::SIMPLE);
        Self::new(name, Kind::Graph { vertices, edges, properties, weight: None })
    }

    /// The parents of vertices 2 to `vertices` in a tree with root 1. The value is a list.
    pub fn parents(name: &str, vertices: impl Into<Expr>) -> Self {
        Self::new(name, Kind::Parents { vertices: vertices.into(), ordered: false })
    }

    /// `height` lines of `width` integers from `lo` to `hi`. In a bound, `i` is the column.
    pub fn grid(
        name: &str,
        height: impl Into<Expr>,
        width: impl Into<Expr>,
        lo: impl Into<Expr>,
        hi: impl Into<Expr>,
    ) -> Self {
        let (height, width) = (height.into(), width.into());
        let row = Box::new(Self::ints(name, width.clone(), lo, hi));
        Self::new(name, Kind::Grid { height, width, row, distinct: false })
    }

    /// `height` words of `width` letters of `alphabet`, a line each.
    pub fn letter_grid(
        name: &str,
        height: impl Into<Expr>,
        width: impl Into<Expr>,
        alphabet: &str,
    ) -> Self {
        let (height, width) = (height.into(), width.into());
        let row = Box::new(Self::word(name, width.clone(), width.clone(), alphabet));
        Self::new(name, Kind::Grid { height, width, row, distinct: false })
    }

    /// `count` lines, each a tag and then the fields that go with it. A tag is a [`Value::Int`] or
    /// a [`Value::Str`].
    pub fn tagged_rows(
        name: &str,
        count: impl Into<Expr>,
        variants: Vec<(Value, Vec<Self>)>,
    ) -> Self {
        Self::new(name, Kind::TaggedRows { count: count.into(), variants })
    }

    /// Allows only every `by`-th value. Panics unless this is an integer, or a list or grid of them.
    pub fn step(mut self, by: impl Into<Expr>) -> Self {
        let kind = if let Kind::Grid { row, .. } = &mut self.kind {
            &mut row.kind
        } else {
            &mut self.kind
        };
        let (Kind::Int { step, .. } | Kind::Ints { step, .. }) = kind else {
            panic!("only integers have a step")
        };
        *step = by.into();
        self
    }

    /// Forbids equal values. Panics unless this is a list or a grid.
    pub fn distinct(mut self) -> Self {
        let (Kind::Ints { distinct, .. } | Kind::Grid { distinct, .. }) = &mut self.kind else {
            panic!("not a list or a grid")
        };
        *distinct = true;
        self
    }

    /// Requires the values to be in non-decreasing order. Panics unless this is a list.
    pub fn sorted(mut self) -> Self {
        let Kind::Ints { sorted, .. } = &mut self.kind else { panic!("not a list") };
        *sorted = true;
        self
    }

    /// Requires `value` to occur. Panics unless this is a list.
    pub fn has_value(mut self, value: impl Into<Expr>) -> Self {
        let Kind::Ints { has, .. } = &mut self.kind else { panic!("not a list") };
        *has = Some(value.into());
        self
    }

    /// Requires `letters` to occur. Panics unless this is a word.
    pub fn has_letters(mut self, letters: &str) -> Self {
        let Kind::Str { has, .. } = &mut self.kind else { panic!("not a word") };
        letters.clone_into(has);
        self
    }

    /// Makes an edge `u v` lead from `u` to `v` only. Panics unless this is a graph.
    pub fn directed(mut self) -> Self {
        self.properties().directed = true;
        self
    }

    /// Forbids a cycle, or a directed one in a directed graph. Panics unless this is a graph.
    pub fn acyclic(mut self) -> Self {
        self.properties().acyclic = true;
        self
    }

    /// Requires one component, whatever the directions. Panics unless this is a graph.
    pub fn connected(mut self) -> Self {
        self.properties().connected = true;
        self
    }

    /// Allows loops and repeated edges. Panics unless this is a graph.
    pub fn multigraph(mut self) -> Self {
        self.properties().simple = false;
        self
    }

    /// Requires `u < v` on every line, or each parent to be less than its child. Panics unless this
    /// is a graph, a tree or a list of parents.
    pub fn ordered(mut self) -> Self {
        if let Kind::Parents { ordered, .. } = &mut self.kind {
            *ordered = true;
        } else {
            self.properties().ordered = true;
        }
        self
    }

    /// Ends each line with `weight`, an integer or a word, in whose bounds `i` counts the edges.
    /// Panics unless this is a graph or a tree.
    pub fn weighted(mut self, weight: Self) -> Self {
        let Kind::Graph { weight: own, .. } = &mut self.kind else { panic!("not a graph") };
        *own = Some(Box::new(weight));
        self
    }

    fn properties(&mut self) -> &mut GraphProperties {
        let Kind::Graph { properties, .. } = &mut self.kind else { panic!("not a graph") };
        properties
    }
}
