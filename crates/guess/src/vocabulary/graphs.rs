//! Functions of graphs and grids.
//!
//! A graph is given as rules files see it: a list of neighbours for each vertex, after an empty one
//! for the vertex 0 that does not exist. A list of one value for each vertex starts with vertex 1.

use std::sync::{LazyLock, OnceLock};

use boyi_cases::Int;
use boyi_term::{Body, Extent, Sort, Subroutine, Written};

use super::{integer, longest, shortest};

fn graph() -> Written {
    Written::local("graph", Sort::TABLE)
}

/// The bounds of a list with one number for each vertex. Each lies from `least` to `times` times
/// the length of the graph.
fn per_vertex(graph: Extent, least: Int, times: Int) -> Extent {
    Extent::number(least, longest(graph).saturating_mul(times))
        .sequence(shortest(graph) - 1, longest(graph) - 1)
}

fn filled(body: &mut Body, name: &str, value: Int) -> Written {
    body.local(name, Written::list([value]).repeat(graph().length()))
}

/// Searches breadth first from `root`, among the vertices whose `depth` is still -1, and sets their
/// depths. Returns the list of them, in the order of the search.
fn search_from(body: &mut Body, root: Written, depth: Written) -> Written {
    let (order, done) = (body.local("order", Written::list([root])), body.local("done", 0));
    body.assign(depth.at(root), 0);
    body.repeat_while(done.below(order.length()), |body| {
        let (u, v) = (body.local("u", order.at(done)), integer("v"));
        body.assign(done, done + 1);
        body.for_each(&[v], graph().at(u), |body| {
            body.when(depth.at(v).below(0), |body| {
                body.assign(depth.at(v), depth.at(u) + 1);
                body.push(order, v);
            });
        });
    });
    order
}

/// The distance of each vertex from a root, or -1 where there is no path.
pub(crate) static DISTANCES: LazyLock<Subroutine> = LazyLock::new(|| {
    let root = integer("root");
    Subroutine::new("distances", &[graph(), root], Sort::LIST, |body, _| {
        let depth = filled(body, "depth", -1);
        search_from(body, root, depth);
        body.give(depth.skip(1));
    })
    .bounded_by(|of| per_vertex(of[0], -1, 1))
});

/// The degree of each neighbour of a vertex.
pub(crate) static NEIGHBOURS_DEGREES: LazyLock<Subroutine> = LazyLock::new(|| {
    let (root, v) = (integer("root"), integer("v"));
    let degrees = graph().at(root).each(&[v], graph().at(v).length());
    Subroutine::formula("neighbours_degrees", &[graph(), root], degrees).bounded_by(|of| {
        let most = longest(of[0].item());
        Extent::number(0, most).sequence(0, most)
    })
});

/// The number of edges on the longest path of a tree.
pub(crate) static DIAMETER: LazyLock<Subroutine> = LazyLock::new(|| {
    Subroutine::new("diameter", &[graph()], Sort::INTEGER, |body, _| {
        let depths = body.local("depths", DISTANCES.call(&[graph(), 1.into()]));
        let farthest = body.local("farthest", depths.place_of(depths.maximum()) + 1);
        body.give(DISTANCES.call(&[graph(), farthest]).maximum());
    })
    .bounded_by(|of| Extent::number(0, longest(of[0])))
});

/// A vertex in the middle of a longest path of a tree.
pub(crate) static CENTRE: LazyLock<Subroutine> = LazyLock::new(|| {
    Subroutine::new("centre", &[graph()], Sort::INTEGER, |body, _| {
        let from_farthest =
            |depths: Written| DISTANCES.call(&[graph(), depths.place_of(depths.maximum()) + 1]);
        let depths = body.local("depths", DISTANCES.call(&[graph(), 1.into()]));
        let from_one_end = body.local("from_one_end", from_farthest(depths));
        let from_other = body.local("from_other", from_farthest(from_one_end));
        let (x, y) = (integer("x"), integer("y"));
        let reach = body.local("reach", from_one_end.zip(from_other).each(&[x, y], x.greatest(y)));
        body.give(reach.place_of(reach.minimum()) + 1);
    })
    .bounded_by(|of| Extent::number(1, longest(of[0])))
});

/// The number of vertices in each connected component.
pub(crate) static COMPONENT_SIZES: LazyLock<Subroutine> = LazyLock::new(|| {
    Subroutine::new("component_sizes", &[graph()], Sort::LIST, |body, _| {
        let sizes = body.local("sizes", Written::empty(Sort::LIST));
        let (depth, root) = (filled(body, "depth", -1), integer("root"));
        body.for_each(&[root], Written::range(1, graph().length()), |body| {
            body.when(depth.at(root).below(0), |body| {
                let component = search_from(body, root, depth);
                body.push(sizes, component.length());
            });
        });
        body.give(sizes);
    })
    .bounded_by(|of| Extent::number(1, longest(of[0])).sequence(1, longest(of[0])))
});

/// A function that computes a value for each vertex of a rooted tree, from the leaves up. Each
/// value starts as `leaf`, and becomes `join(own, child)` for each child's value.
fn from_the_leaves(name: &str, leaf: Int, join: fn(Written, Written) -> Written) -> Subroutine {
    let root = integer("root");
    Subroutine::new(name, &[graph(), root], Sort::LIST, |body, _| {
        let (depth, value) = (filled(body, "depth", -1), filled(body, "value", leaf));
        let order = search_from(body, root, depth);
        let (parent, child) = (integer("parent"), integer("child"));
        body.for_each(&[parent], order.reversed(), |body| {
            body.for_each(&[child], graph().at(parent), |body| {
                body.when(depth.at(child).above(depth.at(parent)), |body| {
                    body.assign(value.at(parent), join(value.at(parent), value.at(child)));
                });
            });
        });
        body.give(value.skip(1));
    })
    .bounded_by(|of| per_vertex(of[0], 0, 2))
}

/// Functions that give a value for each vertex of a rooted tree, computed from its children's.
pub(crate) static SUBTREE_VALUES: LazyLock<[Subroutine; 4]> = LazyLock::new(|| {
    [
        from_the_leaves("subtree_sizes", 1, |own, child| own + child),
        from_the_leaves("heights", 0, |own, child| own.greatest(child + 1)),
        // 1 if the player to move wins when a token starts here and each move takes it to a child.
        // The number of 1s is also the size of a maximum matching.
        from_the_leaves("wins_downwards", 0, |own, child| child.equals(0).if_else(1, own)),
        // The Grundy value of the subtree when a move cuts an edge, as in Green Hackenbush.
        from_the_leaves("branch_nimbers", 0, |own, child| own ^ (child + 1)),
    ]
});

/// The columns of a grid of numbers or of letters, which has at least one row.
pub(crate) fn columns(grid: Written) -> Written {
    static VERSIONS: [OnceLock<Subroutine>; 2] = [const { OnceLock::new() }; 2];
    let sort = grid.sort();
    let define = || {
        let (grid, j) = (Written::local("grid", sort), integer("j"));
        let row = Written::local("row", sort.item().unwrap_or(Sort::LIST));
        let all = Written::range(0, grid.at(0).length()).each(&[j], grid.each(&[row], row.at(j)));
        Subroutine::formula("columns", &[grid], all).bounded_by(|of| {
            let [rows, width] = of[0].lengths;
            Extent { lengths: [width, rows], may_fail: rows.lo < 1, ..of[0] }
        })
    };
    VERSIONS[usize::from(sort == Sort::GRID)].get_or_init(define).call(&[grid])
}

/// The cells of a grid that have one colour of a chessboard, 0 being that of the first cell.
pub(crate) fn chess_squares(grid: Written, colour: Int) -> Written {
    static VERSIONS: [OnceLock<Subroutine>; 2] = [const { OnceLock::new() }; 2];
    let sort = grid.sort();
    let define = || {
        let (grid, colour, i) = (Written::local("grid", sort), integer("colour"), integer("i"));
        let rows =
            Written::range(0, grid.length()).each(&[i], grid.at(i).skip((i + colour) % 2).every(2));
        Subroutine::formula("chess_squares", &[grid, colour], rows.flattened()).bounded_by(|of| {
            of[0].item().item().sequence(0, longest(of[0]).saturating_mul(longest(of[0].item())))
        })
    };
    VERSIONS[usize::from(sort == Sort::GRID)].get_or_init(define).call(&[grid, colour.into()])
}
