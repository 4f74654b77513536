//! The exact check of a claim: the value that it gives each position must follow from the values
//! that it gives the positions one move on. If play ends, induction on the rank then shows that the
//! claim is true.
//!
//! For sums there are two rules. Grundy's is that a part has the least value which no move reaches.
//! The mirror rule claims only who wins a part. In normal play two equal parts cancel, since the
//! second player copies each move, and a lost part changes no outcome. So a sum is lost if its won
//! parts pair off, and won if exactly one is left over. Any other sum is undecided, and may not be
//! what a claim rests on.

use boyi_term::Term;

use crate::automaton::Automaton;
use crate::compile::Compiler;
use crate::game::{Convention, DRAWN, Destination, LOST, NumberGame, PositionKind, WON};
use crate::work::{Error, Result};

/// An automaton's output for a sum that the mirror rule cannot decide: after equal parts have
/// cancelled in pairs, two or more won parts are left.
const UNDECIDED: u64 = 8;
/// The mirror rule is applied to sums of at most this many parts.
const MAX_MIRRORED_PARTS: usize = 4;

/// What the automaton of a position gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valuation {
    /// [`LOST`], [`DRAWN`] or [`WON`].
    Outcome,
    /// The bit `1 << g` for the Grundy value `g`.
    Grundy,
    /// [`LOST`] or [`WON`] for a part, proved by the mirror rule: in a sum, two equal parts cancel,
    /// and a lost part changes no outcome.
    Mirror,
}

/// All moves from one kind of position that leave the same list of kinds, such as all the moves
/// that split a row into two rows.
pub(crate) struct Arrow {
    /// The parts that such a move leaves, with a fresh variable for each number.
    pub(crate) parts: Vec<Destination>,
    /// The relation "this position has a move that leaves these parts". It reads the parameters,
    /// the numbers of the position, and those of each part, in that order.
    pub(crate) pairs: Automaton,
}

/// The domain and the moves of one kind of position, compiled to automata in one numeration.
pub(crate) struct CompiledKind {
    pub(crate) tracks: Vec<Term>,
    pub(crate) domain: Automaton,
    /// The outcomes that the mover can have by ending the game.
    pub(crate) endings: Automaton,
    pub(crate) arrows: Vec<Arrow>,
}

impl Arrow {
    /// For each position, the union of the outputs of `value` over all its moves in this arrow.
    /// `value` is a function of the parts that a move leaves.
    pub(crate) fn reach(&self, value: &Automaton, compiler: &Compiler) -> Result<Automaton> {
        let reached = value.within(&self.pairs, compiler.steps)?;
        let mut variables = self.parts.iter().flat_map(|part| &part.numbers);
        variables.try_fold(reached, |reached, &variable| reached.project(variable, compiler.steps))
    }
}

impl CompiledKind {
    pub(crate) fn new(
        game: &NumberGame,
        kind: &PositionKind,
        compiler: &mut Compiler,
    ) -> Result<Self> {
        let (tracks, steps) = (game.tracks(&kind.numbers), compiler.steps);
        let domain = compiler.set(kind.domain)?.widened(&tracks, steps)?;
        let (mut endings, mut arrows) = (compiler.constant(0)?, Vec::<Arrow>::new());
        for step in &kind.moves {
            if let Some(outcome) = step.ending {
                let is_possible = compiler.exists(&step.choices, step.allowed)?;
                endings = endings.join(&is_possible.map(|holds| holds * outcome, steps)?, steps)?;
                continue;
            }
            let kinds = |parts: &[Destination]| Vec::from_iter(parts.iter().map(|part| part.kind));
            let known = arrows.iter().position(|arrow| kinds(&arrow.parts) == kinds(&step.parts));
            let nth = known.unwrap_or(arrows.len());
            if known.is_none() {
                let unknown = |part: &Destination| Destination {
                    kind: part.kind,
                    numbers: part.numbers.iter().map(|_| Term::variable("next")).collect(),
                };
                let parts = step.parts.iter().map(unknown).collect();
                arrows.push(Arrow { parts, pairs: compiler.constant(0)? });
            }
            let numbers = |parts: &[Destination]| {
                Vec::from_iter(parts.iter().flat_map(|part| part.numbers.clone()))
            };
            let next = numbers(&arrows[nth].parts);
            let arrives =
                Term::all(next.iter().zip(numbers(&step.parts)).map(|(x, y)| x.equals(y)));
            let pairs =
                compiler.exists(&step.choices, step.allowed & arrives)?.within(&domain, steps)?;
            let pairs = pairs.join(&arrows[nth].pairs, steps)?;
            arrows[nth].pairs = pairs.widened(&[tracks.clone(), next].concat(), steps)?;
        }
        Ok(Self { tracks, domain, endings, arrows })
    }
}

/// The best outcome in `reached`, which has a bit for each outcome that some move gives the mover.
/// If there is no move, it is `stuck`.
pub(crate) fn best(reached: u64, stuck: u64) -> u64 {
    [WON, DRAWN, LOST].into_iter().find(|outcome| reached & outcome != 0).unwrap_or(stuck)
}

/// The outcome for the other player.
pub(crate) fn opposite(outcome: u64) -> u64 {
    match outcome {
        LOST => WON,
        WON => LOST,
        other => other,
    }
}

/// A claimed value for each position. Each kind has an automaton, whose output on the domain is a
/// single bit.
pub(crate) struct Hypothesis {
    pub(crate) valuation: Valuation,
    pub(crate) automata: Vec<Automaton>,
}

impl Hypothesis {
    /// The claimed value of the sum of `parts`, for the player to move there.
    pub(crate) fn value(
        &self,
        game: &NumberGame,
        parts: &[Destination],
        compiler: &mut Compiler,
    ) -> Result<Automaton> {
        let (steps, mut values) = (compiler.steps, Vec::new());
        for part in parts {
            values.push(compiler.apply(&self.automata[part.kind], &game.tracks(&part.numbers))?);
        }
        match (self.valuation, &values[..]) {
            (_, [only]) => Ok(only.clone()),
            (Valuation::Outcome, _) => Err(Error::Unsupported("a sum outside normal play")),
            (Valuation::Grundy, _) => {
                values.iter().try_fold(compiler.constant(1)?, |sum, value| {
                    sum.meet(value, |a, b| 1 << (a.trailing_zeros() ^ b.trailing_zeros()), steps)
                })
            }
            (Valuation::Mirror, _) => mirrored(parts, &values, compiler),
        }
    }

    /// Whether the claimed value of every position follows from the claimed values of its moves.
    pub(crate) fn holds(
        &self,
        game: &NumberGame,
        kinds: &[CompiledKind],
        compiler: &mut Compiler,
    ) -> Result<bool> {
        let steps = compiler.steps;
        for (kind, claim) in kinds.iter().zip(&self.automata) {
            let mut reached = kind.endings.clone();
            for arrow in &kind.arrows {
                let mut value = self.value(game, &arrow.parts, compiler)?;
                if self.valuation != Valuation::Grundy {
                    value = value.map(opposite, steps)?;
                }
                reached = reached.join(&arrow.reach(&value, compiler)?, steps)?;
            }
            // The output 0 means "undecided" here. It equals no claimed value, so the check fails.
            let implied = |reached: u64| match (self.valuation, game.convention) {
                (Valuation::Grundy, _) => 1u64.checked_shl(reached.trailing_ones()).unwrap_or(0),
                (_, Convention::Stuck(stuck)) => best(reached, stuck),
                _ if reached & (WON | UNDECIDED) == UNDECIDED => 0,
                _ => best(reached, LOST),
            };
            let implied = reached.map_on(&kind.domain, implied, steps)?;
            let gaps = claim.map_on(&kind.domain, |value| (value == 0).into(), steps)?;
            if !gaps.is_empty() || implied.widened(&kind.tracks, steps)? != *claim {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The outcome of a sum by the mirror rule, from the `outcomes` of its `parts`.
fn mirrored(
    parts: &[Destination],
    outcomes: &[Automaton],
    compiler: &mut Compiler,
) -> Result<Automaton> {
    if parts.len() > MAX_MIRRORED_PARTS {
        return Err(Error::TooLarge);
    }
    // An output has one bit for each won part that no equal part has cancelled yet. One more bit is
    // always set, since the output 0 means "no position".
    let (steps, always) = (compiler.steps, 1 << parts.len());
    let mut unpaired = compiler.constant(always)?;
    for (nth, (part, outcome)) in parts.iter().zip(outcomes).enumerate() {
        unpaired = unpaired.meet(outcome, |set, own| set | u64::from(own == WON) << nth, steps)?;
        for (earlier, other) in
            parts[..nth].iter().enumerate().filter(|other| other.1.kind == part.kind)
        {
            let are_equal =
                Term::all(part.numbers.iter().zip(&other.numbers).map(|(a, &b)| a.equals(b)));
            let are_equal = compiler.set(are_equal)?.map(|holds| holds + 1, steps)?;
            let both = 1 << nth | 1 << earlier;
            let cancel =
                |set, equal| if equal == 2 && set & both == both { set ^ both } else { set };
            unpaired = unpaired.meet(&are_equal, cancel, steps)?;
        }
    }
    let outcome = |set: u64| match set.count_ones() {
        0 => 0,
        1 => LOST,
        2 => WON,
        _ => UNDECIDED,
    };
    unpaired.map(outcome, steps)
}
