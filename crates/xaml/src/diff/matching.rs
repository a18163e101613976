//! Decides which objects of the old text live on in the new one.
//!
//! Any pairing gives the right result, since the steps make up for each difference. A good one keeps more state.

use std::collections::HashSet;

use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use xamine_protocol::ObjectKind;

use super::{
    digest::digest,
    model::{Model, Shape},
};

/// How alike two elements must be if they have the same parent, and if they do not.
const MIN_SIMILARITY_SAME_PARENT: f64 = 0.3;
const MIN_SIMILARITY_OTHER_PARENT: f64 = 0.6;
/// Each new element is compared with at most this many old ones.
const MAX_CANDIDATES: usize = 100;

pub(super) struct Matching {
    pub new_of_old: Vec<Option<usize>>,
    pub old_of_new: Vec<Option<usize>>,
}

struct Matcher<'m> {
    old: &'m Model<'m, 'm>,
    new: &'m Model<'m, 'm>,
    pairs: Matching,
}

impl Matching {
    pub fn new<'m>(old: &'m Model<'m, 'm>, new: &'m Model<'m, 'm>) -> Self {
        let pairs = Self {
            new_of_old: vec![None; old.objects.len()],
            old_of_new: vec![None; new.objects.len()],
        };
        let mut matcher = Matcher { old, new, pairs };
        matcher.pair(0, 0);
        matcher.pair_unique(|model, index| {
            let object = &model.objects[index];
            object.name.map(|name| digest((name, object.identity)))
        });
        matcher.pair_unique(|model, index| Some(model.digest_of(index)));
        for index in 0..new.objects.len() {
            matcher.pair_children(index);
        }
        // These have moved to another parent, or their parent is new.
        for index in 0..new.objects.len() {
            if matcher.pairs.old_of_new[index].is_none() {
                matcher.pair_most_alike(
                    0..old.objects.len(),
                    &[index],
                    MIN_SIMILARITY_OTHER_PARENT,
                );
            }
            matcher.pair_children(index);
        }
        matcher.pairs
    }
}

/// Returns the indexes of the items that two lists have in common, and in the same order.
pub(super) fn common_items<T: Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let runs = capture_diff_slices(Algorithm::Myers, old, new);
    let equal = runs.into_iter().filter(|run| matches!(run, DiffOp::Equal { .. }));
    equal.flat_map(|run| run.old_range().zip(run.new_range())).collect()
}

impl<'m> Matcher<'m> {
    fn pair(&mut self, old: usize, new: usize) {
        self.pairs.new_of_old[old] = Some(new);
        self.pairs.old_of_new[new] = Some(old);
    }

    /// Pairs the elements that are the only ones in their texts with some mark.
    fn pair_unique(&mut self, mark: impl Fn(&Model, usize) -> Option<u64>) {
        let groups = |model: &Model, partners: &[Option<usize>]| {
            let free = (0..partners.len()).filter(|index| {
                partners[*index].is_none() && model.objects[*index].kind == ObjectKind::Element
            });
            free.filter_map(|index| Some((mark(model, index)?, index))).into_group_map()
        };
        let old = groups(self.old, &self.pairs.new_of_old);
        for (mark, new) in groups(self.new, &self.pairs.old_of_new) {
            if let (Some(&[old]), &[new]) = (old.get(&mark).map(Vec::as_slice), new.as_slice()) {
                self.pair(old, new);
            }
        }
    }

    fn pair_children(&mut self, parent: usize) {
        let Some(old_parent) = self.pairs.old_of_new[parent] else { return };
        let (old, new) = (self.old, self.new);
        for member in
            new.objects[parent].members.iter().filter(|member| member.shape != Shape::Whole)
        {
            let Some(earlier) =
                old.objects[old_parent].member(member.id).filter(|own| own.shape == member.shape)
            else {
                continue;
            };
            let free = |pairs: &Matching| {
                let free = |children: &[usize], partners: &[Option<usize>]| {
                    children
                        .iter()
                        .copied()
                        .filter(|child| partners[*child].is_none())
                        .collect_vec()
                };
                (
                    free(&earlier.children, &pairs.new_of_old),
                    free(&member.children, &pairs.old_of_new),
                )
            };
            let (olds, news) = free(&self.pairs);
            let marks = |model: &Model, children: &[usize]| {
                let mark = |child: &usize| match &model.objects[*child] {
                    object if object.kind == ObjectKind::Dictionary => object.identity,
                    _ => model.digest_of(*child),
                };
                children.iter().map(mark).collect_vec()
            };
            for (one, other) in common_items(&marks(old, &olds), &marks(new, &news)) {
                self.pair(olds[one], news[other]);
            }
            let (olds, news) = free(&self.pairs);
            self.pair_most_alike(olds.into_iter(), &news, MIN_SIMILARITY_SAME_PARENT);
            // What is left on both sides was edited in place, however much of it has changed.
            let (olds, news) = free(&self.pairs);
            if olds.len() == news.len() {
                for (one, other) in olds.into_iter().zip(news) {
                    let has_two_names =
                        old.objects[one].name.is_some() && new.objects[other].name.is_some();
                    if self.can_pair(one, other) && !has_two_names {
                        self.pair(one, other);
                    }
                }
            }
        }
    }

    fn pair_most_alike(
        &mut self,
        olds: impl Iterator<Item = usize> + Clone,
        news: &[usize],
        least: f64,
    ) {
        let mut candidates = Vec::new();
        for &new in news {
            let own = features(self.new, new);
            for old in olds.clone().filter(|old| self.can_pair(*old, new)).take(MAX_CANDIDATES) {
                let other = features(self.old, old);
                let likeness = 2.0 * own.intersection(&other).count() as f64
                    / (own.len() + other.len()) as f64;
                if likeness >= least {
                    candidates.push((likeness, old, new));
                }
            }
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, old, new) in candidates {
            if self.can_pair(old, new) {
                self.pair(old, new);
            }
        }
    }

    fn can_pair(&self, old: usize, new: usize) -> bool {
        let (one, other) = (&self.old.objects[old], &self.new.objects[new]);
        self.pairs.new_of_old[old].is_none()
            && self.pairs.old_of_new[new].is_none()
            && one.kind == ObjectKind::Element
            && one.identity == other.identity
    }
}

fn features(model: &Model, index: usize) -> HashSet<u64> {
    let object = &model.objects[index];
    let members = object.members.iter().filter(|member| member.shape == Shape::Whole);
    let descendants = (index + 1..object.end).map(|descendant| model.digest_of(descendant));
    members
        .map(|member| digest((member.id, member.digest)))
        .chain(descendants)
        .chain(object.name.map(digest))
        .collect()
}
