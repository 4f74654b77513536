//! The true values of many small positions, by a search of the translated rules.

use boyi_cases::{Dice, Scale};
use boyi_term::Model;
use hashbrown::HashMap;

use crate::game::{Move, View};
use crate::samples::{listed_moves, start_of, successors};
use crate::setting::Setting;

/// How many inputs are drawn. Their lists have up to `LONGEST_LIST` elements, and their numbers go
/// up to each of `SCALES` in turn.
const DRAWS: u64 = 600;
const LONGEST_LIST: u64 = 12;
const SCALES: [u128; 5] = [2, 4, 7, 13, 30];
/// The most moves that search may make for one input, and for all inputs together. A move takes
/// some 20 microseconds.
const MOVES_EACH: usize = 600;
const MOVES_IN_ALL: usize = 40_000;

/// For each kind of position, the solved positions at which the game is not over, each with its
/// value or its Grundy value.
pub(super) type SolvedPositions = Vec<Vec<(Model, i128)>>;

/// Identifies a position: the serial number of its input (0 if `moves` reads no field), its kind,
/// its numbers and its lists.
type Key = (u64, usize, Vec<i128>, Vec<Vec<i128>>);

struct Search<'a> {
    setting: &'a Setting<'a>,
    /// The input that play began from, and its serial number for [`Key`].
    input: (Model, u64),
    /// The value of each position solved so far. It is `None` for a part of a sum in which the
    /// mover wins the whole game at once, since that part has no Grundy value.
    known: HashMap<Key, Option<i128>>,
    solved: SolvedPositions,
    moves_left: usize,
}

/// Solves the positions that play reaches from many small random inputs. The caller must have
/// proved that play ends, since the search does not detect cycles.
pub(super) fn small_positions(setting: &Setting) -> SolvedPositions {
    let Setting { task, input, ref game, .. } = *setting;
    let reads_input = input.fields.iter().any(|field| task.moves_ask_for(&field.0));
    let mut search = Search {
        setting,
        input: Default::default(),
        known: HashMap::new(),
        solved: vec![Vec::new(); game.kinds.len()],
        moves_left: 0,
    };
    let mut spent = 0;
    for nth in 0..DRAWS {
        let scale =
            Scale::lengths((nth % LONGEST_LIST).into()).values(SCALES[nth as usize % SCALES.len()]);
        let scale = if nth < DRAWS / 2 { scale } else { scale.longest() };
        let Ok(case) = input.format.generate(&mut Dice::seeded(5, nth), scale) else { continue };
        let model = input.model(&case);
        if spent < MOVES_IN_ALL && model.holds(input.legal) {
            search.input = (model.clone(), if reads_input { nth } else { 0 });
            search.moves_left = MOVES_EACH;
            search.solve_start();
            spent += MOVES_EACH - search.moves_left;
        }
    }
    search.solved
}

impl Search<'_> {
    /// Solves the start, and also the same position with the other player to move.
    fn solve_start(&mut self) -> Option<()> {
        let game = &self.setting.game;
        for (first, position) in start_of(game, &self.input.0)? {
            for (kind, own) in game.kinds.iter().enumerate() {
                if own.shape == game.kinds[first].shape && position.holds(self.setting.domain[kind])
                {
                    self.value(kind, position.clone())?;
                }
            }
        }
        Some(())
    }

    /// What each of `moves` is worth to the mover, or its Grundy value. `None` if the search gave
    /// up.
    fn worths(&mut self, moves: &[Move], position: &Model) -> Option<Vec<i128>> {
        let (game, mut worths) = (&self.setting.game, Vec::new());
        for (nth, made) in listed_moves(moves, position)? {
            self.moves_left = self.moves_left.checked_sub(1)?;
            let step = &moves[nth];
            let mut total = Some(0);
            for (kind, next) in successors(game, step, &made, &self.input.0)? {
                total = total.zip(self.value(kind, next)?).map(|(total, value)| total ^ value);
            }
            worths.extend(match (game.view, step.end) {
                (View::Parts, end) => total.filter(|_| end.is_none()),
                (View::Whole, Some(end)) => Some(made.value(step.gain + end)?),
                (View::Whole, None) => Some(made.value(step.gain)?.checked_sub(total?)?),
            });
        }
        Some(worths)
    }

    fn value(&mut self, kind: usize, position: Model) -> Option<Option<i128>> {
        let (game, own) = (&self.setting.game, &self.setting.game.kinds[kind]);
        let numbers = own.variables.numbers.iter().map(|&x| position.value(x));
        let lists = own.variables.lists.iter().map(|list| position.lists[&list.0].clone());
        let key = (self.input.1, kind, numbers.collect::<Option<_>>()?, lists.collect());
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        let value = match game.view {
            View::Parts if position.holds(own.is_won_at_once()) => None,
            View::Whole if position.holds(own.is_over) => Some(position.value(own.final_worth)?),
            view => {
                let worths = self.worths(&own.moves, &position)?;
                let value = match view {
                    View::Parts => (0..).find(|value| !worths.contains(value))?,
                    View::Whole => worths.into_iter().max().unwrap_or(game.play.without_moves()),
                };
                self.solved[kind].push((position, value));
                Some(value)
            }
        };
        self.known.insert(key, value);
        Some(value)
    }
}
