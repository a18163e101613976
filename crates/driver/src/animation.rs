//! Assertions on where an element is across the frames of an animation.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IntoDeserializer};
use xamine_protocol::{Rect, tenths};
use xamine_tree::Selector;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    X,
    Y,
    Width,
    Height,
    Left,
    Top,
    Right,
    Bottom,
    CenterX,
    CenterY,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Stable,
    Equals,
    WithinRange,
    FinalStable,
    NotClipped,
}

xamine_base::display_as_json!(Metric, Mode);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    Stable(Metric),
    /// The last two frames agree.
    FinalStable(Metric),
    /// The metric is in the range in every frame.
    Within(Metric, f64, f64),
    NotClipped,
}

#[derive(Debug, Clone)]
pub struct Assertion {
    pub id: String,
    pub target: Selector,
    pub rule: Rule,
    pub tolerance: f64,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub step_id: String,
    pub offset_ms: u32,
    pub actual_ms: u32,
    /// Absent while the element does not show.
    pub bounds: Option<Rect>,
    pub visible_bounds: Option<Rect>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub assertion_id: String,
    pub passed: bool,
    pub message: String,
    pub samples: Vec<Sample>,
}

impl Metric {
    fn of(self, bounds: Rect) -> f64 {
        match self {
            Self::X | Self::Left => bounds.x,
            Self::Y | Self::Top => bounds.y,
            Self::Width => bounds.width,
            Self::Height => bounds.height,
            Self::Right => bounds.right(),
            Self::Bottom => bounds.bottom(),
            Self::CenterX => bounds.center().x,
            Self::CenterY => bounds.center().y,
        }
    }
}

impl Rule {
    /// `limits` are the least and the most; for `equals` both are the value.
    pub fn new(
        mode: Mode,
        metric: Option<Metric>,
        limits: [Option<f64>; 2],
    ) -> Result<Self, String> {
        let metric = || metric.ok_or(format!("{mode} needs a metric"));
        match (mode, limits) {
            (Mode::NotClipped, _) => Ok(Self::NotClipped),
            (Mode::Stable, _) => metric().map(Self::Stable),
            (Mode::FinalStable, _) => metric().map(Self::FinalStable),
            (Mode::Equals, [None, None]) => Err("equals needs the value".to_owned()),
            (_, [None, None]) => {
                Err("within_range needs the least value, the most, or both".to_owned())
            }
            (_, [Some(least), Some(most)]) if least > most => {
                Err("the range ends before it starts".to_owned())
            }
            (_, [least, most]) => {
                Ok(Self::Within(metric()?, least.unwrap_or(f64::MIN), most.unwrap_or(f64::MAX)))
            }
        }
    }
}

impl Assertion {
    pub fn judge(&self, samples: Vec<Sample>) -> Verdict {
        let fault = self.check(&samples).err();
        let (passed, message) = (fault.is_none(), fault.unwrap_or_default());
        Verdict { assertion_id: self.id.clone(), passed, message, samples }
    }

    fn check(&self, samples: &[Sample]) -> Result<(), String> {
        let is_final = matches!(self.rule, Rule::FinalStable(_));
        let least_frames = if is_final || matches!(self.rule, Rule::Stable(_)) { 2 } else { 1 };
        if samples.len() < least_frames {
            return Err(format!("it needs {}", xamine_base::text::count(least_frames, "frame")));
        }
        let mut earlier: Vec<(f64, u32)> = Vec::new();
        for Sample { offset_ms, bounds, visible_bounds, .. } in
            &samples[if is_final { samples.len() - 2 } else { 0 }..]
        {
            let (bounds, visible) = bounds
                .zip(*visible_bounds)
                .ok_or(format!("{} does not show at +{offset_ms} ms", self.target))?;
            let is = |metric: Metric| {
                format!("{metric} is {} at +{offset_ms} ms", tenths(metric.of(bounds)))
            };
            match self.rule {
                Rule::NotClipped
                    if (bounds.width - visible.width).max(bounds.height - visible.height)
                        > self.tolerance =>
                {
                    let (part, whole) = (visible.size(), bounds.size());
                    return Err(format!("{part} of {whole} shows at +{offset_ms} ms"));
                }
                Rule::Within(metric, least, most)
                    if !(least - self.tolerance..=most + self.tolerance)
                        .contains(&metric.of(bounds)) =>
                {
                    return Err(is(metric));
                }
                Rule::Stable(metric) | Rule::FinalStable(metric) => {
                    let now = metric.of(bounds);
                    let differing =
                        earlier.iter().find(|(value, _)| (value - now).abs() > self.tolerance);
                    if let Some(&(value, at)) = differing {
                        let was = tenths(value);
                        return Err(format!("{}, and was {was} at +{at} ms", is(metric)));
                    }
                    earlier.push((now, *offset_ms));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `SELECTOR METRIC MODE [VALUE]`, read from the right because a selector may have spaces.
impl FromStr for Assertion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn take<'t, T>(rest: &mut &'t str, read: impl Fn(&'t str) -> Option<T>) -> Option<T> {
            let (before, word) = rest.trim_end().rsplit_once(' ')?;
            read(word).inspect(|_| *rest = before)
        }
        fn named<'t, T: Deserialize<'t>>(word: &'t str) -> Option<T> {
            T::deserialize(word.into_deserializer()).map_err(|_: serde::de::value::Error| ()).ok()
        }
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let mut rest = text;
        let limits = take(&mut rest, |word| {
            let (least, most) = word.split_once("..").unwrap_or((word, word));
            Some([Some(number(least)?), Some(number(most)?)])
        });
        let mode = take(&mut rest, named)
            .ok_or("expected SELECTOR METRIC MODE, such as \"#panel width stable\"")?;
        let rule = Rule::new(mode, take(&mut rest, named), limits.unwrap_or_default())?;
        let target = rest.parse().map_err(|error: xamine_base::Error| error.message)?;
        Ok(Self { id: text.trim().to_owned(), target, rule, tolerance: 1.0 })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.passed {
            true => write!(f, "holds: {}", self.assertion_id),
            false => write!(f, "fails: {}: {}", self.assertion_id, self.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn holds(text: &str, widths: &[f64]) -> bool {
        let sample = |width: &f64| {
            let bounds = Rect { x: 10.0, y: 20.0, width: *width, height: 8.0 };
            let visible_bounds = Some(Rect { width: width.min(50.0), ..bounds });
            Sample {
                step_id: String::new(),
                offset_ms: 0,
                actual_ms: 0,
                bounds: Some(bounds),
                visible_bounds,
            }
        };
        text.parse::<Assertion>().unwrap().judge(widths.iter().map(sample).collect()).passed
    }

    proptest! {
        #[test]
        fn each_mode_means_what_it_says(widths in prop::collection::vec(47.0..53.0f64, 2..5)) {
            let (least, most) = (widths.iter().copied().fold(f64::MAX, f64::min), widths.iter().copied().fold(0.0, f64::max));
            prop_assert_eq!(holds("Grid #a width stable", &widths), most - least <= 1.0);
            prop_assert_eq!(holds("#a right final_stable", &widths), (widths[widths.len() - 1] - widths[widths.len() - 2]).abs() <= 1.0);
            prop_assert_eq!(holds("#a width equals 50", &widths), least >= 49.0 && most <= 51.0);
            prop_assert_eq!(holds("#a center_x within_range -3..34.5", &widths), most <= 51.0);
            prop_assert_eq!(holds("#a not_clipped", &widths), most <= 51.0);
            prop_assert!(holds("#a center_y equals 24", &widths) && !holds("#a x stable", &widths[..1]));
        }

        #[test]
        fn any_text_is_read_or_refused(text in "(#a|x|stable|equals|1|\\.\\.|é| ){0,8}") {
            prop_assert!(text.parse::<Assertion>().map_or(true, |assertion| text.trim().starts_with(&assertion.target.to_string())));
        }
    }
}
