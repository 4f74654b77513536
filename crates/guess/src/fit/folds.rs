//! Terms made from lists: a view of the list, something of each item, and a fold of the results.

use boyi_cases::Int;

use super::conditions::Conditions;
use super::terms::{Novelty, Term, grow, narrowed};
use super::{Sample, Stage};
use crate::expr::Expr;
use crate::inputs::Shape;
use crate::span::Span;
use crate::vocabulary::lists::XOR_ALL;
use crate::vocabulary::{FOLDS, Meaning, Sort, VIEWS};
use crate::work::Work;

const ITEM_COST: u32 = 1;
const INDEX_COST: u32 = 3;
/// The most that the views of one list may cost together.
const MAX_VIEW_COST: u32 = 7;

/// A list, with its items on each case of the sample.
struct View {
    expr: Expr,
    cost: u32,
    sort: Sort,
    span: Span,
    lists: Vec<Vec<Int>>,
}

/// Seeds from every list of the sample. `numbers` are the other fields, which items may meet.
pub(super) fn of_lists(
    sample: &Sample,
    numbers: &[Term],
    stage: &Stage,
    work: &mut Work,
) -> Vec<Term> {
    let mut seeds = Vec::new();
    let mut novelty = Novelty::default();
    for view in views(sample, stage, work) {
        // A view that is sorted or cut has only the plainest things asked of its items.
        let count = if view.cost == 0 { stage.item_terms } else { stage.item_terms / 8 };
        let budget = stage.fold_cost.saturating_sub(view.cost + 1);
        let bodies = bodies(sample, &view, numbers, budget, count, work);
        for body in &bodies {
            if work.is_over() {
                return seeds;
            }
            let folded = folds(&view, body, stage.fold_cost, work);
            seeds
                .extend(folded.into_iter().filter(|t| novelty.is_new((t.sort, t.cost, &t.values))));
        }
    }
    seeds
}

fn views(sample: &Sample, stage: &Stage, work: &mut Work) -> Vec<View> {
    let mut views = Vec::new();
    for (field, input) in sample.inputs.iter().enumerate() {
        let (expr, span) = (Expr::Input(field), input.span);
        let (sort, items) = match input.shape {
            Shape::Number | Shape::Opaque => continue,
            Shape::Numbers | Shape::Degrees => (Sort::Number, expr.clone()),
            Shape::Letters | Shape::Grid => (Sort::Letter, expr.clone()),
            // No view takes truths, and rows are not viewed.
            Shape::Rows(_) => (Sort::Truth, Expr::each(&expr, &Expr::Index)),
        };
        let lists = sample.cases.iter().map(|case| Some(items.list(case)?.into_owned()));
        let lists: Option<Vec<_>> = lists.collect();
        views.extend(lists.map(|lists| View { expr, cost: 0, sort, span, lists }));
    }
    let mut novelty = Novelty::default();
    views.iter().for_each(|view| _ = novelty.is_new(&view.lists));
    for cost in 1..=MAX_VIEW_COST.min(stage.fold_cost - 3) {
        let mut made = Vec::new();
        for view in &views {
            for &(word, takes, own) in VIEWS {
                if let Meaning::View(meaning) = word.meaning
                    && view.cost + own == cost
                    && takes.contains(&view.sort)
                    && let Some(span) = (word.span)(view.span, view.span).and_then(Span::checked)
                {
                    work.spend(8 * view.lists.len());
                    let lists: Vec<_> = view.lists.iter().map(|list| meaning(list)).collect();
                    let (expr, sort) = (Expr::apply(word, [&view.expr]), word.gives);
                    if novelty.is_new(&lists) {
                        made.push(View {
                            expr,
                            cost,
                            sort: sort.unwrap_or(view.sort),
                            span,
                            lists,
                        });
                    }
                }
            }
        }
        views.extend(made);
    }
    views
}

/// What can be made or asked of one item. The values run through the items of all the cases.
fn bodies(
    sample: &Sample,
    view: &View,
    numbers: &[Term],
    max_cost: u32,
    count: usize,
    work: &mut Work,
) -> Vec<Term> {
    let of_items = |body: Expr, cost, sort| {
        let each = Expr::each(&view.expr, &body);
        let lists: Option<Vec<_>> = sample.cases.iter().map(|case| each.list(case)).collect();
        let values = narrowed(lists?.iter().flat_map(|list| list.iter().copied().map(Some)))?;
        let span = body.span(sample.inputs, Some(&view.expr))?;
        Some(Term { expr: body, cost, sort, span, values })
    };
    let mut seeds: Vec<Term> = match view.expr {
        Expr::Input(field) if view.sort == Sort::Truth => (sample.inputs[field].columns().iter())
            .filter_map(|&(column, _)| of_items(Expr::Item(column), ITEM_COST, Sort::Number))
            .collect(),
        _ => Vec::from_iter(of_items(Expr::Item(0), ITEM_COST, view.sort)),
    };
    let items: usize = view.lists.iter().map(Vec::len).sum();
    work.spend(4 * items * (2 + numbers.len()));
    if view.cost <= 1 && view.sort != Sort::Letter {
        seeds.extend(of_items(Expr::Index, INDEX_COST, Sort::Number));
        seeds.extend(numbers.iter().filter_map(|n| of_items(n.expr.clone(), n.cost, n.sort)));
    }
    let is_about_item = |expr: &Expr| expr.nodes().iter().any(|node| matches!(node, Expr::Item(_)));
    // Terms without the item are needed as parts, and take up room.
    let count = count * (2 + numbers.len()) / 2;
    let mut bodies = grow(seeds, max_cost.saturating_sub(1), count, work);
    let mut conditions = Conditions::new(items);
    conditions.add_cheapest(&bodies, max_cost, count, work);
    for condition in conditions.into_sorted().into_iter().filter(|c| is_about_item(&c.expr)) {
        for (expr, flip) in [(condition.expr.negated(), 1), (condition.expr, 0)].into_iter().rev() {
            let bit = |item: usize| (condition.holds[item / 64] >> (item % 64) & 1 ^ flip) as i64;
            let (cost, values) = (condition.cost, (0..items).map(bit).collect());
            bodies.push(Term { expr, cost, sort: Sort::Truth, span: Span::TRUTH, values });
        }
    }
    bodies.retain(|body| is_about_item(&body.expr));
    bodies
}

fn folds(view: &View, body: &Term, max_cost: u32, work: &mut Work) -> Vec<Term> {
    let is_plain = body.expr == Expr::Item(0) && view.sort != Sort::Truth;
    let list = if is_plain { view.expr.clone() } else { Expr::each(&view.expr, &body.expr) };
    let span = body.span.with_lengths(view.span.shortest, view.span.longest);
    let items: Vec<Int> = body.values.iter().map(|&x| x.into()).collect();
    let mut terms = Vec::new();
    for &(word, takes, own) in FOLDS {
        let cost = view.cost + body.cost + own;
        // The dearer folds pick out places, which is as well done before anything is computed.
        let is_apt = body.cost == ITEM_COST || own <= 2 || body.sort == Sort::Truth;
        if let Meaning::Fold(meaning) = word.meaning
            && cost <= max_cost
            && is_apt
            && !(*word == XOR_ALL && body.is_ever_negative())
            && takes.contains(&body.sort)
            && let Some(span) = (word.span)(span, span).and_then(Span::checked)
        {
            work.spend(view.lists.len() + items.len() / 4);
            let mut rest = &items[..];
            let values = view.lists.iter().map(|list| meaning(rest.split_off(..list.len())?));
            let term = Term::number(&Expr::apply(word, [&list]), cost, span, values);
            terms.extend(term.map(|term| Term { sort: word.gives.unwrap_or(body.sort), ..term }));
        }
    }
    terms
}
