//! Solved positions: by number where the game can number them, and else by value.

use boyi_game::Game;
use hashbrown::HashMap;

use crate::budget::table_bytes;

/// Values by number.
pub(crate) trait Numbered: Default {
    type Value: Copy;
    fn get(&self, number: u64) -> Option<Self::Value>;
    fn insert(&mut self, number: u64, value: Self::Value);
    fn allocation(&self) -> usize;
}

impl<V: Copy> Numbered for HashMap<u64, V> {
    type Value = V;

    #[inline]
    fn get(&self, number: u64) -> Option<V> {
        HashMap::get(self, &number).copied()
    }

    fn insert(&mut self, number: u64, value: V) {
        HashMap::insert(self, number, value);
    }

    fn allocation(&self) -> usize {
        self.allocation_size()
    }
}

/// The value of each solved position. Positions must be normalised.
pub(crate) struct Table<G: Game, N: Numbered> {
    numbered: N,
    others: HashMap<G::Position, N::Value>,
    heap_bytes: usize,
}

impl<G: Game, N: Numbered> Default for Table<G, N> {
    fn default() -> Self {
        Self { numbered: N::default(), others: HashMap::new(), heap_bytes: 0 }
    }
}

impl<G: Game, N: Numbered> Table<G, N> {
    #[inline]
    pub(crate) fn get(&self, game: &G, position: &G::Position) -> Option<N::Value> {
        match game.number(position) {
            Some(number) => self.numbered.get(number),
            None => self.others.get(position).copied(),
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, game: &G, position: G::Position, value: N::Value) {
        match game.number(&position) {
            Some(number) => self.numbered.insert(number, value),
            None => {
                self.heap_bytes += game.heap_bytes(&position);
                self.others.insert(position, value);
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        table_bytes(self.numbered.allocation() + self.others.allocation_size()) + self.heap_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Toy;

    #[test]
    fn holds_positions_with_and_without_numbers() {
        let numbered = Toy { heap_bytes: 1000, ..Toy::default() };
        let unnumbered = Toy { unnumbered: true, ..numbered.clone() };
        let mut table = Table::<Toy, HashMap<u64, i128>>::default();
        assert_eq!(table.bytes(), 0);
        table.insert(&numbered, 1, 10);
        table.insert(&unnumbered, 2, 20);
        table.insert(&unnumbered, 3, 30);
        assert_eq!([1, 2].map(|n| table.get(&numbered, &n)), [Some(10), None]);
        assert_eq!([1, 2].map(|n| table.get(&unnumbered, &n)), [None, Some(20)]);
        let allocation = table.numbered.allocation_size() + table.others.allocation_size();
        assert_eq!(table.bytes(), table_bytes(allocation) + 2 * 1000);
    }
}
