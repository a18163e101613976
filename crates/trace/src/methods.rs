//! The compiled methods that the runtime lists at the end of a trace, which give addresses their names.

use rustc_hash::FxHashMap;
use xamine_base::Result;

use crate::{
    names,
    nettrace::{Bytes, Event},
};

const METHOD: u32 = 144;
const OFFSET_MAP: u32 = 150;
const MODULE: u32 = 154;
const IS_DYNAMIC: u32 = 1;
/// The three highest offsets stand for a prolog, an epilog and code without a source.
const FIRST_SPECIAL_OFFSET: u32 = u32::MAX - 2;
/// The method that the app has called may have been inlined, and then the stack has only these.
const PUBLIC_NAMES: [(&str, &str); 6] = [
    ("Task.GetResultCore", "Task.Result"),
    ("Task.InternalWait", "Task.Wait"),
    ("TaskAwaiter.HandleNonSuccess", "TaskAwaiter.GetResult"),
    ("Monitor.Enter", "Monitor.Enter"),
    ("Monitor.ReliableEnter", "Monitor.Enter"),
    ("Thread.Sleep", "Thread.Sleep"),
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Module {
    /// The name of its file without the extension, which is that of its assembly.
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Method {
    /// The runtime's name, with the namespace and any generic arguments.
    pub type_name: String,
    pub name: String,
    pub module: u64,
    pub token: u32,
    /// The runtime made it, as for a call of native code.
    pub is_stub: bool,
    start: u64,
    size: u32,
    /// Each offset in the machine code with its offset in the IL, in the order of the first.
    offsets: Vec<(u32, u32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Frame {
    /// An index into the trace's methods.
    pub method: usize,
    /// Precompiled code has none.
    pub il_offset: Option<u32>,
}

#[derive(Default)]
pub(crate) struct MethodTable {
    pub methods: Vec<Method>,
    pub modules: FxHashMap<u64, Module>,
    /// A method's offsets come just before the method, with its id.
    pending_offsets: (u64, Vec<(u32, u32)>),
}

impl Method {
    /// Returns the name that its source has, such as `OrderViewModel.Load` for the state machine of that method.
    pub fn source_name(&self) -> String {
        let name = names::member_name(&self.type_name, &self.name);
        let public = PUBLIC_NAMES.iter().find(|(inner, _)| name.starts_with(inner));
        match public.filter(|_| self.is_in("System")) {
            Some((_, public)) => (*public).to_owned(),
            None if self.is_lambda() => format!("a lambda in {name}"),
            None => name,
        }
    }

    pub fn is_lambda(&self) -> bool {
        names::is_lambda(&self.name) || names::is_lambda(&self.type_name)
    }

    /// Returns whether it is in this type or in one of this namespace, or is this method of a type.
    pub fn is_in(&self, scope: &str) -> bool {
        let type_name = self.type_name.split(['`', '[']).next().unwrap_or_default();
        let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with(['.', '+']);
        let method = || scope.strip_prefix(type_name)?.strip_prefix('.');
        type_name.strip_prefix(scope).is_some_and(is_boundary) || method() == Some(&self.name)
    }

    fn il_offset(&self, address: u64) -> Option<u32> {
        let past = self.offsets.partition_point(|(own, _)| u64::from(*own) <= address - self.start);
        // A prolog counts as the first statement.
        self.offsets.get(past.saturating_sub(1)).map(|(_, offset)| *offset)
    }
}

impl MethodTable {
    /// Takes an event of the runtime's rundown. Only the methods that `is_used` by their addresses are kept.
    pub fn note(&mut self, event: Event<'_>, is_used: impl Fn(u64, u32) -> bool) -> Result<()> {
        let mut fields = event.payload;
        match event.id {
            OFFSET_MAP => self.note_offsets(fields)?,
            METHOD => {
                let (id, module) = (fields.u64()?, fields.u64()?);
                let (start, size) = (fields.u64()?, fields.u32()?);
                let (token, flags) = (fields.u32()?, fields.u32()?);
                let (owner, mut offsets) = std::mem::take(&mut self.pending_offsets);
                if is_used(start, size) {
                    offsets.retain(|(_, offset)| owner == id && *offset < FIRST_SPECIAL_OFFSET);
                    offsets.sort_by_key(|(native, _)| *native);
                    let (type_name, name) = (fields.text()?, fields.text()?);
                    let is_stub = flags & IS_DYNAMIC != 0;
                    let method =
                        Method { type_name, name, module, token, is_stub, start, size, offsets };
                    self.methods.push(method);
                }
            }
            MODULE => {
                let id = fields.u64()?;
                // The assembly's id, the flags and a reserved field come before the path.
                fields.take(16)?;
                let path = fields.text()?;
                let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
                let name = [".dll", ".exe"].iter().find_map(|end| file.strip_suffix(end));
                self.modules.insert(id, Module { name: name.unwrap_or(file).to_owned() });
            }
            _ => {}
        }
        Ok(())
    }

    /// Call this once, before [`Self::frame_at`].
    pub fn sort(&mut self) {
        self.methods.sort_by_key(|method| method.start);
    }

    /// Returns `None` for native code.
    pub fn frame_at(&self, address: u64) -> Option<Frame> {
        let index = self.methods.partition_point(|own| own.start <= address).checked_sub(1)?;
        let method = &self.methods[index];
        (address - method.start < u64::from(method.size))
            .then(|| Frame { method: index, il_offset: method.il_offset(address) })
    }

    /// A long method's offsets come in several events.
    fn note_offsets(&mut self, mut fields: Bytes<'_>) -> Result<()> {
        let id = fields.u64()?;
        // The id of the code's version and its extent come before the count.
        fields.take(9)?;
        let count = usize::from(fields.u16()?);
        let (mut il, mut native) = (fields.part(4 * count)?, fields.part(4 * count)?);
        if self.pending_offsets.0 != id {
            self.pending_offsets = (id, Vec::new());
        }
        for _ in 0..count {
            self.pending_offsets.1.push((native.u32()?, il.u32()?));
        }
        Ok(())
    }
}

#[cfg(test)]
impl Method {
    /// `full_name` has the type, a dot and the method.
    pub(crate) fn named(full_name: &str) -> Self {
        let (type_name, name) = full_name.rsplit_once('.').unwrap();
        Self { type_name: type_name.into(), name: name.into(), ..Default::default() }
    }
}

#[test]
fn a_scope_is_a_namespace_a_type_or_a_method() {
    let method = Method::named("System.Threading.Tasks.Task`1[System.__Canon].get_Result");
    let task = "System.Threading.Tasks.Task";
    for scope in ["System", task, &format!("{task}.get_Result")] {
        assert!(method.is_in(scope), "{scope}");
    }
    for scope in ["Sys", &format!("{task}Factory"), &format!("{task}.Wait"), ""] {
        assert!(!method.is_in(scope), "{scope}");
    }
}
