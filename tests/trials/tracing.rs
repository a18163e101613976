//! `stack`, `profile` and `leaks` beside Microsoft's tools, which also check Xamine's readers.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::BufReader,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;
use xamine_trace::{Heap, SampleTrace, Span};

use crate::{
    harness::{Setup, Text, User, eventually, root},
    speed::{median, millis},
};

crate::cases!(stack, overhead, large_heap, readers);

const TOOLS_VERSION: &str = "10.0.750501";
const HEAP_PROVIDER: &str = "Microsoft-Windows-DotNETRuntime:0x1980001:5";

fn timed(warm_up: usize, runs: usize, mut work: impl FnMut()) -> f64 {
    median(std::iter::repeat_with(|| millis(&mut work)).skip(warm_up).take(runs).collect())
}

fn stack(setup: Setup) {
    let app = setup.start("large");
    let [snapshot, stack] = ["snapshot", "stack"].map(|line| timed(10, 15, || _ = app.ok(line)));
    println!(
        "\nsnapshot {snapshot:.0} ms, stack {stack:.0} ms; the goal is {:.0}",
        (5.0 * snapshot).max(300.0)
    );
}

fn overhead(setup: Setup) {
    let sample = User::new();
    let project = if setup.flavor.is_wpf() { "Orders.Wpf" } else { "Orders.Avalonia" };
    sample
        .ok(&format!("launch '{}' --timeout 300", root().join("samples").join(project).display()));
    let work = "act 'fill #search a' 'select #orders --index 0' 'fill #search \"\"' 'select #orders --index 1' 'resize 900x600' 'resize 1000x640'";
    compare("the sample", &sample, 9, || millis(|| _ = sample.ok(work)));
    drop(sample);

    let app = setup.start("troubles");
    compare("a stall of 2,000 rows", &app, 5, || {
        app.value("click #fill")["blockedMs"].as_f64().unwrap_or(200.0)
    });
}

/// Measures in turn with and without a profile, so that both meet the same machine.
fn compare(name: &str, app: &User, rounds: usize, measure: impl Fn() -> f64) {
    let has_trace =
        || app.files("sessions").iter().any(|file| file.extension() == Some("nettrace".as_ref()));
    let (mut plain, mut profiled) = (Vec::new(), Vec::new());
    for _ in 0..3 + rounds {
        plain.push(measure());
        let mut profile = app.command("profile --seconds 300").spawn().unwrap();
        eventually("the profile runs", has_trace);
        profiled.push(measure());
        profile.kill().unwrap();
        profile.wait().unwrap();
        // The runtime lists its methods after the client has gone.
        app.ok("stack");
    }
    let [plain, profiled] = [plain, profiled].map(|mut times| median(times.split_off(3)));
    println!(
        "\n{name}: {plain:.0} ms, and {profiled:.0} ms in a profile, {:.0}% more",
        100.0 * (profiled / plain - 1.0)
    );
}

fn large_heap(setup: Setup) {
    let app = setup.start("troubles");
    app.ok("act 'click #crowd' 'click #details' 'window close --window Leaky'");
    let (mut megabytes, mut objects) = (0, Value::Null);
    let leaks = timed(1, 3, || {
        let mut client = app.command("--json leaks").spawn().unwrap();
        while client.try_wait().unwrap().is_none() {
            megabytes = peak_megabytes(client.id()).unwrap_or(0).max(megabytes);
            thread::sleep(Duration::from_millis(5));
        }
        let reply: Value =
            serde_json::from_slice(&client.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(reply["value"]["leaks"][0]["typeName"], "LeakyWindow", "{reply}");
        objects = reply["value"]["heapObjects"].clone();
    });
    println!("\nleaks on {objects} objects: {leaks:.0} ms, {megabytes} MB");
    // The tools cannot reach an app under Wine.
    if !setup.flavor.is_wpf() {
        let dump = timed(1, 3, || {
            _ = run(&app, "dotnet-gcdump", &format!("collect -p {} -o large.gcdump", app.pid))
        });
        println!("dotnet-gcdump collect: {dump:.0} ms");
    }
}

fn peak_megabytes(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

fn readers(setup: Setup) {
    if setup.flavor.is_wpf() {
        return println!("dotnet-trace cannot reach an app under Wine");
    }
    let app = setup.start("troubles");
    let collect = |name: &str, seconds: u32, providers: &str| {
        let options =
            format!("-o {name}.nettrace --duration 00:00:0{seconds} --providers {providers}");
        run(&app, "dotnet-trace", &format!("collect -p {} {options}", app.pid));
        BufReader::new(File::open(app.path(&format!("{name}.nettrace"))).unwrap())
    };
    let trace = thread::scope(|scope| {
        let tracing = scope.spawn(|| collect("stacks", 5, "Microsoft-DotNETCore-SampleProfiler"));
        eventually("dotnet-trace has begun", || app.path("stacks.nettrace").exists());
        app.ok("act 'click #export' 'click #convert' 'click #measure'");
        SampleTrace::read(tracing.join().unwrap()).unwrap()
    });
    run(&app, "dotnet-trace", "convert stacks.nettrace --format speedscope");
    let theirs: Value = serde_json::from_str(&app.read("stacks.speedscope.json")).unwrap();
    for method in ["Report.FormatRows", "SlowConverter.Convert", "SlowGauge.MeasureOverride"] {
        let (ours, theirs) = (millis_in(&trace, method), millis_in_speedscope(&theirs, method));
        println!("{method}: {ours:.1} ms, and {theirs:.1} ms by dotnet-trace");
        assert!(theirs > 500.0 && (ours / theirs - 1.0).abs() < 0.03);
    }

    app.ok("act 'click #openAll' 'invoke #closeAll' 'click #openAll' 'invoke #closeAll'");
    run(&app, "dotnet-gcdump", &format!("collect -p {} -o heap.gcdump", app.pid));
    let heap = Heap::read(collect("heap", 1, HEAP_PROVIDER)).unwrap();
    let mut theirs = BTreeMap::<String, usize>::new();
    for line in run(&app, "dotnet-gcdump", "report heap.gcdump").lines() {
        if let [_size, number, name, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && let Ok(number) = number.replace(',', "").parse::<usize>()
        {
            *theirs.entry(name.to_owned()).or_default() += number;
        }
    }
    theirs.retain(|name, _| name.starts_with("Awkward.") && !name.contains(['+', '<', '[']));
    assert_eq!(theirs["Awkward.LeakyWindow"], 14);
    for (name, number) in &theirs {
        assert_eq!(
            heap.objects().filter(|own| heap.type_of(*own).name == *name).count(),
            *number,
            "{name}"
        );
    }
    println!("{} classes of the app have as many objects as by dotnet-gcdump", theirs.len());
}

fn millis_in(trace: &SampleTrace, method: &str) -> f64 {
    let has_it = |stack: u32| {
        trace.stacks[stack as usize]
            .iter()
            .any(|own| trace.methods[own.method].source_name() == method)
    };
    let spans =
        trace.threads.values().flat_map(|samples| samples.iter().zip(Span::around(samples)));
    trace.millis(
        spans.filter(|(sample, _)| has_it(sample.stack)).map(|(_, span)| span.ticks()).sum(),
    )
}

/// The file has an event where each frame opens, and one where it closes.
fn millis_in_speedscope(file: &Value, method: &str) -> f64 {
    let name = |event: &Value| {
        &file["shared"]["frames"][event["frame"].as_u64().unwrap() as usize]["name"]
    };
    let events = file["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|own| own["events"].as_array().unwrap());
    let own = events.filter(|event| name(event).as_str().unwrap().contains(&format!("{method}(")));
    own.map(|event| event["at"].as_f64().unwrap() * if event["type"] == "O" { -1.0 } else { 1.0 })
        .sum()
}

/// Runs one of Microsoft's tools, which it installs under `target` if it must.
fn run(user: &User, tool: &str, arguments: &str) -> Text {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tools");
    let succeed = |command: &mut Command| {
        let output = command.current_dir(user.path("")).stdin(Stdio::null()).output().unwrap();
        assert!(output.status.success(), "{command:?}: {}", Text::of(&output).0);
        Text::of(&output)
    };
    if !folder.join(tool).exists() {
        let install = ["tool", "install", tool, "--version", TOOLS_VERSION, "--tool-path"];
        succeed(Command::new("dotnet").args(install).arg(&folder));
    }
    succeed(Command::new(folder.join(tool)).args(arguments.split(' ')))
}
