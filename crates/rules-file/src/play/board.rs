//! The state of a game in progress: its position, its legal moves, and whether it has ended. A move
//! is looked up by its words: the text that a program prints to make it.

use std::rc::Rc;

use boyi_engine::GameEnd;
use boyi_game::{Ending, Turn};

use super::Interruption;
use super::referee::{Leads, LivePart, Offer, Referee, WordedMove};

/// The moves of a large position cost more to list. Each counts as one extra move for every this
/// many characters in the position's text.
const LETTERS_PER_MOVE: u64 = 256;

/// `words` in a form for comparing: in lower case, if case is ignored.
pub(super) fn fold(words: &str, ignore_case: bool) -> String {
    if ignore_case { words.to_lowercase() } else { words.to_owned() }
}

/// Whether `longer` is `words` followed by more words, as `take 1 2` is for `take 1`.
fn goes_on_from(longer: &str, words: &str) -> bool {
    longer.strip_prefix(words).is_some_and(|rest| rest.starts_with(' '))
}

/// The moves of one part for one player.
struct Menu {
    /// In the order in which the rules file's `moves` function gave them.
    moves: Vec<WordedMove>,
    /// The words of each move after `fold`, with the move's index, sorted by the words.
    by_words: Vec<(String, usize)>,
    /// The ending that `moves` returned in place of a list, such as `WIN`, if it did.
    over: Option<Ending>,
}

impl Menu {
    /// The move that `words` name, and whether a longer move begins with them.
    fn look_up(&self, words: &str) -> (Option<&WordedMove>, bool) {
        let rest = &self.by_words[self.by_words.partition_point(|(own, _)| **own < *words)..];
        let named = rest.first().filter(|(own, _)| own == words);
        let goes_on = rest.iter().find(|(own, _)| own != words);
        let goes_on = goes_on.is_some_and(|(own, _)| goes_on_from(own, words));
        (named.map(|&(_, index)| &self.moves[index]), goes_on)
    }

    /// Finds words that are ambiguous: they name two different moves, or name one move and begin
    /// another.
    fn ambiguous_words(&self) -> Option<&str> {
        self.by_words.windows(2).find_map(|pair| {
            let ((words, first), (next, second)) = (&pair[0], &pair[1]);
            let is_twice = words == next && !self.moves[*first].does_the_same(&self.moves[*second]);
            (is_twice || goes_on_from(next, words)).then_some(words.as_str())
        })
    }
}

/// What the words that the program has printed so far mean: a move, the beginning of one, or
/// nothing legal.
pub(super) enum Named {
    /// The index of a part, and a move in it.
    Move(usize, WordedMove),
    Beginning,
    Nothing,
}

pub(super) struct Board {
    pub(super) parts: Vec<LivePart>,
    pub(super) is_sum: bool,
    pub(super) turn: Turn,
    /// How many moves have been listed. Moves of a large position count extra: see
    /// `LETTERS_PER_MOVE`.
    pub(super) listed: u64,
    most_listed: u64,
    ignore_case: bool,
    /// For each part, the moves of each player. They are listed when first needed.
    menus: Vec<[Option<Rc<Menu>>; 2]>,
    /// What the game is worth to the first player, once a move has ended it.
    ended: Option<i128>,
}

impl Board {
    pub(super) fn new(
        parts: Vec<LivePart>,
        is_sum: bool,
        most_listed: u64,
        ignore_case: bool,
    ) -> Self {
        let menus = vec![[None, None]; parts.len()];
        let (turn, listed, ended) = (Turn::First, 0, None);
        Self { parts, is_sum, turn, listed, most_listed, ignore_case, menus, ended }
    }

    pub(super) fn spend(&mut self, moves: u64) -> Result<(), Interruption> {
        self.listed += moves;
        if self.listed > self.most_listed {
            Err(Interruption::Ended(GameEnd::TooLong))
        } else {
            Ok(())
        }
    }

    fn list(&mut self, referee: &mut Referee, index: usize) -> Result<Menu, Interruption> {
        let weight = 1 + self.parts[index].letters() / LETTERS_PER_MOVE;
        let most = self.most_listed.saturating_sub(self.listed) / weight + 1;
        let (moves, over) = match referee.offer(&self.parts[index], self.turn, most)? {
            Offer::Moves(moves) => (moves, None),
            Offer::Over(ending) => (Vec::new(), Some(ending)),
        };
        self.spend(weight * (1 + moves.len() as u64))?;
        let words = moves.iter().map(|listed| fold(&listed.words, self.ignore_case));
        let mut by_words: Vec<_> = words.zip(0..).collect();
        by_words.sort_unstable();
        let menu = Menu { moves, by_words, over };
        match menu.ambiguous_words() {
            Some(words) => Err(self.ambiguous(referee, words)),
            None => Ok(menu),
        }
    }

    fn ambiguous(&self, referee: &mut Referee, words: &str) -> Interruption {
        let problem = format!(
            "`{words}` names a move and also names or begins another; no move's words may be the \
             first words of another's"
        );
        referee.fault_at(self, &problem)
    }

    /// What the game is worth to `player`, if it is over. Otherwise this lists the moves, for
    /// [`Self::moves`].
    pub(super) fn result(
        &mut self,
        referee: &mut Referee,
        player: Turn,
    ) -> Result<Option<i128>, Interruption> {
        let for_player = |worth: i128, of: Turn| Some(if of == player { worth } else { -worth });
        if let Some(worth) = self.ended {
            return Ok(for_player(worth, Turn::First));
        }
        let turn = self.turn as usize;
        // Charge one move for every 64 parts, since visiting a part costs far less than listing a
        // move.
        self.spend(self.parts.len() as u64 / 64)?;
        for index in 0..self.parts.len() {
            if self.menus[index][turn].is_none() {
                let menu = Some(Rc::new(self.list(referee, index)?));
                if !referee.is_sided() {
                    self.menus[index][1 - turn].clone_from(&menu);
                }
                self.menus[index][turn] = menu;
            }
        }
        let endings = self.menus().filter_map(|menu| menu.over);
        let worth = match endings.map(|ending| ending.worth(self.turn)).max() {
            Some(worth) => worth,
            None if self.moves().next().is_some() => return Ok(None),
            None => referee.play().without_moves(),
        };
        Ok(for_player(worth, self.turn))
    }

    fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.menus.iter().filter_map(|menus| menus[self.turn as usize].as_deref())
    }

    /// Each legal move, paired with the index of its part.
    pub(super) fn moves(&self) -> impl Iterator<Item = (usize, &WordedMove)> {
        let menus = self.menus().enumerate();
        menus.flat_map(|(part, menu)| menu.moves.iter().map(move |listed| (part, listed)))
    }

    pub(super) fn count_moves(&self) -> usize {
        self.menus().map(|menu| menu.moves.len()).sum()
    }

    pub(super) fn look_up(
        &self,
        referee: &mut Referee,
        words: &str,
    ) -> Result<Named, Interruption> {
        let words = fold(words, self.ignore_case);
        let mut first: Option<(usize, &WordedMove)> = None;
        let (mut goes_on, mut is_twice) = (false, false);
        for (part, menu) in self.menus().enumerate() {
            let (named, begins) = menu.look_up(&words);
            goes_on |= begins;
            if let Some(named) = named {
                // Equal parts may share their words, since it does not matter which one moves.
                let (other, known) = *first.get_or_insert((part, named));
                is_twice |= self.parts[other] != self.parts[part] || !known.does_the_same(named);
            }
        }
        match first {
            Some(_) if is_twice || goes_on => Err(self.ambiguous(referee, &words)),
            Some((part, named)) => Ok(Named::Move(part, named.clone())),
            None => Ok(if goes_on { Named::Beginning } else { Named::Nothing }),
        }
    }

    /// Makes a move. Its result replaces the part at index `part`, or with `None` all the parts.
    pub(super) fn play(&mut self, part: Option<usize>, chosen: WordedMove) {
        match chosen.leads {
            Leads::End(ending) => {
                let worth = ending.worth(self.turn);
                self.ended = Some(if self.turn == Turn::First { worth } else { -worth });
            }
            Leads::Parts(parts, is_sum) => {
                let replaced = part.map_or(0..self.parts.len(), |part| part..part + 1);
                self.is_sum = is_sum || (self.is_sum && part.is_some());
                self.menus.splice(replaced.clone(), parts.iter().map(|_| [None, None]));
                self.parts.splice(replaced, parts);
            }
        }
        if !chosen.again {
            self.turn = self.turn.other();
        }
    }
}
