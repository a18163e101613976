//! Checks single values, and reports each mistake at the key that the user wrote.

use std::{fmt::Display, mem, ops::RangeInclusive, str::FromStr};

use strum::VariantArray;
use xamine_base::{
    prelude::*,
    text::{did_you_mean, nearest, quote},
};
use xamine_document::{Mistake, Place};

use super::Compiler;
use crate::limits;

impl Compiler<'_> {
    /// Runs `read` with the keys of a nested object.
    pub fn within<T>(&mut self, place: &Place, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.place, place.clone());
        let result = read(self);
        self.place = outer;
        result
    }

    /// Returns whichever of a key's two names the file uses.
    pub fn key_or_alias(&self, key: &'static str, alias: &'static str) -> &'static str {
        if self.place.keys().contains(alias) { alias } else { key }
    }

    /// Returns the key's position as `file:line:column`.
    pub fn source_of(&self, key: &str) -> String {
        let position = self.place.of(key);
        format!("{}:{}:{}", self.file.display(), position.line, position.column)
    }

    pub fn mistake(&mut self, key: &str, message: impl Into<String>) {
        self.hinted_mistake(key, message, "");
    }

    /// An empty hint is left out.
    pub fn hinted_mistake(&mut self, key: &str, message: impl Into<String>, hint: &str) {
        let hint = if hint.is_empty() { None } else { Some(hint.to_owned()) };
        let mistake = Mistake::new(&self.file, Some(self.place.of(key)), message.into(), hint);
        // A fragment's mistake is found again at each use.
        if !self.is_too_large()
            && !self.mistakes.contains(&mistake)
            && self.mistakes.len() < limits::PLAN_STEPS
        {
            self.mistakes.push(mistake);
        }
    }

    pub fn cut_by_comment(&mut self, key: &str, comment: &str) {
        let message = format!("YAML takes {} for a comment", quote(comment));
        let hint = format!("put the whole {key} in quotes, or a space after the # of a comment");
        self.hinted_mistake(key, message, &hint);
    }

    /// Reports a mistake that `--lenient` turns into a warning.
    pub fn minor_mistake(&mut self, key: &str, message: impl Into<String>, hint: &str) {
        let known = self.mistakes.len();
        self.hinted_mistake(key, message, hint);
        if self.inputs.is_lenient {
            self.warnings.extend(self.mistakes.split_off(known));
        }
    }

    pub fn checked<T>(&mut self, key: &str, result: Result<T, Error>) -> Option<T> {
        result
            .map_err(|error| {
                self.hinted_mistake(
                    key,
                    error.message,
                    &error.details.next_action.unwrap_or_default(),
                )
            })
            .ok()
    }

    /// Reports that something is missing, unless a misspelt key, which is reported already, may explain it.
    pub fn missing(&mut self, key: &str, message: impl Into<String>) {
        if !self.place.is_damaged {
            self.mistake(key, message);
        }
    }

    pub fn required<T>(&mut self, key: &str, value: Option<T>, by: impl Display) -> Option<T> {
        if value.is_none() {
            self.missing(key, format!("{by} needs {key}"));
        }
        value
    }

    pub fn unknown<'k>(
        &mut self,
        key: &str,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        let hint = did_you_mean(nearest(name, known), "");
        self.hinted_mistake(key, format!("there is no {noun} {}", quote(name)), &hint);
    }

    pub fn at_most(&mut self, key: &str, count: usize, limit: usize, noun: &str) {
        if count > limit {
            let message = format!("{count} {noun} are over the limit of {limit}");
            self.hinted_mistake(key, message, "split the workflow");
        }
    }

    /// Replaces a number that is out of range with the nearest limit, so that compiling can go on.
    pub fn number<T: PartialOrd + Display + Copy>(
        &mut self,
        key: &str,
        value: Option<T>,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let value = value?;
        if range.contains(&value) {
            return Some(value);
        }
        let (least, most) = range.into_inner();
        self.mistake(key, format!("{key} goes from {least} to {most}"));
        Some(if value < least { least } else { most })
    }

    pub fn duration(
        &mut self,
        key: &str,
        ms: Option<u32>,
        range: RangeInclusive<u32>,
    ) -> Option<Duration> {
        self.number(key, ms, range).map(|ms| Duration::from_millis(ms.into()))
    }

    pub fn parsed<T: FromStr<Err = String>>(&mut self, key: &str, text: &str) -> Option<T> {
        text.parse()
            .map_err(|why: String| {
                self.hinted_mistake(key, format!("{key} cannot be {}", quote(text)), &why)
            })
            .ok()
    }

    /// Reads a variant's name, in any letter case.
    pub fn choice<T: VariantArray + Display + Copy>(
        &mut self,
        key: &str,
        written: &Option<String>,
    ) -> Option<T> {
        let text = self.optional_text(key, written)?;
        let name = heck::AsKebabCase(&text).to_string();
        let chosen = T::VARIANTS.iter().find(|variant| variant.to_string() == name);
        if chosen.is_none() {
            let hint = format!("the values here are {}", T::VARIANTS.iter().join(", "));
            self.hinted_mistake(key, format!("{key} cannot be {}", quote(&text)), &hint);
        }
        chosen.copied()
    }
}
