//! Compiles the steps of a live test as they come. Their texts have no variables.

use xamine_base::prelude::*;
use xamine_commands::{
    Invocation, experiment::frames::Frames, look::measured::MeasuredLines, parse,
};

use super::{Compiler, Inputs};
use crate::{
    REGISTRY,
    condition::{Comparison, ConditionKind, ValueType},
    live::{Expectation, LiveStep, LiveWork},
    plan::{Node, Plan, Window, Work},
    request::{Action, Condition, Request, Step, Target},
};

/// A test may stand at a breakpoint for as long as it likes.
const NO_LIMIT: Duration = Duration::from_secs(365 * 86_400);

pub(crate) struct LiveCompiler<'c>(Compiler<'c>);

impl<'c> LiveCompiler<'c> {
    pub fn new(request: &'c Request, inputs: &'c Inputs, base: PathBuf) -> Result<(Self, Plan)> {
        let mut compiler = Compiler { base, ..Compiler::new(request, inputs) };
        let plan = Plan { timeout: NO_LIMIT, ..compiler.plan() };
        compiler.first_mistake()?;
        Ok((Self(compiler), plan))
    }

    pub fn node(&mut self, step: LiveStep) -> Result<Node> {
        self.0.step_count += 1;
        self.0.text_bytes = 0;
        let (action, seconds, work) = match step.work {
            LiveWork::Command(named) => {
                let mut invocation = parse::named(REGISTRY, &named)?;
                let name = invocation.definition.name;
                if !invocation.definition.group.works_in_app() {
                    return Err(error!(InvalidArgument, "{name} cannot be a test's step"));
                }
                parse_inner_lines(&mut invocation)?;
                self.0.prepare(&mut invocation, "line", name);
                (name, invocation.options.timeout, Some(Work::Command(invocation)))
            }
            LiveWork::Expectation(expectation) => {
                ("expect", expectation.timeout_seconds, self.wait(expectation)?)
            }
        };
        self.0.first_mistake()?;
        let id = format!("step-{}", self.0.step_count);
        Ok(Node {
            action: action.to_owned(),
            path: id.clone(),
            parent: None,
            fragment: None,
            source: step.source,
            window: Window::default(),
            is_optional: false,
            timeout: seconds.map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0))),
            most_blocked_ms: None,
            idempotency: None,
            verify: None,
            frame_offsets: Vec::new(),
            work: work.ok_or_else(|| Error::internal("a step has neither work nor a mistake"))?,
            id,
        })
    }

    fn wait(&mut self, expectation: Expectation) -> Result<Option<Work>> {
        let Expectation { kind, selector, window, property, expected, comparison, .. } =
            expectation;
        let value_type =
            if kind == ConditionKind::Value { ValueType::String } else { ValueType::Auto };
        let mut condition = Condition {
            kind,
            expected,
            comparison,
            value_type,
            property_name: property,
            ..Default::default()
        };
        if expectation.is_negated {
            condition = negated(condition)?;
        }
        let step = Step {
            selector: selector.map(Target::query),
            wait_condition: Some(condition),
            ..Default::default()
        };
        let window = Window { name: window, ..Default::default() };
        Ok(self.0.check_of(&step, Action::WaitForState, &window).map(Work::Wait))
    }
}

/// The lines that a command runs need their paths resolved, as the command's own are.
fn parse_inner_lines(invocation: &mut Invocation) -> Result<()> {
    let inner = |line: &String| parse::line(REGISTRY, line)?.into_invocation();
    if let Some(frames) = invocation.downcast_mut::<Frames>() {
        frames.action = Some(inner(&frames.line)?);
    } else if let Some(measured) = MeasuredLines::of(invocation) {
        measured.commands = measured.lines.iter().map(inner).try_collect()?;
    }
    Ok(())
}

fn negated(condition: Condition) -> Result<Condition> {
    use ConditionKind::*;
    let opposite = |kind| Ok(Condition { kind, ..condition.clone() });
    match (condition.kind, condition.comparison) {
        // An element that is not there has no state, and is still not visible.
        (Visible, _) => opposite(Hidden),
        (Hidden, _) => opposite(Visible),
        (Exists, _) => opposite(Disappears),
        (TopLevelOpened, _) => opposite(TopLevelClosed),
        (TopLevelClosed, _) => opposite(TopLevelOpened),
        (_, None) => Ok(Condition { comparison: Some(Comparison::NotEquals), ..condition }),
        (_, Some(comparison)) => {
            Err(error!(InvalidArgument, "Not cannot be used with {comparison}")
                .hint("expect a count of 0 for a selector with text*="))
        }
    }
}
