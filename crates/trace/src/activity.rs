//! What a thread is doing, by the methods of .NET that are on top of its stack.

use serde::Serialize;

use crate::Method;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Activity {
    /// The thread waits for input.
    Idle,
    /// The thread runs code.
    Running,
    Sleep,
    Task,
    Lock,
    /// The thread waits for a file, a pipe or the network.
    Io,
    /// The thread waits for an event, a thread or a process.
    Wait,
    /// The thread is in native code, which may be running or waiting.
    Native,
}

/// The methods of each type in which a thread does this.
const KNOWN: &[(Activity, &str, &[&str])] = &[
    (Activity::Task, "System.Threading.Tasks.Task", &["InternalWait", "SpinThenBlockingWait"]),
    (Activity::Task, "System.Threading.Tasks.Task", &["Wait", "WaitAll", "WaitAny"]),
    (Activity::Lock, "System.Threading.Monitor", &["Enter", "TryEnter", "ReliableEnter"]),
    (Activity::Lock, "System.Threading.Lock", &["Enter", "TryEnter"]),
    (Activity::Lock, "System.Threading.SemaphoreSlim", &["Wait"]),
    (Activity::Lock, "System.Threading.SpinLock", &["Enter", "ContinueTryEnter"]),
    (Activity::Lock, "System.Threading.ReaderWriterLockSlim", &["Enter", "TryEnter"]),
    (Activity::Running, "System.Threading.SpinWait", &["Spin"]),
    (Activity::Sleep, "System.Threading.Thread", &["Sleep"]),
    (Activity::Wait, "System.Threading.Thread", &["Join"]),
    (Activity::Wait, "System.Threading.Monitor", &["Wait"]),
    (Activity::Wait, "System.Threading.WaitHandle", &["Wait"]),
    (Activity::Wait, "System.Threading.ManualResetEventSlim", &["Wait"]),
    (Activity::Wait, "System.Diagnostics.Process", &["WaitForExit"]),
];
const IO_NAMESPACES: [&str; 2] = ["System.IO", "System.Net"];

impl Activity {
    /// `methods` are those that the app's code has called, outermost first. The outermost wait decides, because a
    /// task waits for an event, and a lock may sleep.
    pub fn of<'m>(methods: impl IntoIterator<Item = &'m Method>, is_managed: bool) -> Self {
        let known = methods.into_iter().find_map(|method| {
            let is_listed = |(_, type_name, starts): &&(_, &str, &[&str])| {
                // A method such as WaitAsync only starts a wait.
                method.is_in(type_name)
                    && !method.name.contains("Async")
                    && starts.iter().any(|start| method.name.starts_with(start))
            };
            let is_io = !is_managed && IO_NAMESPACES.iter().any(|scope| method.is_in(scope));
            KNOWN
                .iter()
                .find(is_listed)
                .map(|(activity, ..)| *activity)
                .or(is_io.then_some(Self::Io))
        });
        known.unwrap_or(if is_managed { Self::Running } else { Self::Native })
    }

    /// Completes "the thread is".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Sleep => "sleeping",
            Self::Task => "waiting for a task",
            Self::Lock => "waiting for a lock",
            Self::Io => "waiting for I/O",
            Self::Wait => "waiting",
            Self::Native => "in native code",
        }
    }
}

#[test]
fn the_outermost_wait_decides() {
    let of = |names: &[&str], is_managed| {
        Activity::of(&names.iter().copied().map(Method::named).collect::<Vec<_>>(), is_managed)
    };
    let [task, event, sleep] = [
        "System.Threading.Tasks.Task.InternalWaitCore",
        "System.Threading.ManualResetEventSlim.Wait",
        "System.Threading.Thread.Sleep",
    ];
    let result = "System.Threading.Tasks.Task`1[System.__Canon].get_Result";
    assert_eq!(of(&[result, task, event], false), Activity::Task);
    assert_eq!(of(&["System.Net.Http.HttpClient.Send", task, event], false), Activity::Io);
    assert_eq!(of(&["System.Threading.SpinWait.SpinUntil", sleep], false), Activity::Running);
    assert_eq!(of(&["System.Threading.Monitor.Enter_Slowpath"], false), Activity::Lock);
    assert_eq!(of(&["System.IO.StringWriter.Write"], true), Activity::Running);
    assert_eq!([of(&[sleep], false), of(&[], false)], [Activity::Sleep, Activity::Native]);
}
