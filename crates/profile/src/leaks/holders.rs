//! Groups the objects that are alive and not in use by what holds them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use xamine_trace::{Heap, Object, Paths, Reach, RootKind};

use super::{Kind, classes::Classes};

/// What stays the same in a path while its collections grow.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Holder {
    /// The name of the static field at its root, unless the path passes an object that is on screen.
    root: Option<String>,
    /// The classes on the way, each once, from the last object that is on screen. Arrays are left out.
    through: Vec<String>,
    /// The class of the first object that is not in use.
    pub held: String,
}

pub(super) struct Group {
    pub holder: Holder,
    /// Those with the shortest paths come first.
    pub objects: Vec<Object>,
}

pub(super) struct Survivors<'h> {
    pub groups: Vec<Group>,
    pub paths: Paths<'h>,
    /// The elements of open windows, and their data contexts.
    pub on_screen: Reach,
    pub held_by_probe: usize,
}

impl<'h> Survivors<'h> {
    pub fn find(heap: &'h Heap, classes: &Classes, in_use_type: u64) -> Self {
        let class = |object| classes.of(heap, object);
        let lists = heap.objects().filter(|object| heap.type_of(*object).handle == in_use_type);
        let listed: Vec<_> = lists.flat_map(|list| heap.references(list)).collect();
        let mut is_listed = vec![false; heap.objects().len()];
        listed.iter().for_each(|object| is_listed[*object as usize] = true);
        let on_screen = heap.reach(listed.iter().copied(), |object| is_listed[object as usize]);
        // A view model is in use while one on screen owns it. An event subscription does not count as ownership.
        let owned = heap.reach(listed, |object| {
            let is_view = matches!(class(object).kind, Some(Kind::Window | Kind::View));
            class(object).owns_contents && (on_screen.has(object) || !is_view)
        });
        let is_unused =
            |object| class(object).kind.is_some() && !on_screen.has(object) && !owned.has(object);

        let paths = heap.paths(|object| !class(object).is_probe);
        let (reached, unreached): (Vec<_>, Vec<_>) =
            heap.objects().filter(|object| is_unused(*object)).partition(|own| paths.has(*own));
        let mut held_by_probe = 0;
        if !unreached.is_empty() {
            let alive = heap.reach(heap.roots.iter().map(|root| root.object), |_| true);
            held_by_probe = unreached.into_iter().filter(|object| alive.has(*object)).count();
        }

        let mut holders = Holders { known: FxHashMap::default(), all: Vec::new() };
        let mut groups = BTreeMap::<Holder, Vec<(usize, Object)>>::new();
        for object in reached {
            let (index, depth) = holders.of(object, &paths, |holder, object| {
                let name = &heap.type_of(object).name;
                if is_unused(object) {
                    Some(Holder { held: name.clone(), ..holder.clone() })
                } else if on_screen.has(object) {
                    Some(Holder { through: vec![name.clone()], ..Default::default() })
                } else if !name.ends_with("[]") && !holder.through.contains(name) {
                    let through = [&holder.through[..], std::slice::from_ref(name)].concat();
                    Some(Holder { through, ..holder.clone() })
                } else {
                    None
                }
            });
            groups.entry(holders.all[index].clone()).or_default().push((depth, object));
        }
        let groups = groups.into_iter().map(|(holder, mut objects)| {
            objects.sort_unstable();
            Group { holder, objects: objects.into_iter().map(|(_, object)| object).collect() }
        });
        Self { groups: groups.collect(), paths, on_screen, held_by_probe }
    }
}

/// Remembers each object on the way, since thousands of paths may share a long list.
struct Holders {
    /// The index of each object's holder, and the length of its path.
    known: FxHashMap<Object, (usize, usize)>,
    all: Vec<Holder>,
}

impl Holders {
    /// `extended` returns the holder with one more object, unless that changes nothing.
    fn of(
        &mut self,
        object: Object,
        paths: &Paths<'_>,
        extended: impl Fn(&Holder, Object) -> Option<Holder>,
    ) -> (usize, usize) {
        let way = std::iter::successors(Some(object), |own| paths.parent(*own));
        let new: Vec<_> = way.take_while(|own| !self.known.contains_key(own)).collect();
        let first_known = new.last().map_or(Some(object), |last| paths.parent(*last));
        let (mut index, mut depth) = match first_known {
            Some(known) => self.known[&known],
            None => {
                let root = new.last().and_then(|last| match &paths.root_of(*last)?.kind {
                    RootKind::Static(field) => Some(field.clone()),
                    RootKind::Handle | RootKind::Stack => None,
                });
                self.all.push(Holder { root, ..Default::default() });
                (self.all.len() - 1, 0)
            }
        };
        for object in new.into_iter().rev() {
            let holder = Some(&self.all[index]).filter(|holder| holder.held.is_empty());
            if let Some(longer) = holder.and_then(|holder| extended(holder, object)) {
                self.all.push(longer);
                index = self.all.len() - 1;
            }
            depth += 1;
            self.known.insert(object, (index, depth));
        }
        (index, depth)
    }
}
