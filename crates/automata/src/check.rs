//! Holds the automata against plain arithmetic and plain search, on random sentences and games.
//! The tests and the fuzz target both run this.

use boyi_cases::Dice;
use boyi_term::{Model, Term};
use hashbrown::HashMap;

use crate::compile::Compiler;
use crate::decide::satisfy;
use crate::game::{
    Convention, DRAWN, Destination, LOST, MoveFamily, NumberGame, PositionKind, WON,
};
use crate::induction::Valuation;
use crate::numeration::Numeration;
use crate::solve::solve;
use crate::work::Steps;

/// The steps allowed for one random condition or game. One that needs more is skipped.
const STEPS: u64 = 20_000_000;
const POINTS: usize = 60;
/// The largest pile that plain search checks, in games of one pile and of two. That is beyond the
/// positions from which most of the automata are learned.
const SEARCHED: [i128; 2] = [90, 24];

/// Makes a random condition on integers, or a random game, from `bytes`. Panics if its automaton
/// disagrees with plain arithmetic or plain search at any point tried.
pub fn check(bytes: &[u8]) {
    let dice = &mut Dice::from_bytes(bytes);
    match dice.below(4) {
        0 => drop(check_game(dice)),
        1 => drop(check_quantifier(dice)),
        _ => drop(check_sentence(dice)),
    }
}

struct Sentences<'a, 'b> {
    dice: &'a mut Dice<'b>,
    numeration: Numeration,
    variables: Vec<Term>,
}

impl<'a, 'b> Sentences<'a, 'b> {
    fn new(dice: &'a mut Dice<'b>) -> Self {
        use Numeration::{Base, Metallic};
        let numeration = dice.pick(&[
            Base(2),
            Base(2),
            Base(3),
            Base(10),
            Metallic(1),
            Metallic(1),
            Metallic(2),
            Metallic(3),
        ]);
        Self { dice, numeration, variables: vec![Term::variable("a"), Term::variable("b")] }
    }

    fn integer(&mut self, depth: u32) -> Term {
        if depth == 0 {
            return match self.dice.below(8) {
                0 => Term::int(self.dice.between(-6, 6)),
                1 => Term::int(self.dice.any_magnitude(0, 1 << 40)),
                _ => self.dice.pick(&self.variables),
            };
        }
        let (x, small) = (self.integer(depth - 1), self.dice.between(2, 6));
        let other_depth = self.dice.below(depth as usize) as u32;
        let y = self.integer(other_depth);
        match (self.dice.below(11), self.numeration) {
            (0, _) => x + y,
            (1, _) => x * self.dice.between(-3, 3) + small,
            (2, _) => x.quotient(small),
            (3, _) => x.remainder(small),
            (4, _) => x.least(y),
            (5, _) => x.greatest(y),
            (6, _) => self.condition(depth - 1).if_else(x, y),
            (7, Numeration::Base(2)) => {
                self.dice.pick(&[x ^ y, x.bit_and(y), x.remainder(64), x.quotient(1 << 9)])
            }
            (7, Numeration::Metallic(p)) => (x * x * [5, 2, 13][usize::from(p) - 1]).root(),
            (8, _) => self.written_out_loop(x),
            _ => x - y,
        }
    }

    /// The term for an unrolled loop of a few rounds. Each round tests `x`, and if the test holds,
    /// adds 1 to a count and reduces `x`. The term is the count.
    fn written_out_loop(&mut self, mut x: Term) -> Term {
        let (mut count, limit) = (Term::int(0), self.dice.between(1, 5));
        for round in 0..self.dice.between(3, 7) {
            let test = if limit > 2 { x.at_least(limit + round) } else { x.remainder(2).equals(0) };
            count = test.if_else(count + 1, count);
            x = test.if_else(if limit % 2 == 0 { x.quotient(2) } else { x - limit }, x);
        }
        count
    }

    fn condition(&mut self, depth: u32) -> Term {
        if depth > 0 && self.dice.one_in(3) {
            let (p, q) = (self.condition(depth - 1), self.condition(depth - 1));
            return self.dice.pick(&[p & q, p | q, !p, p.iff(q)]);
        }
        let (x, y) = (self.integer(depth), self.integer(depth / 2));
        let limit = self.dice.between(-9, 50);
        self.dice.pick(&[
            x.at_most(y),
            x.below(y),
            x.equals(y),
            x.differs(y),
            (x * x * -2).below(-limit),
        ])
    }

    fn point(&mut self, least: i128) -> Model {
        let greatest = self.dice.pick(&[8, 60, 1 << 50]);
        let mut value = |&x: &Term| (x, least + self.dice.any_magnitude(0, greatest));
        Model::default().with(self.variables.iter().map(&mut value))
    }
}

/// Compiles a random condition, and panics if its automaton is wrong at a sampled point. Returns
/// false if the condition could not be compiled.
pub(crate) fn check_sentence(dice: &mut Dice) -> bool {
    let (steps, mut sentences) = (Steps::new(STEPS, &|| false), Sentences::new(dice));
    let depth = sentences.dice.below(4) as u32;
    let (condition, numeration) = (sentences.condition(depth), sentences.numeration);
    let set = Compiler::new(numeration, &steps).set(condition);
    let Ok(set) = set.and_then(|set| set.widened(&sentences.variables, &steps)) else {
        return false;
    };
    let mut points = set.samples(POINTS, sentences.dice);
    points.extend(set.example().expect("the example is small"));
    points.extend((0..POINTS).map(|_| sentences.point(0)));
    for point in points {
        let numbers = Vec::from_iter(set.tracks.iter().map(|x| point.values[x]));
        let Some(holds) = point.value(condition) else { continue };
        assert_eq!(
            i128::from(set.output(&numbers)),
            holds,
            "{condition} at {numbers:?} in {numeration}"
        );
    }
    match satisfy(condition, &steps) {
        Ok(Some(model)) => assert_ne!(model.value(condition), Some(0), "{condition} at {model:?}"),
        Ok(None) => assert!(
            (0..POINTS).all(|_| !sentences.point(-8).holds(condition)),
            "{condition} can hold"
        ),
        Err(_) => {}
    }
    true
}

/// Like `check_sentence`, for a sentence that begins "there is an integer between a - 9 and a + 9".
pub(crate) fn check_quantifier(dice: &mut Dice) -> bool {
    let (steps, mut sentences) = (Steps::new(STEPS, &|| false), Sentences::new(dice));
    let (free, bound) = (sentences.variables.clone(), Term::variable("c"));
    sentences.variables.push(bound);
    let condition = sentences.condition(1) & (bound - free[0]).within(-9, 10);
    let set = Compiler::new(sentences.numeration, &steps).exists(&[bound], condition);
    let Ok(set) = set.and_then(|set| set.widened(&free, &steps)) else { return false };
    for _ in 0..POINTS {
        let point = sentences.point(0);
        let numbers = [point.values[&free[0]], point.values[&free[1]]];
        let exists = (-9..10).any(|gap| point.with([(bound, numbers[0] + gap)]).holds(condition));
        assert_eq!(set.output(&numbers), exists.into(), "{condition} at {numbers:?}");
    }
    true
}

/// A game on one or two piles. Each move has one choice, from 0 up to the sum of the piles.
fn random_game(dice: &mut Dice) -> NumberGame {
    let numbers =
        Vec::from_iter(["x", "y"].into_iter().take(1 + dice.below(2)).map(Term::variable));
    let convention =
        dice.pick(&[Convention::Stuck(LOST), Convention::Stuck(WON), Convention::Sums]);
    let (choice, total) = (Term::variable("d"), Term::sum(numbers.clone()));
    let mut moves = Vec::new();
    for _ in 0..dice.between(1, 3) {
        let (pile, small) = (dice.pick(&numbers), dice.between(1, 3));
        let taken =
            dice.pick(&[choice, Term::int(small), choice * 2, pile - pile.quotient(small + 1)]);
        let mut allowed =
            choice.within(0, total + 1) & dice.pick(&[Term::truth(true), choice.at_most(small)]);
        let mut parts = vec![Vec::from_iter(
            numbers.iter().map(|&x| if x == pile || dice.one_in(4) { x - taken } else { x }),
        )];
        let mut ending = None;
        if convention == Convention::Sums && dice.one_in(2) {
            let part =
                |size| Vec::from_iter(numbers.iter().map(|&x| if x == pile { size } else { x }));
            parts = vec![part(choice), part(pile - choice - small)];
            allowed = choice.within(0, total + 1);
        } else if convention != Convention::Sums && dice.one_in(6) {
            (parts, ending) = (Vec::new(), Some(dice.pick(&[LOST, DRAWN, WON])));
            allowed = allowed & pile.remainder(4).equals(small);
        }
        for part in &parts {
            allowed = allowed
                & Term::all(part.iter().map(|x| x.at_least(0)))
                & Term::sum(part.clone()).below(total);
        }
        let parts = parts.into_iter().map(|numbers| Destination { kind: 0, numbers }).collect();
        moves.push(MoveFamily { choices: vec![choice], allowed, ending, parts });
    }
    let kinds = vec![PositionKind { numbers, domain: Term::truth(true), moves, hint: None }];
    NumberGame { parameters: Vec::new(), kinds, convention }
}

/// The outcome of a position of a random game, or its Grundy value in a game of sums.
fn search(game: &NumberGame, position: Vec<i128>, known: &mut HashMap<Vec<i128>, u64>) -> u64 {
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let (kind, mut reached) = (&game.kinds[0], Vec::new());
    let mut model = Model::default().with(kind.numbers.iter().copied().zip(position.clone()));
    for step in &kind.moves {
        for choice in 0..=position.iter().sum() {
            model.values.insert(step.choices[0], choice);
            if !model.holds(step.allowed) {
                continue;
            }
            let numbers =
                |part: &Destination| part.numbers.iter().filter_map(|&x| model.value(x)).collect();
            let value =
                step.parts.iter().fold(0, |sum, part| sum ^ search(game, numbers(part), known));
            reached.push(match game.convention {
                Convention::Sums => value,
                Convention::Stuck(_) => step.ending.unwrap_or_else(|| WON / value),
            });
        }
    }
    let value = match game.convention {
        Convention::Stuck(stuck) => reached.into_iter().max().unwrap_or(stuck),
        Convention::Sums => (0..).find(|value| !reached.contains(value)).unwrap_or(0),
    };
    *known.entry(position).or_insert(value)
}

/// Solves a random game by automata, and panics if plain search disagrees. Returns the kind of
/// value that was proved, or `None` if the game was not solved.
pub(crate) fn check_game(dice: &mut Dice) -> Option<Valuation> {
    let (game, steps) = (random_game(dice), Steps::new(STEPS, &|| false));
    let valuation = match game.convention {
        Convention::Sums => dice.pick(&[Valuation::Grundy, Valuation::Mirror]),
        Convention::Stuck(_) => Valuation::Outcome,
    };
    let solved = solve(&game, &[valuation], &steps).ok()?;
    let (width, mut known) = (game.kinds[0].numbers.len(), HashMap::new());
    for _ in 0..POINTS {
        search(
            &game,
            (0..width).map(|_| dice.between(0, SEARCHED[width - 1])).collect(),
            &mut known,
        );
    }
    for (position, value) in known {
        let expected = match valuation {
            Valuation::Outcome => value,
            Valuation::Grundy => 1 << value,
            Valuation::Mirror if value == 0 => LOST,
            Valuation::Mirror => WON,
        };
        let output = solved.hypothesis.automata[0].output(&position);
        assert_eq!(output, expected, "at {position:?} in\n{}", solved.certificate());
    }
    Some(valuation)
}
