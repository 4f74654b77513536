//! Reading a batch of moves into a graph. `worker/boyi_worker/table.py` gives the layout.

use boyi_game::{Ending, Turn};
use boyi_search::graph::{Edge, Graph, Node};

const END: i64 = -1;
const OVER: i64 = -2;
const SUM: i64 = -3;
const GAIN: i64 = -4;
const AGAIN: i64 = -5;
const SCORE: i64 = -6;
/// The ways to end a game that a batch encodes as the tags -7, -8 and so on, in that order.
const ENDINGS: [Ending; 5] = [
    Ending::Win,
    Ending::Lose,
    Ending::Draw,
    Ending::Winner(Turn::First),
    Ending::Winner(Turn::Second),
];

struct BatchReader<'a>(std::slice::Iter<'a, i64>);

impl BatchReader<'_> {
    fn next(&mut self) -> Option<i64> {
        self.0.next().copied()
    }

    fn ending(&mut self, tag: i64) -> Option<Ending> {
        match tag {
            SCORE => self.next().map(Ending::Score),
            _ => ENDINGS.get(usize::try_from(SCORE - 1 - tag).ok()?).copied(),
        }
    }

    fn edge(&mut self, tag: i64) -> Option<Edge> {
        Some(match tag {
            0.. => Edge::to(&[Node::try_from(tag).ok()?]),
            SUM => {
                let parts = (0..self.next()?).map(|_| Node::try_from(self.next()?).ok());
                Edge::to(&parts.collect::<Option<Vec<_>>>()?)
            }
            GAIN => {
                let (points, tag) = (self.next()?, self.next()?);
                let edge = self.edge(tag)?;
                let gain = edge.gain.checked_add(points)?;
                Edge { gain, ..edge }
            }
            AGAIN => {
                let tag = self.next()?;
                Edge { again: true, ..self.edge(tag)? }
            }
            _ => Edge::end(self.ending(tag)?),
        })
    }
}

/// Adds every record of `batch` to `graph`; `None` if it is malformed.
pub(crate) fn absorb(graph: &mut Graph, batch: &[i64]) -> Option<()> {
    let mut reader = BatchReader(batch.iter());
    let mut edges = Vec::new();
    while let Some(state) = reader.next() {
        let (node, turn) = (
            Node::try_from(state / 2).ok()?,
            if state % 2 == 0 { Turn::First } else { Turn::Second },
        );
        let mut tag = reader.next()?;
        if tag == OVER {
            let tag = reader.next()?;
            graph.set_over(node, turn, reader.ending(tag)?);
            continue;
        }
        while tag != END {
            edges.push(reader.edge(tag)?);
            tag = reader.next()?;
        }
        graph.set_moves(node, turn, edges.drain(..)).ok()?;
    }
    Some(())
}
