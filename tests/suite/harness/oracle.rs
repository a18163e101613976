//! Compares what `reload` does with an edit to what `restart --replay` does.

use std::{fs, path::Path};

use serde_json::Value;
use similar::TextDiff;

use super::{Appearance, Edit, Edits, Flavor, is_running};

/// A control may still be in an animation, so two appearances differ only if they do so this many times.
const LOOKS: usize = 4;

/// Reloads the edits one by one in an app, and restarts it after each group of this size.
pub fn compare_with_restarts(flavor: Flavor, edits: &[Edit], group_size: usize) {
    assert!(!edits.is_empty(), "XAMINE_EDITS matches no edit");
    let mut oracle = Oracle::start(flavor, edits);
    edits.chunks(group_size).for_each(|group| oracle.check(group));
    let Oracle { app, faults, .. } = oracle;
    // An app that is dropped in a panic prints its whole outline, which would bury the faults.
    drop(app);
    assert!(
        faults.is_empty(),
        "{} faults in {} edits:\n\n{}",
        faults.len(),
        edits.len(),
        faults.join("\n\n")
    );
}

struct Oracle {
    app: Edits,
    flavor: Flavor,
    pid: u32,
    faults: Vec<String>,
}

impl Oracle {
    fn start(flavor: Flavor, edits: &[Edit]) -> Self {
        let app = Edits::new(flavor, edits);
        app.launch("");
        app.use_for_a_while();
        Self { pid: app.pid(), app, flavor, faults: Vec::new() }
    }

    /// Each edit's part is read right after its own reload, so that a later reload cannot hide a fault.
    fn check(&mut self, edits: &[Edit]) {
        let mut reloaded = Vec::new();
        for edit in edits {
            let result = match edit.restarts && edits.len() > 1 {
                true => self.is_refused(edit),
                false => self.apply(edit).map(|appearance| reloaded.push((edit, appearance))),
            };
            if let Err(fault) = result {
                self.faults.push(format!("{}: {fault}", edit.name));
                self.take_back(edit);
            }
        }
        let window = self.app.appearance("MainWindow").unwrap();
        if let Err(fault) = self.restart() {
            return self.faults.push(fault);
        }
        let faults_before = self.faults.len();
        for (edit, appearance) in &reloaded {
            self.compare(&edit.name, &edit.part, appearance);
        }
        if self.faults.len() == faults_before {
            self.compare(
                &format!("window-after-{}", edits.last().unwrap().name),
                "MainWindow",
                &window,
            );
        }
    }

    /// Gives the appearance of the edit's part afterwards.
    fn apply(&mut self, edit: &Edit) -> Result<Appearance, String> {
        self.perform(&edit.commands_before)?;
        let must_show_at_once = edit.commands_after.is_empty();
        let before = must_show_at_once.then(|| self.app.appearance(&edit.part)).transpose()?;
        self.app.set_made(&edit.name, true);
        // An edit that should not restart is not allowed to, which keeps a faulty run short.
        let (options, outcome) =
            if edit.restarts { ("", "restarted") } else { ("--no-restart", "reloaded") };
        let reply = self.app.attempt(&format!("--json reload {options} --timeout 300"))?;
        let reply: Value = serde_json::from_str(&reply).unwrap();
        if reply["value"]["outcome"] != outcome {
            return Err(format!("the outcome should be {outcome}: {reply}"));
        }
        if is_running(self.pid) == edit.restarts {
            return Err(format!("the outcome is {outcome}, and the process says otherwise"));
        }
        if edit.restarts {
            self.pid = self.app.pid();
        }
        self.perform(&edit.commands_after)?;
        self.rest_after(edit)?;

        let after = self.app.appearance(&edit.part)?;
        if let Some(pattern) = edit.patterns.iter().find(|pattern| !after.outline.has_line(pattern))
        {
            return Err(format!("expected `{pattern}` in:\n{}", after.outline.0));
        }
        if before.as_ref() == Some(&after) {
            return Err(format!("nothing has changed in:\n{}", after.outline.0));
        }
        Ok(after)
    }

    /// A restart takes long, so among other edits one that needs it is only offered, and then taken back.
    fn is_refused(&mut self, edit: &Edit) -> Result<(), String> {
        self.app.set_made(&edit.name, true);
        match self.app.attempt("reload --no-restart --timeout 300") {
            Err(refusal) if refusal.contains("RESTART_NEEDED") => {
                self.app.set_made(&edit.name, false);
                Ok(())
            }
            Err(other) => Err(other),
            Ok(reply) => Err(format!("a restart is needed, but the reply is:\n{}", reply.0)),
        }
    }

    fn perform(&self, commands: &[String]) -> Result<(), String> {
        commands.iter().try_for_each(|command| self.app.attempt(command).map(drop))
    }

    /// Takes the pointer and the focus out of the part, where they will not be after the replay.
    fn rest_after(&self, edit: &Edit) -> Result<(), String> {
        let mut commands = edit.commands_before.iter().chain(&edit.commands_after);
        if commands.any(|line| !line.starts_with("invoke ") && !line.starts_with("wait ")) {
            self.app.attempt("act 'hover #title' 'focus #notes'")?;
        }
        Ok(())
    }

    /// Lets the other edits go on after one has failed.
    fn take_back(&mut self, edit: &Edit) {
        self.app.set_made(&edit.name, false);
        let recovery = match is_running(self.pid) {
            true => self.app.attempt("reload --timeout 300").and_then(|_| self.rest_after(edit)),
            false => self.restart(),
        };
        if let Err(fault) = recovery {
            self.faults.push(format!("{}, taken back: {fault}", edit.name));
        }
        self.pid = self.app.pid();
    }

    /// The actions of an edit that was taken back may find no target, and are left out.
    fn restart(&mut self) -> Result<(), String> {
        let mut reply = self.app.attempt("restart --replay --timeout 300");
        while !self.faults.is_empty()
            && reply.as_ref().is_err_and(|text| text.contains("replay stopped"))
        {
            reply = self.app.attempt("restart --replay --skip --timeout 300");
        }
        self.pid = self.app.pid();
        reply.map(drop)
    }

    fn compare(&mut self, name: &str, target: &str, reloaded: &Appearance) {
        let mut restarted = self.app.appearance(target);
        for _ in 1..LOOKS {
            if restarted.as_ref() != Ok(reloaded) {
                restarted = self.app.appearance(target);
            }
        }
        let fault = match restarted {
            Ok(restarted) if restarted == *reloaded => return,
            Ok(restarted) if restarted.outline != reloaded.outline => {
                let diff = TextDiff::from_lines(&reloaded.outline.0, &restarted.outline.0);
                format!("the outlines differ\n{}", diff.unified_diff().header("reload", "restart"))
            }
            Ok(restarted) => {
                let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reload");
                let start = folder.join(format!("{name}-{:?}", self.flavor)).display().to_string();
                fs::create_dir_all(folder).unwrap();
                reloaded.picture.save(format!("{start}-reload.png").as_ref());
                restarted.picture.save(format!("{start}-restart.png").as_ref());
                format!("the pixels differ: {start}-reload.png, {start}-restart.png")
            }
            Err(fault) => fault,
        };
        self.faults.push(format!("{name}: {fault}"));
    }
}
