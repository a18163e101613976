//! Finds what keeps an object alive, and what it keeps alive.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Heap, Object, Root};

const NOT_REACHED: Object = Object::MAX;

/// The objects that a search has reached, each with the one that it came from.
pub struct Reach {
    /// An object at which the search began is its own parent.
    parents: Vec<Object>,
}

/// A shortest path to each object, from the best kind of root that has one.
pub struct Paths<'h> {
    reach: Reach,
    roots: FxHashMap<Object, &'h Root>,
}

impl Heap {
    /// Searches breadth first. It reaches no object for which `may_enter` is false.
    pub fn reach(
        &self,
        starts: impl IntoIterator<Item = Object>,
        may_enter: impl Fn(Object) -> bool,
    ) -> Reach {
        let mut reach = Reach { parents: vec![NOT_REACHED; self.objects().len()] };
        reach.extend(self, starts, may_enter);
        reach
    }

    pub fn paths(&self, may_enter: impl Fn(Object) -> bool) -> Paths<'_> {
        let mut reach = self.reach([], &may_enter);
        let mut roots = FxHashMap::default();
        for of_a_kind in self.roots.chunk_by(|one, other| one.kind.rank() == other.kind.rank()) {
            for root in of_a_kind {
                roots.entry(root.object).or_insert(root);
            }
            reach.extend(self, of_a_kind.iter().map(|root| root.object), &may_enter);
        }
        Paths { reach, roots }
    }

    /// Returns the size of these objects, and of all that only they keep alive.
    pub fn retained_bytes(&self, objects: &[Object]) -> u64 {
        let mut is_given = vec![false; self.objects().len()];
        objects.iter().for_each(|object| is_given[*object as usize] = true);
        let roots = self.roots.iter().map(|root| root.object);
        let others = self.reach(roots, |object| !is_given[object as usize]);
        let own = self.reach(objects.iter().copied(), |object| !others.has(object));
        self.objects().filter(|object| own.has(*object)).map(|object| self.bytes(object)).sum()
    }
}

impl Reach {
    pub fn has(&self, object: Object) -> bool {
        self.parents[object as usize] != NOT_REACHED
    }

    fn extend(
        &mut self,
        heap: &Heap,
        starts: impl IntoIterator<Item = Object>,
        may_enter: impl Fn(Object) -> bool,
    ) {
        let mut pending = VecDeque::new();
        let mut visit = |object: Object, parent: Object, pending: &mut VecDeque<Object>| {
            if !self.has(object) && may_enter(object) {
                self.parents[object as usize] = parent;
                pending.push_back(object);
            }
        };
        starts.into_iter().for_each(|start| visit(start, start, &mut pending));
        while let Some(parent) = pending.pop_front() {
            heap.references(parent).for_each(|object| visit(object, parent, &mut pending));
        }
    }
}

impl<'h> Paths<'h> {
    pub fn has(&self, object: Object) -> bool {
        self.reach.has(object)
    }

    /// Returns the object before this one on its path.
    pub fn parent(&self, object: Object) -> Option<Object> {
        let parent = self.reach.parents[object as usize];
        (parent != object && parent != NOT_REACHED).then_some(parent)
    }

    /// Returns the root that holds this object directly.
    pub fn root_of(&self, object: Object) -> Option<&'h Root> {
        self.roots.get(&object).copied()
    }

    /// Returns the root, and the objects from the root's to this one.
    pub fn to(&self, object: Object) -> Option<(&'h Root, Vec<Object>)> {
        let start = self.has(object).then_some(object);
        let mut path: Vec<_> = std::iter::successors(start, |own| self.parent(*own)).collect();
        path.reverse();
        Some((self.root_of(*path.first()?)?, path))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::heap::tests::{dump, graphs};

    /// Returns each object's distance from the first, without passing `avoided`.
    fn distances(graph: &[Vec<Object>], avoided: Option<usize>) -> Vec<Option<usize>> {
        let mut found = vec![None; graph.len()];
        found[0] = (avoided != Some(0)).then_some(0);
        for distance in 0..graph.len() {
            for (from, references) in graph.iter().enumerate() {
                for to in references.iter().map(|to| *to as usize) {
                    if found[from] == Some(distance) && avoided != Some(to) {
                        found[to] = found[to].or(Some(distance + 1));
                    }
                }
            }
        }
        found
    }

    proptest! {
        #[test]
        fn each_path_is_a_shortest_one(graph in graphs()) {
            let heap = Heap::read(&dump(&graph).finish()[..]).unwrap();
            let paths = heap.paths(|_| true);
            for (object, distance) in (0..).zip(distances(&graph, None)) {
                let path = paths.to(object).map(|(_, path)| path);
                prop_assert_eq!(path.as_ref().map(|path| path.len() - 1), distance);
                for step in path.unwrap_or_default().windows(2) {
                    prop_assert!(graph[step[0] as usize].contains(&step[1]));
                }
            }
        }

        #[test]
        fn an_object_retains_what_would_go_with_it(graph in graphs(), chosen in any::<prop::sample::Index>()) {
            let heap = Heap::read(&dump(&graph).finish()[..]).unwrap();
            let chosen = chosen.index(graph.len());
            let [with, without] = [None, Some(chosen)].map(|avoided| distances(&graph, avoided));
            prop_assume!(with[chosen].is_some());
            let going = (0..graph.len()).filter(|own| with[*own].is_some() && without[*own].is_none());
            prop_assert_eq!(heap.retained_bytes(&[chosen as Object]), going.map(|own| own as u64 + 1).sum::<u64>());
        }
    }
}
