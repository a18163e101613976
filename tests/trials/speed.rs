//! Each figure beside a floor from the same run. It fails only when a command does, never for a time.

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    harness::{Client, Running, Setup, Surroundings, Text, User, eventually, root},
    measured,
};

crate::cases!(processes, reads, screenshot_and_attach, launches);

/// Enough for .NET to recompile the code that runs often.
const WARM_UP: usize = 40;
const TIMED: usize = 31;
const FRAME_MS: f64 = 1000.0 / 60.0;

pub fn millis(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn warmed(runs: usize, measure: impl FnMut() -> f64) -> f64 {
    median(std::iter::repeat_with(measure).skip(WARM_UP).take(runs).collect())
}

fn process_time(mut command: Command) -> f64 {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    millis(|| assert!(command.status().unwrap().success()))
}

/// This client is not optimised, so the clock stops before it parses the list.
fn listing_time(mut command: Command) -> f64 {
    let (mut client, mut list) = (None, String::new());
    let time = millis(|| {
        let client = client.insert(Client::connect(&mut command));
        client.request("tools/list", json!({}));
        list = client.next_line();
    });
    let list: Value = serde_json::from_str(&list).unwrap();
    assert_eq!(list["result"]["tools"].as_array().unwrap().len(), 18);
    time
}

/// A call to a running server, and where its time goes.
struct Profile {
    whole: f64,
    on_ui_thread: f64,
    longest_hold: f64,
    /// The probe's other threads, the socket, and waiting for frames.
    elsewhere: f64,
}

impl Profile {
    fn of(user: &User, line: &str, runs: usize) -> Self {
        Self::after(&|| (), user, line, runs)
    }

    /// `prepare` runs before each call, and is not timed.
    fn after(prepare: &dyn Fn(), user: &User, line: &str, runs: usize) -> Self {
        let call = |client: &mut Client| {
            prepare();
            user.write("sessions/_log/xamine.log", "");
            let arguments = json!({"line": format!("{line} --timeout 60")});
            millis(|| assert_eq!(client.result("command", arguments)["isError"], false, "{line}"))
        };
        let mut client = Client::start(user, "");
        let whole = warmed(runs, || call(&mut client));
        // Apart, since the log takes time of its own.
        let mut client = Client::of(user.command("mcp").env("XAMINE_LOG", "trace"));
        let traces: Vec<Vec<Vec<f64>>> = (0..runs)
            .map(|_| {
                call(&mut client);
                let log = user.read("sessions/_log/xamine.log");
                let requests = log.lines().filter(|line| line.contains("on the UI thread"));
                requests
                    .map(|line| {
                        line.split(' ').skip(3).filter_map(|word| word.parse().ok()).collect()
                    })
                    .collect()
            })
            .collect();
        let part = |of: fn(&[Vec<f64>]) -> f64| {
            median(traces.iter().map(|requests| of(requests)).collect())
        };
        Self {
            whole,
            on_ui_thread: part(|requests| requests.iter().map(|times| times[1]).sum()),
            longest_hold: part(|requests| {
                requests.iter().map(|times| times[2]).fold(0.0, f64::max)
            }),
            elsewhere: part(|requests| requests.iter().map(|times| times[0] - times[1]).sum()),
        }
    }

    fn print(&self, name: &str, floor: f64, unit: &str) {
        let Self { whole, on_ui_thread, longest_hold, elsewhere } = self;
        let in_xamine = (whole - on_ui_thread - elsewhere).max(0.0);
        print!("{name:<16}{whole:>8.2} ms{:>7.2} {unit:<8}", whole / floor);
        println!(
            "UI thread {on_ui_thread:.2} (longest {:.2} {unit}), probe and wire {elsewhere:.2}, Rust {in_xamine:.2}",
            longest_hold / floor
        );
    }
}

fn processes(setup: Setup) {
    let app = setup.start("form");
    app.write("empty.rs", "fn main() {}");
    assert!(
        Command::new("rustc")
            .args(["-O", "empty.rs"])
            .current_dir(app.path(""))
            .status()
            .unwrap()
            .success()
    );
    // The three take turns, so that a change in the machine's speed reaches them all.
    let round = || {
        let floor = process_time(Command::new(app.path("empty")));
        [floor, process_time(app.command("windows")), listing_time(app.command("mcp"))]
    };
    let rounds: Vec<_> = std::iter::repeat_with(round).skip(WARM_UP).take(TIMED * 5).collect();
    let [floor, windows, listing] =
        [0, 1, 2].map(|column| median(rounds.iter().map(|round| round[column]).collect()));
    println!("\n{:<16}{floor:>8.2} ms", "empty program");
    for (name, time) in [("windows", windows), ("MCP start", listing)] {
        println!("{name:<16}{time:>8.2} ms{:>7.2} empty programs", time / floor);
    }
}

/// Prints how steady a floor is, and returns its median.
fn floor_of(name: &str, mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    let [low, middle, high] = [10, 50, 90].map(|percent| times[times.len() * percent / 100]);
    println!("{name:<16}{middle:>8.2} ms, with four in five from {low:.2} to {high:.2}");
    middle
}

fn walk_times(app: &User, runs: usize) -> Vec<f64> {
    (0..runs).map(|_| measured(app, "walk")[1]).collect()
}

fn reads(setup: Setup) {
    let on_page = |page: &str, runs: usize| {
        let app = User::new();
        app.ok(&format!(
            "launch '{}' --timeout 300 -- {page}",
            setup.flavor.executable().display()
        ));
        println!("\n{} elements", measured(&app, "walk")[0]);
        walk_times(&app, WARM_UP);
        let walk = floor_of("bare walk", walk_times(&app, runs));
        let (cell, cells) = (app.ref_of("#cell4321"), app.ref_of("#cells"));
        let lines = [
            ("snapshot", "snapshot".to_owned()),
            ("find by name", "find #cell4321".to_owned()),
            ("inspect by ref", format!("inspect {cell}")),
            ("100 children", format!("tree {cells} --children --limit 100")),
            ("80 properties", format!("inspect {cell} --properties --defaults --limit 80")),
        ];
        let times = lines.map(|(name, line)| {
            let profile = Profile::of(&app, &line, runs);
            profile.print(name, walk, "walks");
            (name, profile.whole)
        });
        (app, walk, times)
    };
    let (app, walk, small) = on_page("large", TIMED);
    let change = || _ = app.ok("invoke #add");
    Profile::after(&change, &app, "snapshot", TIMED).print("after a change", walk, "walks");
    for line in ["problems", "audit"] {
        Profile::of(&app, line, TIMED).print(line, walk, "walks");
    }
    Profile::of(&app, "find [MinWidth>900]", TIMED).print("by a property", walk, "walks");
    let click = Profile::of(&app, "click #add", TIMED);
    click.print("click", walk, "walks");
    println!("{:<16}{:>18.2} walks after two frames", "", (click.whole - 2.0 * FRAME_MS) / walk);
    floor_of("bare walk again", walk_times(&app, TIMED));
    drop(app);
    let (_, large_walk, large) = on_page("huge", 7);
    let walks = [(("bare walk", large_walk), ("", walk))];
    for ((name, large), (_, small)) in large.into_iter().zip(small).chain(walks) {
        println!("{name:<16}{:>8.1} times as long as on the smaller page", large / small);
    }
}

fn frame_times(app: &User) -> Vec<f64> {
    app.ok("invoke #frames");
    eventually("the frames are timed", || app.status() != "timing");
    app.status().split(' ').map(|number| number.parse().unwrap()).collect()
}

fn screenshot_and_attach(setup: Setup) {
    let app = setup.start("timed");
    println!();
    floor_of("frame", frame_times(&app));
    let renders = (0..TIMED * 2).map(|_| measured(&app, "render")[0]).skip(TIMED);
    let render = floor_of("bare render", renders.collect());
    // An idle compositor draws at once, and a busy one only at its next frame.
    let rest = || thread::sleep(Duration::from_secs_f64(2.0 * FRAME_MS / 1000.0));
    Profile::after(&rest, &app, "screenshot --no-save", TIMED).print(
        "screenshot",
        render,
        "renders",
    );
    Profile::of(&app, "screenshot --no-save", TIMED).print("without a pause", render, "renders");
    drop(app);

    let (mut starts, mut attaches, mut grown) = (Vec::new(), Vec::new(), Vec::new());
    for is_last in [false, false, false, false, true] {
        let user = User::new();
        let running = Running::app(setup.flavor, &user, "form", &[]);
        starts.push(running.start_up.as_secs_f64() * 1000.0);
        let before = when_idle(running.pid());
        attaches.push(millis(|| _ = user.ok(&format!("attach {}", running.pid()))));
        let after = when_idle(running.pid());
        grown.push(after.0 - before.0);
        if is_last {
            println!(
                "{:<16}{:>8.2} MB, and its threads ran {:.2} ms in a second",
                "idle probe",
                median(grown.clone()),
                after.1
            );
        }
    }
    let (start, attach) = (median(starts), median(attaches));
    println!(
        "{:<16}{start:>8.2} ms\n{:<16}{attach:>8.2} ms{:>7.2} start-ups",
        "app's start-up",
        "attach",
        attach / start
    );
}

/// The app's own start ends when its window opens. Both have a display that is already running.
fn launches(setup: Setup) {
    let (user, surroundings) = (User::new(), Surroundings::of_a_display());
    let shell = surroundings.command("sh".as_ref());
    let display =
        shell.get_envs().filter_map(|(name, value)| Some((name, value?))).collect::<Vec<_>>();
    let run = |line: &str| {
        let mut command = user.command(&format!("--timeout 300 {line}"));
        let output = command.envs(display.iter().copied()).output().unwrap();
        assert!(output.status.success(), "{}", Text::of(&output).0);
        Text::of(&output)
    };
    let project = if setup.flavor.is_wpf() { "Awkward.Wpf" } else { "Awkward.Avalonia" };
    let launch = format!("launch '{}' -- form", root().join("tests/apps").join(project).display());
    run(&launch);
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..7 {
        run("close");
        let own = Running::app(setup.flavor, &User::new(), "form", &[]).start_up;
        times[0].push(own.as_secs_f64() * 1000.0);
        times[1].push(millis(|| _ = run(&launch).lacks("building")));
        times[2].push(millis(|| _ = run("restart").lacks("building")));
    }
    let [own, launch, restart] = times.map(median);
    println!("\n{:<16}{own:>8.2} ms", "app's start-up");
    for (name, time) in [("launch", launch), ("restart", restart)] {
        println!("{name:<16}{time:>8.2} ms{:>7.2} start-ups", time / own);
    }
}

/// The process's private megabytes, and the milliseconds that the probe's threads ran in a second. Zero but on Linux.
fn when_idle(pid: u32) -> (f64, f64) {
    let read = |path: String| fs::read_to_string(path).unwrap_or_default();
    let number = |text: &str| {
        text.split_whitespace().next().and_then(|word| word.parse().ok()).unwrap_or(0.0)
    };
    let probes_time = || -> f64 {
        let threads = fs::read_dir(format!("/proc/{pid}/task"))
            .into_iter()
            .flatten()
            .map(|thread| thread.unwrap().path());
        let ours = threads
            .filter(|thread| read(format!("{}/comm", thread.display())).starts_with("Xamine"));
        ours.map(|thread| number(&read(format!("{}/schedstat", thread.display()))) / 1e6).sum()
    };
    let before = probes_time();
    thread::sleep(Duration::from_secs(1));
    let status = read(format!("/proc/{pid}/status"));
    (number(status.split_once("RssAnon:").unwrap_or_default().1) / 1024.0, probes_time() - before)
}
