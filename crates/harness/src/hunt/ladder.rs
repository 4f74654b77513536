//! Growing random cases until search becomes too slow, with no tuning.
//!
//! What makes a search slow differs from game to game, so several ladders each grow one thing. Each
//! comes twice: once for many quick cases, and once for a few at the edge of the budget.

use boyi_cases::{Dice, Field, Format, Kind, Scale};

/// The steps of a case that is still quick.
const QUICK_STEPS: u64 = 150_000;
/// The cases in a row that must be comfortable before the size grows: at first, and once it has been too much.
const EAGER: u32 = 3;
const WARY: u32 = 12;
/// A ladder that overruns this often at its first rungs leads nowhere.
const HOPELESS: u32 = 2;
/// A field that has grown this far without slowing the search does not bear on its size.
const FREE_SIZE: u64 = 1 << 24;

#[derive(Clone, Copy)]
enum Growth<'a> {
    /// The numbers of one field, while all else stays small.
    Field(&'a Field),
    /// All numbers, in short sequences.
    Values,
    /// Long sequences of small numbers.
    Lengths,
    Both,
    /// All else, while the free fields take any value.
    AroundFree,
    /// The size given to the game's own generator.
    Generator,
}

/// How to make the next case.
pub(super) enum Rung {
    Random(Scale),
    Generated(u64),
}

struct Ladder<'a> {
    growth: Growth<'a>,
    size: u64,
    spent: u64,
    has_succeeded: bool,
    keeps_quick: bool,
    has_been_slow: bool,
    comfortable: u32,
    first_rung_overruns: u32,
}

impl Ladder<'_> {
    /// A search took `steps` of the `budget` allowed. Stepping back early spares most overruns.
    fn succeeded(&mut self, steps: u64, budget: u64) {
        self.has_succeeded = true;
        self.comfortable += 1;
        if steps > if self.keeps_quick { QUICK_STEPS } else { budget / 4 } {
            self.step_back(self.size.div_ceil(8));
        } else if self.comfortable >= if self.has_been_slow { WARY } else { EAGER } {
            let rise = match (self.has_been_slow, self.growth) {
                (true, _) => 1 + self.size / 8,
                (false, Growth::Field(_) | Growth::Values) if steps < QUICK_STEPS / 8 => self.size,
                (false, _) => 1 + self.size / 4,
            };
            (self.size, self.comfortable) = ((self.size + rise).min(1 << 62), 0);
        }
    }

    fn overran(&mut self) {
        self.first_rung_overruns += u32::from(self.size <= 2);
        self.step_back(self.size.div_ceil(3));
    }

    fn step_back(&mut self, by: u64) {
        (self.size, self.comfortable, self.has_been_slow) = ((self.size - by).max(1), 0, true);
    }

    /// No legal case came of this size. Until one has, the size may be too small; after, too large.
    fn missed(&mut self) {
        self.size =
            if self.has_succeeded { self.size - self.size / 8 } else { (self.size + 1).min(64) };
    }
}

/// The ladders of one game. The one that has spent least goes next.
pub(super) struct Ladders<'a> {
    all: Vec<Ladder<'a>>,
    current: usize,
    free: Vec<&'a Field>,
}

impl<'a> Ladders<'a> {
    pub(super) fn new(format: &'a Format) -> Self {
        let mut fields = format.all_fields();
        fields.retain(|field| {
            matches!(field.kind(), Kind::Int { .. } | Kind::Ints { .. }) && !field.is_length()
        });
        let mut ladders = Self { all: Vec::new(), current: 0, free: Vec::new() };
        ladders.add(Growth::Generator);
        if fields.len() != 1 {
            ladders.add(Growth::Values);
        }
        if format.has_sequences() {
            ladders.add(Growth::Lengths);
            ladders.add(Growth::Both);
        }
        fields.into_iter().for_each(|field| ladders.add(Growth::Field(field)));
        ladders
    }

    fn add(&mut self, growth: Growth<'a>) {
        let spent = self.all.iter().map(|ladder| ladder.spent).min().unwrap_or(0);
        self.all.extend([true, false].map(|keeps_quick| Ladder {
            growth,
            size: 1,
            spent,
            has_succeeded: false,
            keeps_quick,
            has_been_slow: false,
            comfortable: 0,
            first_rung_overruns: 0,
        }));
    }

    pub(super) fn next(&mut self, dice: &mut Dice, has_generator: bool) -> Option<Rung> {
        let is_possible =
            |ladder: &Ladder| has_generator || !matches!(ladder.growth, Growth::Generator);
        self.all.retain(|ladder| is_possible(ladder) && ladder.first_rung_overruns < HOPELESS);
        self.current = (0..self.all.len()).min_by_key(|&index| self.all[index].spent)?;
        let Ladder { growth, size, .. } = self.all[self.current];
        let (short, small, large) =
            (dice.pick(&[1, 2, 0]), dice.pick(&[1, 2, 3]), u128::from(size));
        let scale = match growth {
            Growth::Generator if dice.one_in(2) => return Some(Rung::Generated(size)),
            Growth::Generator => return Some(Rung::Generated(dice.between(1, size.into()) as u64)),
            Growth::Field(field) => Scale::lengths(short).values(small).raising(field, large),
            Growth::Values => Scale::lengths(short).values(large),
            Growth::Lengths => Scale::lengths(large).values(small),
            Growth::Both => Scale::lengths(1 + large.isqrt()).values(large),
            Growth::AroundFree => {
                self.free.iter().fold(Scale::lengths(large).values(large), |scale, field| {
                    scale.raising(field, u128::MAX)
                })
            }
        };
        Some(Rung::Random(if dice.one_in(2) { scale.longest() } else { scale }))
    }

    /// What came of the last rung: no legal case, or whether search reached it, in `steps` of `budget`.
    pub(super) fn record(&mut self, reached: Option<bool>, steps: u64, budget: u64) {
        let ladder = &mut self.all[self.current];
        ladder.spent += 1 + steps;
        match reached {
            Some(true) => ladder.succeeded(steps, budget),
            Some(false) => ladder.overran(),
            None => ladder.missed(),
        }
        if let Growth::Field(field) = ladder.growth
            && ladder.size > FREE_SIZE
            && !ladder.has_been_slow
        {
            self.all.retain(
                |other| !matches!(other.growth, Growth::Field(own) if std::ptr::eq(own, field)),
            );
            if self.free.is_empty() {
                self.add(Growth::AroundFree);
            }
            self.free.push(field);
        }
    }
}
