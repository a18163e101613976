//! Long use and rough treatment, after which the app is well and nothing is left behind.

use std::{
    env, fs, hint,
    io::{Read, Write},
    net::TcpStream,
    os::unix::net::UnixStream,
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use serde_json::{Value, json};
use xamine_session::ProcessId;

use crate::{
    harness::{Client, Flavor, Running, Setup, Text, User, eventually, is_running, root},
    measured,
};

crate::cases!(
    eight_clients,
    broken_clients,
    attach_cycles,
    killed_mid_request,
    full_disk,
    stale_manifests,
    a_workflow_with_no_core_free
);

/// What a call may meet when its element has just gone, or another client holds the input.
const EXPECTED: [&str; 3] = ["STALE_REF", "NODE_NOT_FOUND", "NOT_ACTIONABLE"];

/// The heap's kilobytes, once no removed element is in it.
fn heap_when_collected(user: &User) -> f64 {
    let mut census = Vec::new();
    // The framework itself holds the last few until it has drawn again.
    eventually("the removed elements are collected", || {
        census = measured(user, "census");
        census[1] <= 12.0
    });
    census[2]
}

fn open_files(pid: u32) -> usize {
    fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count()
}

fn levels_off(what: &str, heaps: &[f64]) {
    println!("{what}: the heap had {heaps:?} kB");
    let (middle, last) = (heaps[heaps.len() / 2], heaps[heaps.len() - 1]);
    assert!(last < middle * 1.05 + 512.0, "the heap keeps growing");
}

fn probe_file(user: &User, name: &str) -> Value {
    let file = user.files("sessions").into_iter().find(|file| file.ends_with(name));
    serde_json::from_slice(&fs::read(file.unwrap()).unwrap()).unwrap()
}

/// The keeper, the display, Wine and the app all have the folder of sessions in their environment.
fn leaves_nothing(user: &User, endpoint: &Value) {
    user.ok("close --all");
    let mark = format!("XAMINE_SESSION_DIR={}", user.path("sessions").display());
    let is_ours = |process: fs::DirEntry| {
        String::from_utf8_lossy(&fs::read(process.path().join("environ")).unwrap_or_default())
            .contains(&mark)
    };
    eventually("no process is left", || !fs::read_dir("/proc").unwrap().flatten().any(is_ours));
    user.ok("clean");
    let left = user
        .files("sessions")
        .into_iter()
        .filter(|file| !file.iter().any(|part| part == "_log" || part == "_locks"));
    assert_eq!(Vec::from_iter(left), Vec::<std::path::PathBuf>::new());
    assert!(!fs::exists(endpoint.as_str().unwrap()).unwrap());
}

fn eight_clients(setup: Setup) {
    let app = setup.start_mutable("churn");
    let work = |number: usize| {
        let (mut client, mut row) = (Client::start(&app, ""), "#rows".to_owned());
        for call in number..number + 250 {
            let line = match call % 50 {
                0 => "click #add".to_owned(),
                10 => format!("fill #field {call}"),
                20 => "screenshot --no-save".to_owned(),
                30 => "audit".to_owned(),
                40 => format!("set {row} Opacity 0.5"),
                45 => "reset --all".to_owned(),
                _ => [
                    "snapshot",
                    "find '#rows Button'",
                    "inspect ROW --properties",
                    "tree #rows",
                    "why ROW Width",
                    "problems",
                    "windows",
                ][call % 7]
                    .replace("ROW", &row),
            };
            let text = client.call("command", json!({"line": format!("{line} --timeout 60")}));
            assert!(
                !text.contains("error[") || EXPECTED.iter().any(|code| text.contains(code)),
                "{line}: {}",
                text.0
            );
            let mut refs = text.split_whitespace().filter(|word| {
                word.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok())
            });
            row = refs.nth(2).filter(|_| line.starts_with("find")).map_or(row, str::to_owned);
        }
    };
    let heaps = [(); 10].map(|()| {
        thread::scope(|scope| (0..8).for_each(|number| _ = scope.spawn(move || work(number * 7))));
        heap_when_collected(&app)
    });
    levels_off("20,000 calls", &heaps);
    assert_eq!(app.shown("#count"), "400");
    app.ok("problems").lacks("exception");
    leaves_nothing(&app, &probe_file(&app, "probe.json")["endpoint"]);
}

trait Stream: Read + Write {}
impl<S: Read + Write> Stream for S {}

fn broken_clients(setup: Setup) {
    let app = setup.start("churn");
    let (settings, port) =
        (probe_file(&app, "probe.json"), probe_file(&app, "status.json")["port"].as_u64());
    let connect = || -> Box<dyn Stream> {
        match port.filter(|port| *port > 0) {
            Some(port) => Box::new(TcpStream::connect(("127.0.0.1", port as u16)).unwrap()),
            None => Box::new(UnixStream::connect(settings["endpoint"].as_str().unwrap()).unwrap()),
        }
    };
    let frame = |payload: &[u8]| [&(payload.len() as u32).to_le_bytes(), payload].concat();
    let request = |method: xamine_protocol::Method| {
        frame(
            &serde_json::to_vec(&xamine_protocol::Request { id: 1, timeout_ms: 60_000, method })
                .unwrap(),
        )
    };
    let hello = xamine_protocol::HelloCall {
        token: settings["token"].as_str().unwrap().to_owned(),
        protocol_version: xamine_protocol::PROTOCOL_VERSION,
        ceiling: xamine_protocol::Access::Input,
        ..Default::default()
    };
    let (hello, tree) =
        (request(hello.into()), request(xamine_protocol::TreeCall::default().into()));
    let limit = 10 << 20;
    let faults = [
        vec![7],
        tree[..tree.len() / 2].to_vec(),
        tree.repeat(40),
        request(xamine_protocol::LockCall { held: true }.into()),
        frame(b""),
        frame(b"\xff\xfe\0garbage"),
        frame(br#"{"id": 1e999, "method": {"Tree": []}}"#),
        frame("{\"x\":[".repeat(200_000).as_bytes()),
        frame(&vec![b' '; limit]),
        frame(&vec![b' '; limit + 1]),
        u32::MAX.to_le_bytes().to_vec(),
    ];
    let files = (heap_when_collected(&app), open_files(app.pid)).1;
    let heaps = [(); 6].map(|()| {
        for (fault, greeting) in
            faults.iter().flat_map(|fault| [(fault, &hello[..]), (fault, &[])]).cycle().take(110)
        {
            let mut stream = connect();
            if !greeting.is_empty() {
                stream.write_all(greeting).unwrap();
                stream.read_exact(&mut [0; 4]).unwrap();
            }
            // The probe may hang up first.
            _ = stream.write_all(fault);
        }
        let _silent: Vec<_> = (0..100).map(|_| connect()).collect();
        for wait in 0..10 {
            let mut client = app.command("drag #add --by 5,0 --duration 5000").spawn().unwrap();
            (0..wait).for_each(|_| _ = app.ok("windows"));
            client.kill().unwrap();
            client.wait().unwrap();
        }
        heap_when_collected(&app)
    });
    levels_off("broken clients", &heaps);
    eventually("the connections are closed", || open_files(app.pid) <= files + 48);
    app.ok("fill #field well").has("\"well\"");
    leaves_nothing(&app, &settings["endpoint"]);
}

fn attach_cycles(setup: Setup) {
    let user = User::new();
    let running = Running::app(setup.flavor, &user, "churn", &[]);
    let (attach, mut files) = (format!("attach {} --allow-input", running.pid()), Vec::new());
    let heaps = [(); 10].map(|()| {
        for _ in 1..20 {
            user.ok(&attach).has("#field");
            user.ok("close");
        }
        user.ok(&attach);
        let heap = heap_when_collected(&user);
        files.push(open_files(running.pid()));
        user.ok("close");
        heap
    });
    levels_off("200 sessions", &heaps);
    assert!(files[9] <= files[2] + 8 && heaps[9] < heaps[2] + 256.0, "open files: {files:?}");
    user.ok(&attach);
    leaves_nothing(&user, &probe_file(&user, "probe.json")["endpoint"]);
}

fn killed_mid_request(setup: Setup) {
    for line in
        ["wait #never", "drag #add --by 5,0 --duration 5000", "frames 'click #add' --at 0,5000"]
    {
        let app = setup.start("churn");
        let endpoint = probe_file(&app, "probe.json")["endpoint"].take();
        let client = app
            .command(&format!("--timeout 600 {line}"))
            .env("XAMINE_LOG", "trace")
            .spawn()
            .unwrap();
        eventually("the command is at work", || {
            fs::read_to_string(app.path("sessions/_log/xamine.log"))
                .is_ok_and(|log| log.contains("Tree ok"))
        });
        assert!(
            Command::new("kill").args(["-KILL", &app.pid.to_string()]).status().unwrap().success()
        );
        Text::of(&client.wait_with_output().unwrap()).has("error[APP_EXITED]").has("hint:");
        leaves_nothing(&app, &endpoint);
    }
}

/// It runs itself again, where `small` is a disk of 40 MB and `locked` cannot be written.
fn full_disk(setup: Setup) {
    let Some(disks) = env::var_os("XAMINE_DISKS").map(std::path::PathBuf::from) else {
        let (user, framework) =
            (User::new(), if setup.flavor.is_wpf() { "wpf" } else { "avalonia" });
        _ = [setup.flavor, Flavor::Avalonia12].map(Flavor::executable);
        user.write("locked/file", "");
        let mut inner = Command::new("bwrap");
        inner
            .args(["--dev-bind", "/", "/", "--size", "40000000", "--tmpfs"])
            .arg(user.path("small"));
        inner.arg("--ro-bind").args([
            user.path("locked"),
            user.path("locked"),
            env::current_exe().unwrap(),
        ]);
        let status = inner
            .arg(format!("{framework}::soak::full_disk"))
            .env("XAMINE_DISKS", user.path(""))
            .status();
        return assert!(status.expect("bubblewrap is installed").success());
    };
    let user = User::new();
    std::os::unix::fs::symlink(disks.join("small"), user.path("sessions")).unwrap();
    let launch =
        format!("launch '{}' --enable-mutation -- churn", setup.flavor.executable().display());
    // Wine itself may be in the cache.
    let without_wine = format!("launch '{}'", Flavor::Avalonia12.executable().display());
    let refused =
        user.command(&without_wine).env("XAMINE_CACHE_DIR", disks.join("locked")).output().unwrap();
    Text::of(&refused).has("error[IO_ERROR]…locked").has("hint:…XAMINE_CACHE_DIR");

    let pid = user.value(&launch)["pid"].as_u64().unwrap() as u32;
    let kept = disks.join("small/kept.png");
    user.ok(&format!("screenshot --out '{}'", kept.display()));
    let picture = fs::read(&kept).unwrap();
    fs::write(disks.join("small/filler"), vec![1; 40_000_000]).unwrap_err();
    user.ok("snapshot").has("#field");
    user.ok("set #field Width 100");
    (0..100).for_each(|_| _ = user.ok("click #add"));
    assert_eq!(user.shown("#count"), "100");
    for line in [&format!("screenshot --out '{}'", kept.display()), "screenshot", &launch] {
        user.fails(line, "IO_ERROR").has("No space").has("hint:…space");
    }
    assert!(fs::read(&kept).unwrap() == picture && is_running(pid));
    user.ok("close").has("ended its app");
    eventually("the app has ended", || ProcessId::of(pid).is_none());
    [kept, disks.join("small/filler")].iter().for_each(|file| fs::remove_file(file).unwrap());
    leaves_nothing(&user, &json!(""));
}

fn stale_manifests(setup: Setup) {
    let user = User::new();
    let launch = format!("launch '{}' -- form", setup.flavor.executable().display());
    let pid = user.value(&launch)["pid"].as_u64().unwrap() as u32;
    xamine_session::terminate(ProcessId::of(pid).as_slice());
    eventually("its end is recorded", || {
        user.files("sessions").iter().any(|file| file.ends_with("exit.json"))
    });
    let (first, files) = (user.path("sessions/awkward-1"), user.files("sessions/awkward-1"));
    let plant = || {
        (0..1000).flat_map(|copy| files.iter().map(move |file| (copy, file))).for_each(
            |(copy, file)| {
                let inner = file.strip_prefix(&first).unwrap().display();
                user.write(
                    &format!("sessions/stale-{copy}/{inner}"),
                    fs::read(file).unwrap_or_default(),
                );
            },
        )
    };
    plant();
    let timed = |line: &str| {
        let started = std::time::Instant::now();
        let text = Text::of(&user.run(line));
        println!("{line}: {} ms and {} bytes", started.elapsed().as_millis(), text.len());
        assert!(text.len() < 10_000, "{}", text.0);
        text
    };
    timed("snapshot").has("error[APP_EXITED]");
    timed("snapshot --session none").has("error[SESSION_NOT_FOUND]");
    timed("apps").has("xamine clean");
    timed("doctor").has("xamine clean");
    timed("clean --dry-run").has("1001");
    user.ok(&launch);
    timed("click #add").has("\"0\" -> \"1\"");
    leaves_nothing(&user, &json!(""));
}

fn a_workflow_with_no_core_free(setup: Setup) {
    let (app, is_over) = (setup.start("desk"), AtomicBool::new(false));
    let line = format!("run '{}'", root().join("tests/workflows/two-windows.yaml").display());
    let runs = env::var("XAMINE_SOAK_RUNS").map_or(10, |runs| runs.parse().unwrap());
    let failed = thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(2, usize::from) {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    hint::spin_loop()
                }
            });
        }
        let failed = (0..runs).map(|_| app.run(&line)).find(|output| !output.status.success());
        is_over.store(true, Ordering::Relaxed);
        failed
    });
    assert_eq!(failed.as_ref().map(Text::of), None);
}
