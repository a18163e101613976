//! Many reloads of one app, which makes and takes back the edits of the suite's table at random.

use std::{
    collections::{HashMap, HashSet},
    env,
};

use crate::harness::{Appearance, Edit, Edits, Setup, eventually};

pub const CASES: &[crate::Case] = &[("::soak::reloads", reloads)];

const RELOADS: u32 = 300;
const RELOAD: &str = "reload --no-restart --timeout 300";
/// A framework holds a few elements for good, such as the last one that was measured or had the focus.
const MOST_SURVIVORS: u32 = 20;

/// A file, a text in it, and the mistake that replaces the text.
const MISTAKES: [(&str, &str, &str); 7] = [
    ("Board", "</DockPanel>\n</UserControl>", ""),
    ("Board", "<!-- parts -->", "<Buton />"),
    ("Board", "<!-- parts -->", r#"<Button Contnet="x" />"#),
    ("Board", "<!-- parts -->", r#"<Button Width="wide" />"#),
    ("App", "<!-- resources -->", r#"<SolidColorBrush x:Key="Bad" Color="no colour" />"#),
    ("Board.cs", "// members", "private void Unfinished() {"),
    ("Model/Shop.cs", "// members", "public int Wrong => Unknown;"),
];

fn reloads(Setup { flavor, .. }: Setup) {
    let seed = env::var("XAMINE_SOAK_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut edits = Edit::all(flavor);
    edits.retain(changes_only_xaml);
    let mut soak = Soak::start(Edits::new(flavor, &edits));
    let (pid, state) = (soak.app.pid(), soak.app.appearance("#state").unwrap().outline);
    let mut random = fastrand::Rng::with_seed(seed);
    let mut heaps = Vec::new();
    for number in 1..=RELOADS {
        // A mistake is not counted as a reload, and the next edit's reload follows it.
        if random.u8(..5) == 0 {
            soak.make_a_mistake(random.choice(MISTAKES).unwrap());
        }
        match random.u8(..6) {
            0 => soak.change_a_method(),
            _ => soak.make_or_take_back(random.choice(&edits).unwrap(), number),
        }
        if number % (RELOADS / 6) == 0 {
            heaps.push(soak.departures()[2]);
        }
    }
    let Soak { app, mistakes, greetings, faults, .. } = &soak;
    let [departed, alive, _] = soak.departures();
    println!(
        "{RELOADS} reloads, {greetings} of them of C#, and {mistakes} mistakes, with the seed {seed}: \
         {departed} elements left the screen, {alive} of them live on, and the heap had {heaps:?} kB"
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(app.pid(), pid);
    assert!(departed > 5 * MOST_SURVIVORS);
    eventually("the old elements are collected", || soak.departures()[1] <= MOST_SURVIVORS);
    let all_but_the_status = |outline: &str| {
        outline.lines().filter(|line| !line.contains("#status")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(
        all_but_the_status(&app.appearance("#state").unwrap().outline),
        all_but_the_status(&state)
    );
    app.ok("press Ctrl+K").has(r#"#keys e… "0" -> "1""#);
}

/// Taking back any other edit removes a member or a class, which may need a restart.
fn changes_only_xaml(edit: &Edit) -> bool {
    let is_new_file = |file: &str| {
        edit.lines.iter().all(|line| line.file != file || !line.is_there_before)
            && file.starts_with(edit.part.trim_start_matches('#').trim_end_matches("Part"))
    };
    let mut changed = edit.lines.iter().filter(|line| line.is_there_before != line.is_there_after);
    !edit.restarts && changed.all(|line| !line.file.ends_with(".cs") && !is_new_file(&line.file))
}

struct Soak {
    app: Edits,
    made: HashSet<String>,
    /// What each part showed first, by its edit's name and whether that was made.
    appearances: HashMap<(String, bool), Appearance>,
    greetings: u32,
    mistakes: u32,
    faults: Vec<String>,
}

impl Soak {
    fn start(app: Edits) -> Self {
        app.launch("");
        app.use_for_a_while();
        app.ok("invoke #noteShown");
        Self {
            app,
            made: HashSet::new(),
            appearances: HashMap::new(),
            greetings: 0,
            mistakes: 0,
            faults: Vec::new(),
        }
    }

    fn make_or_take_back(&mut self, edit: &Edit, number: u32) {
        let was_made = self.made.contains(&edit.name);
        self.compare_with_the_first_time(edit, number);
        self.app.set_made(&edit.name, !was_made);
        if let Err(failure) = self.app.attempt(RELOAD) {
            self.faults.push(format!("reload {number}, {}: {failure}", edit.name));
            self.app.set_made(&edit.name, was_made);
        } else if !self.made.remove(&edit.name) {
            self.made.insert(edit.name.clone());
        }
        self.app.ok("invoke #noteShown");
        self.compare_with_the_first_time(edit, number);
    }

    fn compare_with_the_first_time(&mut self, edit: &Edit, number: u32) {
        let now = self.app.appearance(&edit.part).unwrap();
        let key = (edit.name.clone(), self.made.contains(&edit.name));
        match self.appearances.get(&key) {
            None => _ = self.appearances.insert(key, now),
            Some(first) if *first == now => {}
            Some(first) => self.faults.push(format!(
                "reload {number}, {key:?}: the part has another outline or other pixels\n{}{}",
                first.outline.0, now.outline.0
            )),
        }
    }

    fn change_a_method(&mut self) {
        let [old, new] = [0, 1].map(|step| format!("greeting {}", self.greetings + step));
        self.greetings += 1;
        self.app.change("Model/Shop.cs", &old, &new);
        self.app.ok(RELOAD);
        self.app.shows_title_and_greeting("Title 0", &new);
    }

    fn make_a_mistake(&mut self, (name, good, bad): (&str, &str, &str)) {
        self.mistakes += 1;
        let file = self.app.file(name);
        let text = self.app.read(&file);
        self.app.edit(&file, good, bad);
        self.app.fails(RELOAD, "BUILD_FAILED");
        self.app.write(&file, text.0);
    }

    /// The elements that have left the screen, those of them that live on, and the heap's kilobytes.
    fn departures(&self) -> [u32; 3] {
        self.app.ok("invoke #noteShown");
        let numbers = crate::measured(&self.app, "departures");
        [0, 1, 2].map(|index| numbers[index] as u32)
    }
}
