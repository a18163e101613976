//! What each class of a heap is to the app.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_protocol::{DumpedType, HeapTypeFact, HeapTypesCall, ViewKind};
use xamine_trace::{Heap, HeapType, Object};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Window,
    View,
    ViewModel,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Class {
    pub kind: Option<Kind>,
    pub is_app: bool,
    pub is_probe: bool,
    /// What an object of it holds is in use if the object is: it is a collection, or data of the app's.
    pub owns_contents: bool,
}

/// There is one for each of the heap's types.
pub(super) struct Classes(Vec<Class>);

impl Classes {
    /// Also gives the heap's nested classes their full names.
    pub fn read(app: &mut App, heap: &mut Heap, view_models: &BTreeSet<u64>) -> Result<Self> {
        let types =
            heap.types.iter().map(dumped).filter(|own| !own.name.is_empty()).unique().collect();
        let facts = app.call(HeapTypesCall { types })?.facts;
        Ok(Self::new(&mut heap.types, &facts, view_models))
    }

    pub fn new(
        types: &mut [HeapType],
        facts: &[HeapTypeFact],
        view_models: &BTreeSet<u64>,
    ) -> Self {
        let app_names: BTreeSet<_> =
            facts.iter().filter(|fact| fact.is_app).map(|fact| fact.dumped.name.as_str()).collect();
        let is_app = |name: &str| app_names.contains(name);
        let facts: FxHashMap<_, _> = facts.iter().map(|fact| (&fact.dumped, fact)).collect();
        let class = |own: &mut HeapType| {
            let is_array = own.name.ends_with("[]");
            let fact = facts.get(&dumped(own)).filter(|_| !is_array);
            if let Some(fact) = fact {
                own.name.replace_range(..fact.dumped.name.len(), &fact.full_name);
            }
            let HeapType { handle, name, .. } = &*own;
            let is_own = fact.is_some_and(|fact| fact.is_app);
            let is_view_model = view_models.contains(handle)
                || (is_own && without_arguments(name).ends_with("ViewModel"));
            // A package's generic class with an argument of the app's is nearly always a collection.
            let is_collection = name.starts_with("System.Collections.")
                || (!name.starts_with("System.")
                    && name.split(['[', ',', ']']).skip(1).any(is_app));
            Class {
                kind: match fact.and_then(|fact| fact.view) {
                    Some(ViewKind::Window) => Some(Kind::Window),
                    Some(ViewKind::View) => Some(Kind::View),
                    None => is_view_model.then_some(Kind::ViewModel),
                },
                is_app: is_own,
                is_probe: !is_own && name.split('[').any(|part| part.starts_with("Xamine.")),
                owns_contents: (is_array || is_collection || is_own)
                    && !fact.is_some_and(|fact| fact.is_delegate),
            }
        };
        Self(types.iter_mut().map(class).collect())
    }

    pub fn of(&self, heap: &Heap, object: Object) -> Class {
        self.0[heap.type_index(object)]
    }
}

pub(super) fn dumped(own: &HeapType) -> DumpedType {
    DumpedType { name: without_arguments(&own.name).to_owned(), token: own.token }
}

fn without_arguments(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}
