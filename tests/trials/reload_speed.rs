//! `reload` beside `restart --replay` and `dotnet watch`, for the same edits. It never fails for a time.

use std::{
    env, fs, thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    harness::{Edit, Edits, Flavor, Running, Setup, Surroundings},
    speed::{median, millis},
};

pub const CASES: &[crate::Case] = &[("::reloads::small", small), ("::reloads::large", large)];

const VIEWS: usize = 300;
const FIELDS_IN_A_VIEW: usize = 8;
/// A person does not save twice in a row, and each tool finishes its work in this time.
const PAUSE: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

struct Rounds {
    warm_up: usize,
    reloads: usize,
    restarts: usize,
}

fn small(setup: Setup) {
    compare(setup.flavor, &[], Rounds { warm_up: 10, reloads: 15, restarts: 3 });
}

fn large(setup: Setup) {
    let pages: Vec<_> = (0..VIEWS).map(|number| page(number, setup.flavor)).collect();
    compare(setup.flavor, &pages, Rounds { warm_up: 4, reloads: 7, restarts: 1 });
}

fn compare(flavor: Flavor, pages: &[Edit], mut rounds: Rounds) {
    if env::var_os("XAMINE_FEW_ROUNDS").is_some() {
        rounds = Rounds { warm_up: 1, reloads: 3, restarts: 1 };
    }
    let mut bench = Bench { app: Edits::new(flavor, pages), titles: 0, greetings: 0, rounds };
    let greeting_file = bench.app.path("greeting.txt");
    bench.app.launch(&format!("--env 'EDITS_GREETING_FILE={}'", greeting_file.display()));
    bench.app.use_for_a_while();

    let reload = "reload --no-restart";
    let xaml = bench.first_and_warm(|bench| bench.edit_xaml(reload));
    let code = bench.first_and_warm(|bench| bench.edit_code(Some(reload))[1]);
    let until_it_runs = bench.warm(|bench| bench.edit_code(Some(reload))[0]);
    let memory = compiler_megabytes(&bench.app);
    let restart = "restart --replay";
    let restarts = bench.rounds.restarts;
    let xaml_restart = median((0..restarts).map(|_| bench.edit_xaml(restart)).collect());
    let code_restart = median((0..restarts).map(|_| bench.edit_code(Some(restart))[1]).collect());
    bench.app.ok("close");

    println!("\n{:<24}{:>10}{:>10}{:>10}", "ms", "first", "warm", "restart");
    for (name, [first, warm], restart, goal) in
        [("XAML", xaml, xaml_restart, 30), ("C# body", code, code_restart, 10)]
    {
        println!(
            "{name:<24}{first:>10.0}{warm:>10.0}{restart:>10.0}{:>8.1} times faster; the goal is {goal}",
            restart / warm
        );
    }
    println!("{:<24}{:>20.0}", "C# runs, by reload", until_it_runs);
    // `dotnet watch` cannot start a Windows app under Wine.
    if !flavor.is_wpf() {
        let surroundings = Surroundings::of_a_display();
        let mut command = surroundings.command("dotnet".as_ref());
        command
            .args(["watch", "--non-interactive", "--disable-build-servers"])
            .current_dir(bench.app.path(bench.app.folder()))
            .env("EDITS_GREETING_FILE", greeting_file);
        let _watch = Running::shown(&mut command);
        let [first, warm] = bench.first_and_warm(|bench| bench.edit_code(None)[0]);
        println!(
            "{:<24}{first:>10.0}{warm:>10.0}{:>18.1} times as long as by reload; the goal is 1",
            "C# runs, by dotnet watch",
            warm / until_it_runs
        );
    }
    if let Some([resident, private]) = memory {
        println!("the compiler of C# edits holds {resident} MB, of which {private} MB are private");
    }
}

struct Bench {
    app: Edits,
    titles: u32,
    greetings: u32,
    rounds: Rounds,
}

impl Bench {
    fn first_and_warm(&mut self, measure: impl Fn(&mut Self) -> f64) -> [f64; 2] {
        let first = measure(self);
        for _ in 0..self.rounds.warm_up {
            measure(self);
        }
        [first, self.warm(measure)]
    }

    fn warm(&mut self, measure: impl Fn(&mut Self) -> f64) -> f64 {
        median((0..self.rounds.reloads).map(|_| measure(self)).collect())
    }

    /// The time until the command has ended.
    fn edit_xaml(&mut self, command: &str) -> f64 {
        thread::sleep(PAUSE);
        let [old, new] = [0, 1].map(|step| format!("Title {}", self.titles + step));
        self.titles += 1;
        self.app.change("Board", &old, &new);
        let time = millis(|| _ = self.app.ok(&format!("{command} --timeout 600")));
        assert_eq!(self.app.shown("#title"), new);
        time
    }

    /// The times from the save until the app has run the new code, and until the command has ended.
    fn edit_code(&mut self, command: Option<&str>) -> [f64; 2] {
        thread::sleep(PAUSE);
        let [old, new] = [0, 1].map(|step| format!("greeting {}", self.greetings + step));
        self.greetings += 1;
        let (app, file) = (&self.app, self.app.path("greeting.txt"));
        app.change("Model/Shop.cs", &old, &new);
        let saved = Instant::now();
        thread::scope(|scope| {
            let until_it_runs = scope.spawn(|| {
                millis(|| {
                    while !fs::read_to_string(&file).is_ok_and(|greeting| greeting == new) {
                        assert!(saved.elapsed() < LONGEST_WAIT, "the app never ran {new}");
                        thread::sleep(Duration::from_millis(1));
                    }
                })
            });
            let until_the_end =
                millis(|| _ = command.map(|command| app.ok(&format!("{command} --timeout 600"))));
            [until_it_runs.join().unwrap(), until_the_end]
        })
    }
}

/// A form with its view model. The board shows the first few.
fn page(number: usize, flavor: Flavor) -> Edit {
    let fields = |line: &str| -> String {
        (0..FIELDS_IN_A_VIEW).map(|field| line.replace('N', &field.to_string())).collect()
    };
    let inputs = fields(
        r#"  <DockPanel Margin="2">
    <TextBlock Width="40" Text="Field N" />
    <Button Content="Clear" Command="{Binding %.ClearNCommand}" />
    <TextBox Text="{Binding %.FieldN}" />
  </DockPanel>
"#,
    );
    let members = fields(
        r#"      [ObservableProperty]
      private string _fieldN = "value N";
      [RelayCommand]
      private void ClearN() => FieldN = FieldN.Length > N ? FieldN[..N] : "";
"#,
    );
    let shown = if number < 5 { "  <local:%View />" } else { "" };
    let entry = format!(
        "page {number}
{shown}
@ %View content
{inputs}
@ Model/Shop.cs members
  public %Model % {{ get; }} = new();
@ Model/%Model.cs
  using CommunityToolkit.Mvvm.ComponentModel;
  using CommunityToolkit.Mvvm.Input;
  namespace Edits.Model;
  public sealed partial class %Model : ObservableObject
  {{
{members}
  }}"
    );
    Edit::parse(&entry, flavor)
}

/// The resident and the private megabytes of the compiler of C# edits. Only Linux tells them.
fn compiler_megabytes(app: &Edits) -> Option<[u64; 2]> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let record =
        app.files("sessions").into_iter().find(|file| file.ends_with("deltas/process.json"));
    let record: Value = serde_json::from_slice(&fs::read(record.unwrap()).unwrap()).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", record["process"]["pid"])).unwrap();
    Some(["VmRSS:", "RssAnon:"].map(|key| {
        let kilobytes = status.split_once(key).unwrap().1.split_whitespace().next().unwrap();
        kilobytes.parse::<u64>().unwrap() / 1024
    }))
}
