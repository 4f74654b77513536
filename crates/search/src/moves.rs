//! The one interface between a game and the solvers: something that hands over moves, one at a
//! time.
//!
//! A game in Rust, the evaluator of a rules file and a stored [`Graph`](crate::graph::Graph) each
//! implement [`Moves`]. A solver is the [`Sink`] that takes the moves.

use boyi_game::{Ending, Play, Turn};

use crate::{Known, Meter, SearchError};

/// The number by which tables know a position. Two positions with one key must be worth the same.
/// Tables are smallest and fastest when the keys lie close together.
pub type Key = u64;

/// A position and its key. The position is `()` if the game can rebuild it from the key.
#[derive(Clone, Debug)]
pub struct Keyed<P> {
    /// Its key.
    pub key: Key,
    /// The data, beside the key, that the game needs to list this position's moves.
    pub position: P,
}

impl From<Key> for Keyed<()> {
    #[inline]
    fn from(key: Key) -> Self {
        Self { key, position: () }
    }
}

/// What a move gives the mover, apart from where it leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perks {
    /// Points.
    pub gain: i128,
    /// Whether the same player moves again.
    pub again: bool,
}

impl Perks {
    /// What the move is worth to the mover, if it leads to a position worth `reply` to whoever is
    /// then to move.
    #[inline]
    pub fn worth(self, reply: i128) -> i128 {
        if self.again { self.gain + reply } else { self.gain - reply }
    }

    /// Who is to move after `mover` has made the move.
    #[inline]
    pub fn next(self, mover: Turn) -> Turn {
        if self.again { mover } else { mover.other() }
    }
}

/// What a solver must know of a game before it sees a move.
#[derive(Clone, Copy, Debug)]
pub struct Convention {
    pub(crate) is_score: bool,
    pub(crate) without_moves: i128,
    pub(crate) is_sided: bool,
    pub(crate) has_turns: bool,
}

impl Convention {
    /// `is_sided` says that the players may have different moves, and `names_a_player` that some
    /// ending [may name one](Ending::names_a_player).
    #[inline]
    pub fn new(play: Play, is_sided: bool, names_a_player: bool) -> Self {
        Self {
            is_score: play == Play::Score,
            without_moves: play.without_moves(),
            is_sided,
            has_turns: is_sided || names_a_player,
        }
    }

    /// The turn under which a position is stored in the tables. If the turn makes no difference, it
    /// is always `First`.
    #[inline]
    pub(crate) fn filed(self, turn: Turn) -> Turn {
        if self.has_turns { turn } else { Turn::First }
    }

    pub(crate) fn may_have_grundy_values(self) -> bool {
        !self.is_score && self.without_moves < 0 && !self.is_sided
    }
}

/// A sink's answer to a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on to the next move.
    Go,
    /// Pause, for example to solve the next position first, and resume with the next move.
    Pause,
    /// Pause, and resume with the same move.
    Repeat,
    /// No more moves of this position are wanted.
    Enough,
}

/// Why [`Moves::resume`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The sink has asked for a pause.
    Paused,
    /// There are no more moves, or the sink has had enough.
    Done,
    /// The position has no moves, since the whole game is over there.
    Over(Ending),
}

impl Flow {
    /// Applies the sink's answer to one move. Adds 1 to `tried` unless the move is to be repeated,
    /// and returns `Some` if [`Moves::resume`] must return here.
    #[inline]
    pub fn count(self, tried: &mut u64) -> Option<Progress> {
        *tried += u64::from(self != Self::Repeat);
        match self {
            Self::Go => None,
            Self::Pause | Self::Repeat => Some(Progress::Paused),
            Self::Enough => Some(Progress::Done),
        }
    }
}

/// The keys `first`, `first + step` and so on: the moves of a loop such as "take any number from a
/// pile".
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// The key of the first move.
    pub first: Key,
    /// The difference from each key to the next.
    pub step: i64,
    /// How many moves there are.
    pub len: usize,
}

impl Ray {
    /// The key of a move.
    #[inline]
    pub fn key(self, index: usize) -> Key {
        self.first.wrapping_add_signed(self.step.wrapping_mul(index as i64))
    }

    /// The moves whose parts lie on `rays`.
    #[inline]
    pub(crate) fn moves<const N: usize>(rays: [Self; N]) -> impl Iterator<Item = [Key; N]> {
        (0..rays[0].len).map(move |index| rays.map(|ray| ray.key(index)))
    }
}

/// The receiver of one position's moves: a solver, or something that records or counts them.
pub trait Sink<P> {
    /// A move to one position.
    fn to(&mut self, next: Keyed<P>, perks: Perks) -> Flow;

    /// A move that replaces the position by any number of independent parts.
    fn split(&mut self, parts: &[Keyed<P>], perks: Perks) -> Flow;

    /// A move that ends the whole game.
    fn end(&mut self, ending: Ending, gain: i128) -> Flow;

    /// Lets the sink skip moves in bulk. `moves` are those that one `yield` in a loop of a rules
    /// file is about to make, each as the keys of its `PARTS` parts, with no points or extra turn.
    /// Returns how many of the first ones the sink does not need, such as moves that are known to
    /// lose. The caller must hand over the rest, and may hand over any move twice.
    #[inline]
    fn skim<const PARTS: usize>(&mut self, _moves: impl Iterator<Item = [Key; PARTS]>) -> usize {
        0
    }

    /// Like `skim`, where each part of the moves lies on a ray. The rays are equally long.
    #[inline]
    fn skim_rays<const PARTS: usize>(&mut self, rays: [Ray; PARTS]) -> usize {
        self.skim(Ray::moves(rays))
    }

    /// Tells the sink how many rounds of a loop were skipped, after `skim` has been called for each
    /// `yield` in it.
    #[inline]
    fn passed(&mut self, _rounds: usize) {}

    /// The values of the positions at which the opponent is to move. They do not change while the
    /// sink takes moves.
    #[inline]
    fn known(&self) -> Option<Known<'_>> {
        None
    }

    /// Like `to`, for a position that [`Self::known`] shows to be unsolved. The caller must then
    /// pause, so that the solver can solve that position.
    #[inline]
    fn take_unsolved(&mut self, _next: Keyed<P>, _perks: Perks) {}

    /// Takes the combined result of several moves that the caller has looked up in [`Self::known`].
    /// [`Coded`](crate::Coded) says how `summary` encodes it.
    #[inline]
    fn take_summary(&mut self, _summary: u64) {}

    /// The memory that the solver holds.
    fn bytes(&self) -> usize;
}

/// A game, as the solvers see it. A position is *open* from `open` to `close`, while its moves are
/// being listed. Open positions form a stack, and only the newest gives moves.
pub trait Moves {
    /// What is needed beside its key to list the moves of a position.
    type Position: Clone;
    /// An error in listing moves. After one, the positions that were open stay open.
    type Error: From<SearchError>;

    /// How the game is decided.
    fn convention(&self) -> Convention;

    /// Prepares to list the moves that `turn` has.
    #[inline]
    fn open(&mut self, _at: &Keyed<Self::Position>, _turn: Turn) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Hands `sink` more moves of the newest open position, and charges the meter for them. `tried`
    /// is kept for the implementation between pauses, and begins at 0.
    fn resume(
        &mut self,
        at: &Keyed<Self::Position>,
        turn: Turn,
        tried: &mut u64,
        sink: &mut impl Sink<Self::Position>,
        meter: &mut Meter,
    ) -> Result<Progress, Self::Error>;

    /// Called instead of `resume` if the sink has found during a pause that it needs no more moves.
    #[inline]
    fn finish(&mut self, _meter: &mut Meter) -> Result<Progress, Self::Error> {
        Ok(Progress::Done)
    }

    /// Closes the newest open position.
    #[inline]
    fn close(&mut self) {}

    /// Closes every open position.
    #[inline]
    fn close_all(&mut self) {}

    /// The memory that a position owns on the heap.
    #[inline]
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// Hands the moves of a position to a sink that never pauses, or else gives its ending.
    #[inline]
    fn list(
        &mut self,
        at: &Keyed<Self::Position>,
        turn: Turn,
        sink: &mut impl Sink<Self::Position>,
        meter: &mut Meter,
    ) -> Result<Option<Ending>, Self::Error> {
        self.open(at, turn)?;
        let progress = self.resume(at, turn, &mut 0, sink, meter)?;
        self.close();
        Ok(if let Progress::Over(ending) = progress { Some(ending) } else { None })
    }
}

/// A sink that only counts moves, and stops the listing once they exceed a limit.
pub struct Quota {
    left: Option<usize>,
}

impl Quota {
    /// Allows `limit` moves.
    pub fn new(limit: usize) -> Self {
        Self { left: Some(limit) }
    }

    /// Whether there were more moves than the limit.
    pub fn is_exceeded(&self) -> bool {
        self.left.is_none()
    }

    fn count(&mut self) -> Flow {
        self.left = self.left.and_then(|left| left.checked_sub(1));
        if self.is_exceeded() { Flow::Enough } else { Flow::Go }
    }
}

impl<P> Sink<P> for Quota {
    fn to(&mut self, _: Keyed<P>, _: Perks) -> Flow {
        self.count()
    }

    fn split(&mut self, _: &[Keyed<P>], _: Perks) -> Flow {
        self.count()
    }

    fn end(&mut self, _: Ending, _: i128) -> Flow {
        self.count()
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// Why this solver does not fit the game, so that another must be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
    Cycle,
    /// A move splits a position into several parts.
    Splits,
    /// A draw, an ending that names a player, or a player who moves again.
    NoGrundyValues,
}

impl From<Unfit> for SearchError {
    fn from(unfit: Unfit) -> Self {
        if unfit == Unfit::Cycle { Self::Cycle } else { Self::NotNormalPlay }
    }
}

/// What one solver finds, unless it is unfit for the game or the search fails.
pub(crate) type Attempt<T, M> = Result<Result<T, Unfit>, <M as Moves>::Error>;
