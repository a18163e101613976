mod folding;

use jiff::Timestamp;
use xamine_protocol::{LogRecord, LogSource};
use xamine_session::Ending;

use crate::{prelude::*, reply::FOOTER_CHARS};

/// Show the app's output, framework warnings and exceptions.
///
/// Logs outlive the app and the session. The output of an attached app goes where it always went, so
/// only its warnings and exceptions are here. Repeated records are shown once with a count, and a crash
/// once; --json has each record.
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
    /// The records as text, in which the repeated ones are folded.
    #[serde(skip)]
    text: Vec<String>,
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
        cx.note_session(&session);
        let run = if self.previous { session.previous_run() } else { Some(session.run()) };
        let run = run.ok_or_else(|| {
            error!(SessionNotFound, "session {} has not been restarted", session.name)
                .hint("leave out --previous")
        })?;
        let logs = run.logs()?;
        let wanted = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let mut records = logs.records;
        records.retain(|record| {
            self.source.is_none_or(|source| source == record.source.into())
                && record.text.to_lowercase().contains(&wanted)
        });

        let entries = folding::fold(&folding::without_crash_copies(&records));
        let budget = if cx.options.json { usize::MAX } else { cx.options.budget() };
        let first = self.first_shown(entries.iter().map(|entry| entry.lines.clone()), budget);
        let hidden = entries[..first].iter().map(|entry| entry.records).sum();
        let mut text = Vec::from_iter((hidden > 0).then(|| {
            format!(
                "... {}: raise --tail or --budget, or use --filter",
                count(hidden, "earlier record")
            )
        }));
        text.extend(entries.into_iter().skip(first).flat_map(|entry| entry.lines));

        let earlier = self.first_shown(records.iter().map(lines_of), budget);
        let records = records.drain(earlier..).map(Record::from).collect();
        Ok(LogList { records, earlier, dropped: logs.dropped, ending: run.ending(), text })
    }
}

impl Logs {
    /// The newest matter most, so it is the oldest that give way to the budget.
    fn first_shown(
        &self,
        entries: impl DoubleEndedIterator<Item = Vec<String>> + ExactSizeIterator,
        budget: usize,
    ) -> usize {
        let (total, mut used) = (entries.len(), FOOTER_CHARS);
        let fitting = entries.rev().take(self.tail as usize).take_while(|lines| {
            used += lines.iter().map(|line| line.chars().count() + 1).sum::<usize>();
            used <= budget
        });
        total.saturating_sub(fitting.count().max(1))
    }
}

impl From<LogSource> for Source {
    fn from(source: LogSource) -> Self {
        match source {
            LogSource::Stdout => Self::Stdout,
            LogSource::Stderr => Self::Stderr,
            LogSource::Framework => Self::Framework,
            LogSource::Exception | LogSource::Crash => Self::Exception,
        }
    }
}

impl From<LogRecord> for Record {
    fn from(record: LogRecord) -> Self {
        let time = Timestamp::from_millisecond(record.unix_millis as i64).unwrap_or_default();
        Self { time, source: record.source.into(), text: record.text }
    }
}

fn lines_of(record: &LogRecord) -> Vec<String> {
    let mut lines = record.text.lines();
    let first = format!("{}: {}", Source::from(record.source), lines.next().unwrap_or_default());
    std::iter::once(first).chain(lines.map(|line| format!("  {line}"))).collect()
}

impl Report for LogList {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.dropped > 0 {
            let dropped = count(self.dropped as usize, "older record");
            lines.push(format!("... {dropped} no longer kept"));
        }
        lines.extend(self.text.iter().cloned());
        if self.records.is_empty() {
            lines.push("no records".to_owned());
        }
        if let Some(ending) = &self.ending {
            lines.push(format!("the app {ending}"));
            lines.extend(ending.survivors.iter().cloned());
        }
        lines
    }
}
