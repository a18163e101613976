//! Has an edit compiled, by a compiler that knows every update which the app has taken.

use std::env;

use xamine_base::{Progress, prelude::*};
use xamine_protocol::{
    ChangedSource, CodeObstacle, CompileReply, CompileRequest, CompilerConfig, ObstacleKind,
};
use xamine_session::{CompilerConnection, DeltaCompiler, Run};

use crate::history::History;

const IDLE_VARIABLE: &str = "XAMINE_RELOAD_IDLE_SECONDS";
const IDLE_BY_DEFAULT: Duration = Duration::from_secs(600);

pub(crate) struct Compilation<'a> {
    pub compiler: DeltaCompiler,
    pub run: Run,
    pub history: &'a History,
    pub capabilities: Vec<String>,
    pub progress: &'a Progress,
}

impl Compilation<'_> {
    pub fn compile(&self, changed: &[ChangedSource]) -> Result<CompileReply> {
        let request =
            CompileRequest { applied_updates: self.history.count(), changed: changed.to_vec() };
        if let Some(mut running) = self.compiler.connect(self.progress) {
            let reply = self.ask(&mut running, &request)?;
            if !has_broken_down(&reply) {
                return Ok(reply);
            }
        }
        let reply = self.compile_anew(&request)?;
        if has_broken_down(&reply) {
            self.compiler.stop();
        }
        Ok(reply)
    }

    fn compile_anew(&self, request: &CompileRequest) -> Result<CompileReply> {
        self.progress.report("starting the C# compiler");
        let sdk_folder = self.compiler.build()?.sdk_folder;
        let unknown_sdk =
            obstacle(ObstacleKind::UnknownSdk, &paths::file_name(sdk_folder.as_ref()));
        let config = CompilerConfig {
            sdk_folder,
            app_pid: self.run.process().map_or(0, |app| app.pid),
            idle_ms: idle_time(env::var(IDLE_VARIABLE).ok().as_deref())?.as_millis() as u64,
            capabilities: self.capabilities.clone(),
            changed: request.changed.clone(),
            ..Default::default()
        };
        let Some(mut connection) = self.compiler.start(config, self.progress)? else {
            return Ok(unknown_sdk);
        };
        // A delta numbers its members after those of all earlier ones, so these must come out the same again.
        for (applied_updates, update) in (0..).zip(self.history.updates()) {
            let earlier = CompileRequest { applied_updates, changed: update.changed.clone() };
            if self.ask(&mut connection, &earlier)?.digest != update.digest {
                return Ok(obstacle(ObstacleKind::OutOfOrder, ""));
            }
        }
        let reply = self.ask(&mut connection, request)?;
        let is_unknown = reply.obstacles.iter().any(|each| each.kind == ObstacleKind::UnknownSdk);
        Ok(if is_unknown { unknown_sdk } else { reply })
    }

    fn ask(
        &self,
        connection: &mut CompilerConnection,
        request: &CompileRequest,
    ) -> Result<CompileReply> {
        let reply = connection.compile(request);
        self.progress.check()?;
        Ok(reply.unwrap_or_else(|cause| obstacle(ObstacleKind::Failure, &cause.to_string())))
    }
}

fn obstacle(kind: ObstacleKind, detail: &str) -> CompileReply {
    let obstacle = CodeObstacle { kind, detail: detail.to_owned(), ..Default::default() };
    CompileReply { obstacles: vec![obstacle], ..Default::default() }
}

fn has_broken_down(reply: &CompileReply) -> bool {
    use ObstacleKind::{Failure, OutOfOrder, UnknownSdk};
    reply.obstacles.iter().any(|each| matches!(each.kind, Failure | OutOfOrder | UnknownSdk))
}

fn idle_time(seconds: Option<&str>) -> Result<Duration> {
    let Some(seconds) = seconds.filter(|text| !text.is_empty()) else { return Ok(IDLE_BY_DEFAULT) };
    let number = seconds.trim().parse::<u32>().ok().filter(|number| *number > 0);
    number.map(|number| Duration::from_secs(number.into())).ok_or_else(|| {
        error!(InvalidArgument, "{IDLE_VARIABLE} is {seconds:?}")
            .hint("set it to a whole number of seconds, from 1")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_idle_time_is_a_positive_number_of_seconds() {
        assert_eq!(idle_time(None).unwrap(), IDLE_BY_DEFAULT);
        assert_eq!(idle_time(Some("")).unwrap(), IDLE_BY_DEFAULT);
        assert_eq!(idle_time(Some("90")).unwrap(), Duration::from_secs(90));
        for bad in ["0", "-1", "10m", "1e99"] {
            assert_eq!(idle_time(Some(bad)).unwrap_err().code, ErrorCode::InvalidArgument);
        }
    }
}
