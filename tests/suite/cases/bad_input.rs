//! Files that never end or never answer.

use std::{
    fs::File,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::harness::{Client, Setup, Text, User};

crate::list! {
    OnLinux: endless_and_blocking_files_are_refused, a_pipe_on_stdin_is_read_if_it_ends;
}

fn endless_and_blocking_files_are_refused(_: Setup) {
    let user = User::new();
    for name in ["pipe.json", "pipe.png", "pipe.axaml", "pipe.csproj", "pipe.dll"] {
        assert!(Command::new("mkfifo").arg(user.path(name)).status().unwrap().success());
    }
    user.write("t.yaml", "profile: a\nprofileFilePath: pipe.json\nsteps: [snapshot]");
    for line in [
        "run /dev/zero",
        "run pipe.json",
        "run t.yaml",
        "run --merge pipe.json",
        "audit --request pipe.json",
        "diff pipe.png pipe.png",
        "diff /dev/zero /dev/zero",
        "region pipe.png 0,0,1,1 non_empty",
        "baseline check pipe.json",
        "preview pipe.axaml",
        "launch pipe.csproj",
        "launch pipe.dll",
    ] {
        user.fails(line, "INVALID_FILE").has("is a device or a pipe");
    }
    File::create(user.path("huge.png")).unwrap().set_len(1 << 36).unwrap();
    user.fails("diff huge.png huge.png", "LIMIT_EXCEEDED");
    user.fails("run huge.png", "LIMIT_EXCEEDED");
}

fn a_pipe_on_stdin_is_read_if_it_ends(_: Setup) {
    let user = User::new();
    for (times, answer) in [(1, "validated stdin"), (usize::MAX, "over the limit of 8 MiB")] {
        let mut run =
            user.command("run /dev/stdin --validate").stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, text) =
            (run.stdin.take().unwrap(), format!("steps: [snapshot]{:4000}", ""));
        _ = (0..times).try_for_each(|_| stdin.write_all(text.as_bytes()));
        drop(stdin);
        Text::of(&run.wait_with_output().unwrap()).has(answer);
    }
    // A server's stdin has its client's messages.
    Client::start(&user, "")
        .call("run", json!({ "files": ["/dev/stdin"] }))
        .has("is a device or a pipe");
}
