//! The judgement of `stack` and `profile`, on samples that are written here.

use proptest::{collection::vec, prelude::*};
use xamine_driver::Location;
use xamine_protocol::{FrameworkMethods, RecordedTrace, TickSpan, TracedThread};
use xamine_trace::{Frame, Method, Module, Sample, SampleTrace, Span};

use crate::{Profile, Threads, stacks::Stacks};

const UI_THREAD: u64 = 7;
/// Each stack goes from the innermost frame to the outermost. A method's first word is its assembly.
const IDLE: &str = "Ui.Loop.Wait Ui.Loop.Run Shop.Program.Main";
const EXPORT: &str = "Shop.Writer.Format Shop.Order.Export Ui.Button.Click Xamine.Probe.Input.Send Ui.Loop.Run Shop.Program.Main";
const SLEEP: &str = "System.Threading.Thread.Sleep Shop.Order.Load Ui.Loop.Run Shop.Program.Main";
const LAYOUT: &str = "Ui.Panel.Place Ui.Layout.Pass Ui.Loop.Run Shop.Program.Main";
const PROBE: &str = "System.String.Concat Xamine.Probe.Hooks.Note Ui.Layout.Pass Ui.Loop.Run";
const DIALOG: &str = "Ui.Loop.Wait Ui.Loop.Run Shop.Order.Ask Ui.Loop.Run Shop.Program.Main";

/// Each part is a stack, for how many milliseconds it lasts, and how far apart its samples are.
fn sampled(parts: &[(&str, u64, u64)]) -> Stacks {
    let mut stacks = Stacks {
        trace: SampleTrace { ticks_per_second: 1000, ..Default::default() },
        recorded: RecordedTrace {
            ui_threads: vec![TracedThread { os_id: Some(UI_THREAD), ..Default::default() }],
            landmarks: FrameworkMethods {
                loops: vec!["Ui.Loop.Run".into()],
                idle: vec!["Ui.Loop.Wait".into()],
                layout: vec!["Ui.Layout".into()],
                rendering: Vec::new(),
            },
            ..Default::default()
        },
        app_frames: Default::default(),
        locking_frames: Default::default(),
    };
    let mut now = 0;
    for (index, &(text, millis, apart)) in parts.iter().enumerate() {
        let frames = text.split(' ').map(|name| add_frame(&mut stacks, name)).collect();
        stacks.trace.stacks.push(frames);
        let is_managed = ![IDLE, SLEEP, DIALOG].contains(&text);
        let times = (now..now + millis).step_by(apart as usize);
        let samples = times.map(|timestamp| Sample { timestamp, stack: index as u32, is_managed });
        stacks.trace.threads.entry(UI_THREAD).or_default().extend(samples);
        now += millis;
    }
    stacks
}

fn add_frame(stacks: &mut Stacks, name: &str) -> Frame {
    let frame = Frame { method: stacks.trace.methods.len(), il_offset: Some(0) };
    let (type_name, own) = name.rsplit_once('.').unwrap();
    let mut method = Method::default();
    (method.type_name, method.name, method.module) =
        (type_name.into(), own.into(), frame.method as u64);
    stacks.trace.modules.insert(method.module, Module { name: type_name.into() });
    stacks.trace.methods.push(method);
    if name.starts_with("Shop.") {
        let file = format!("{}.cs", &type_name[5..]);
        let source = Location { file, line: 9, column: 1, inherited: false, stale: false };
        stacks.app_frames.insert(frame, Some(source));
    }
    frame
}

fn profile(stacks: &Stacks) -> String {
    Profile::of(stacks).unwrap().lines(6).join("\n")
}

#[test]
fn samples_are_weighed_by_their_times() {
    let stacks = sampled(&[
        (IDLE, 50, 1),
        (EXPORT, 1200, 4),
        (SLEEP, 600, 1),
        (DIALOG, 300, 1),
        (LAYOUT, 90, 1),
        (IDLE, 51, 1),
    ]);
    let expected = "UI thread busy 1,890 of 2,290 ms
  1,199 ms  Writer.Format  Writer.cs:9  from Order.Export
    601 ms  Order.Load  Order.cs:9  sleeping in Thread.Sleep
     90 ms  layout
1 stall: 1,800 ms in Writer.Format";
    assert_eq!(profile(&stacks), expected);
}

#[test]
fn the_work_of_the_probe_and_of_the_runtime_is_not_the_apps() {
    let mut stacks = sampled(&[(EXPORT, 400, 1), (PROBE, 500, 1), (LAYOUT, 300, 1), (IDLE, 1, 1)]);
    stacks.recorded.ui_threads[0].own_work.push(TickSpan { start: 899, end: 1200 });
    stacks.trace.pauses.push(Span { start: 10, end: 110 });
    stacks.trace.compiling.insert(UI_THREAD, vec![Span { start: 200, end: 250 }]);
    stacks.trace.collections = 2;
    let expected = "UI thread busy 399 of 1,200 ms
  249 ms  Writer.Format  Writer.cs:9  from Order.Export
  100 ms  garbage collection  2 collections
   50 ms  compiling code for its first run
1 stall: 399 ms in Writer.Format";
    assert_eq!(profile(&stacks), expected);
}

#[test]
fn a_stack_says_what_its_thread_does() {
    let lines = |text, blocked_ms| {
        let mut stacks = sampled(&[(text, 9, 1)]);
        stacks.recorded.ui_threads[0] = TracedThread { blocked_ms, ..Default::default() };
        Threads::of(&stacks, false).lines(false).join("\n")
    };
    let spinning = "the UI thread has been spinning for 12 s
  Writer.Format  Writer.cs:9
  Order.Export  Order.cs:9
  ... 3 frames of Ui, Xamine
  Program.Main  Program.cs:9";
    assert_eq!(lines(EXPORT, 12_400), spinning);
    assert!(
        lines(SLEEP, 90).starts_with("the UI thread is sleeping in Thread.Sleep\n  Order.Load")
    );
    assert!(lines(DIALOG, 0).starts_with("the UI thread is idle\n  Order.Ask"));
}

proptest! {
    #[test]
    fn the_costs_add_up_to_the_busy_time(parts in vec((prop::sample::select(vec![IDLE, EXPORT, SLEEP, LAYOUT, PROBE]), 1..400u64, 1..9u64), 1..8)) {
        let profile = Profile::of(&sampled(&parts)).unwrap();
        prop_assert_eq!(profile.costs.iter().map(|cost| cost.ms).sum::<u64>(), profile.busy_ms);
        prop_assert!(profile.stalls.iter().map(|stall| stall.ms).sum::<u64>() <= profile.busy_ms);
        prop_assert!(profile.busy_ms <= profile.elapsed_ms);
    }
}
