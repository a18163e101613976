use jiff::Timestamp;
use xamine_protocol::LogSource;
use xamine_session::Ending;

use crate::{prelude::*, reply::FOOTER_CHARS};

/// Show the app's output, framework warnings and exceptions.
///
/// Logs outlive the app and the session. The output of an attached app goes where it always went, so
/// only its warnings and exceptions are here.
#[derive(Debug, Clone, clap::Args)]
pub struct Logs {
    /// How many of the newest records
    #[arg(long, default_value_t = 50, between = 1u32..=100_000)]
    pub tail: u32,
    /// Only this source
    #[arg(long)]
    pub source: Option<Source>,
    /// Only records with this text, in any case
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// The run before the last restart
    #[arg(long)]
    pub previous: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Stdout,
    Stderr,
    Framework,
    Exception,
}

#[derive(Serialize)]
pub struct LogList {
    pub records: Vec<Record>,
    /// Older records that a larger --tail would show.
    pub earlier: usize,
    /// Older records that were not kept.
    pub dropped: u64,
    pub ending: Option<Ending>,
}

#[derive(Serialize)]
pub struct Record {
    pub time: Timestamp,
    pub source: Source,
    pub text: String,
}

xamine_base::display_as_json!(Source);

impl Command for Logs {
    const NAME: &str = "logs";
    const GROUP: Group = Group::Sessions;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["tail", "source", "filter", "session"]);
    type Output = LogList;

    fn run(self, cx: &Context) -> Result<LogList> {
        let session = cx.store()?.choose_or_last(cx.session_name().as_deref())?;
        let run = if self.previous { session.previous_run() } else { Some(session.run()) };
        let run = run.ok_or_else(|| {
            error!(SessionNotFound, "session {} has not been restarted", session.name)
                .hint("leave out --previous")
        })?;
        let logs = run.logs()?;
        let wanted = self.filter.unwrap_or_default().to_lowercase();
        let records = logs.records.into_iter().map(|record| Record {
            time: Timestamp::from_millisecond(record.unix_millis as i64).unwrap_or_default(),
            source: match record.source {
                LogSource::Stdout => Source::Stdout,
                LogSource::Stderr => Source::Stderr,
                LogSource::Framework => Source::Framework,
                LogSource::Exception | LogSource::Crash => Source::Exception,
            },
            text: record.text,
        });
        let mut records: Vec<_> = records
            .filter(|record| {
                self.source.is_none_or(|source| source == record.source)
                    && record.text.to_lowercase().contains(&wanted)
            })
            .collect();

        // The newest matter most, so it is the oldest that give way to the budget.
        let mut used = FOOTER_CHARS;
        let fitting = records.iter().rev().take(self.tail as usize).take_while(|record| {
            used += record.lines().map(|line| line.chars().count() + 1).sum::<usize>();
            cx.options.json || used <= cx.options.budget()
        });
        let earlier = records.len().saturating_sub(fitting.count().max(1));
        let records = records.split_off(earlier);
        Ok(LogList { records, earlier, dropped: logs.dropped, ending: run.ending() })
    }
}

impl Record {
    fn lines(&self) -> impl Iterator<Item = String> {
        let mut lines = self.text.lines();
        let first = format!("{}: {}", self.source, lines.next().unwrap_or_default());
        std::iter::once(first).chain(lines.map(|line| format!("  {line}")))
    }
}

impl Report for LogList {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.dropped > 0 {
            let dropped = count(self.dropped as usize, "older record");
            lines.push(format!("... {dropped} no longer kept"));
        }
        if self.earlier > 0 {
            let earlier = count(self.earlier, "earlier record");
            lines.push(format!("... {earlier}: raise --tail or --budget, or use --filter"));
        }
        lines.extend(self.records.iter().flat_map(Record::lines));
        if self.records.is_empty() {
            lines.push("no records".to_owned());
        }
        lines.extend(self.ending.as_ref().map(|ending| format!("the app {ending}")));
        lines
    }
}
