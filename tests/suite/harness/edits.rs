//! The project that the reload cases launch and edit.

use std::{collections::BTreeMap, fs, ops::Deref};

use super::{Edit, Flavor, Picture, Text, User, root, source_files};

/// The text of each source, by its path from the user's folder.
type Sources = BTreeMap<String, String>;

/// A user with a copy of the app, which holds each of the edits either as it is before or as it is after.
pub struct Edits {
    user: User,
    flavor: Flavor,
    /// Each edit, and whether it has been made.
    edits: Vec<(Edit, bool)>,
    originals: Sources,
    written: Sources,
}

/// What an element shows.
#[derive(PartialEq)]
pub struct Appearance {
    pub outline: Text,
    pub picture: Picture,
}

impl Deref for Edits {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

impl Edits {
    pub fn new(flavor: Flavor, edits: &[Edit]) -> Self {
        let user = User::new();
        user.copy(&[]);
        user.use_avalonia_of(flavor);
        // The edits are written as a user writes them, and not to this repository's rules.
        user.edit("Directory.Build.props", "AsErrors>true", "AsErrors>false");
        user.edit("Directory.Build.props", "latest-recommended", "latest");
        let mut app = Self {
            user,
            flavor,
            edits: edits.iter().map(|edit| (edit.clone(), false)).collect(),
            originals: Sources::new(),
            written: Sources::new(),
        };
        let apps = root().join("tests/apps");
        for folder in [app.folder(), &format!("{}Library", app.folder()), "Edits.Model"] {
            for file in source_files(&apps.join(folder)) {
                let name = file.strip_prefix(&apps).unwrap().to_str().unwrap().replace('\\', "/");
                app.originals.insert(name, fs::read_to_string(file).unwrap());
            }
        }
        app.write_sources();
        app
    }

    pub fn folder(&self) -> &'static str {
        if self.flavor.is_wpf() { "Edits.Wpf" } else { "Edits.Avalonia" }
    }

    #[track_caller]
    pub fn launch(&self, options: &str) {
        self.ok(&format!("launch {} --timeout 300 {options}", self.folder()));
    }

    #[track_caller]
    pub fn pid(&self) -> u32 {
        self.value("apps")["sessions"][0]["pid"].as_u64().unwrap() as u32
    }

    /// The path of a file, by the name that the table of edits has for it.
    pub fn file(&self, name: &str) -> String {
        let (folder, name) = match name.split_once('/') {
            Some(("Model", name)) => ("Edits.Model".to_owned(), name),
            Some(("Library", name)) => (format!("{}Library", self.folder()), name),
            _ => (self.folder().to_owned(), name),
        };
        let xaml = if self.flavor.is_wpf() { "xaml" } else { "axaml" };
        match name.strip_suffix(".cs") {
            None if name == "Project" => format!("{folder}/{folder}.csproj"),
            None => format!("{folder}/{name}.{xaml}"),
            Some(class) => {
                let view = format!("{folder}/{class}.{xaml}");
                let is_view = blank_for(class).is_some() || self.originals.contains_key(&view);
                if is_view { format!("{view}.cs") } else { format!("{folder}/{name}") }
            }
        }
    }

    /// The `file:line` of the first line of a file that contains `text`, without the project's folder.
    #[track_caller]
    pub fn position(&self, name: &str, text: &str) -> String {
        let file = self.file(name);
        let line = self.read(&file).lines().position(|line| line.contains(text)).unwrap() + 1;
        format!("{}:{line}", file.split_once('/').unwrap().1)
    }

    /// Replaces a text in a file, by the name that the table of edits has for it.
    #[track_caller]
    pub fn change(&self, name: &str, old: &str, new: &str) {
        self.edit(&self.file(name), old, new);
    }

    /// The title comes from XAML, and the greeting from a method.
    #[track_caller]
    pub fn shows_title_and_greeting(&self, title: &str, greeting: &str) {
        self.ok("invoke #greet");
        assert_eq!([self.shown("#title"), self.status()], [title, greeting]);
    }

    /// Makes an edit in the files, or takes it back. A file that the edit changes loses what was written to it in
    /// any other way.
    #[track_caller]
    pub fn set_made(&mut self, name: &str, is_made: bool) {
        self.edits.iter_mut().find(|(edit, _)| edit.name == name).unwrap().1 = is_made;
        self.write_sources();
    }

    /// The outline, without its refs, and the pixels of an element.
    #[track_caller]
    pub fn appearance(&self, target: &str) -> Result<Appearance, String> {
        let outline = self.attempt(&format!("snapshot '{target}' --all --budget 200000"))?;
        let is_ref = |word: &&str| word.strip_prefix('e').is_some_and(|n| n.parse::<u32>().is_ok());
        let without_refs = |line: &str| {
            line.split(' ').filter(|word| !is_ref(word)).collect::<Vec<_>>().join(" ") + "\n"
        };
        self.attempt(&format!("screenshot '{target}' --out shots/part.png"))?;
        Ok(Appearance {
            outline: Text(outline.lines().map(without_refs).collect()),
            picture: Picture::open(&self.path("shots/part.png")),
        })
    }

    /// Leaves the app as a user might have it, with state that no view model holds.
    #[track_caller]
    pub fn use_for_a_while(&self) {
        self.ok("act 'resize 1000x720' 'fill #owner Grace' 'toggle #agreed' 'select #tabs Second' \
            'select #rows --index 19' 'scroll #scroller --by 0,45' 'expand #more' 'type #notes unsaved' \
            'hover #title'");
    }

    fn write_sources(&mut self) {
        let sources = self.sources();
        for (name, text) in &sources {
            if self.written.get(name) != Some(text) {
                self.write(name, text);
            }
        }
        for name in self.written.keys().filter(|name| !sources.contains_key(*name)) {
            fs::remove_file(self.path(name)).unwrap();
        }
        self.written = sources;
    }

    fn sources(&self) -> Sources {
        let (mut sources, mut whole_files) = (self.originals.clone(), Sources::new());
        for (edit, is_made) in &self.edits {
            for line in &edit.lines {
                if !(if *is_made { line.is_there_after } else { line.is_there_before }) {
                    continue;
                }
                self.add_if_a_new_view(&line.file, &mut sources);
                let file = self.file(&line.file);
                match &line.slot {
                    None => *whole_files.entry(file).or_default() += &format!("{}\n", line.text),
                    Some(slot) => insert(sources.get_mut(&file).expect(&file), slot, &line.text),
                }
            }
        }
        sources.extend(whole_files);
        sources
    }

    fn add_if_a_new_view(&self, name: &str, sources: &mut Sources) {
        let class = name.trim_end_matches(".cs");
        let Some(blank) = blank_for(class) else { return };
        for ending in ["", ".cs"] {
            sources.entry(self.file(&format!("{class}{ending}"))).or_insert_with(|| {
                self.originals[&self.file(&format!("{blank}{ending}"))].replace(blank, class)
            });
        }
    }
}

/// The class that a new view or window is a copy of.
fn blank_for(class: &str) -> Option<&'static str> {
    ["BlankView", "BlankWindow"].into_iter().find(|blank| class.ends_with(&blank["Blank".len()..]))
}

fn insert(source: &mut String, slot: &str, line: &str) {
    if slot == "root" {
        return source.insert_str(source.find('>').unwrap(), &format!("\n  {line}"));
    }
    let comments = [format!("<!-- {slot} -->"), format!("// {slot}\n")];
    let place = comments.iter().find_map(|comment| source.find(comment)).expect(slot);
    let indent = &source[source[..place].trim_end_matches(' ').len()..place];
    source.insert_str(place, &format!("{line}\n{indent}"));
}
