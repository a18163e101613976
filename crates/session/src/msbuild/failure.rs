//! Explains a failed build from its log.

use xamine_base::prelude::*;

use crate::process::program_name;

const ERRORS_SHOWN: usize = 20;

pub(super) fn explain(project: &Path, log_path: &Path) -> Error {
    let log = files::read_text_lossy(log_path).unwrap_or_default();
    let mut lines = compiler_errors(&log);
    if lines.len() > ERRORS_SHOWN {
        let more = lines.split_off(ERRORS_SHOWN).len();
        lines.push(format!("... {more} more"));
    }
    if lines.is_empty() {
        let written = log.lines().filter(|line| !line.trim().is_empty());
        lines.extend(written.take(ERRORS_SHOWN).map(str::to_owned));
    }
    let here =
        std::env::current_dir().map(|here| here.join("").display().to_string()).unwrap_or_default();
    let relative = |line: String| match line.strip_prefix(&here) {
        Some(rest) if here.len() > 1 => rest.to_owned(),
        _ => line,
    };
    let mut error = error!(BuildFailed, "{} does not build", program_name(project))
        .lines(lines.into_iter().map(relative))
        .hint(format!("the whole log is {}", log_path.display()));
    error.details.log_path = Some(log_path.to_owned());
    error
}

/// MSBuild prints each error twice, with the project after it.
fn compiler_errors(log: &str) -> Vec<String> {
    let is_error = |line: &&str| line.contains(": error ") || line.contains(": Avalonia error ");
    let errors = log.lines().map(str::trim).filter(is_error);
    let without_project = errors.map(|line| match line.rsplit_once(" [") {
        Some((error, _)) if line.ends_with(']') => error,
        _ => line,
    });
    without_project.unique().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_listed_once_without_their_project() {
        let error = "A.cs(1,2): error CS0103: The name 'x[0]' does not exist";
        let log = format!(
            "  Lib -> Lib.dll\nB.cs(1,1): warning CS1: w [a.csproj]\n{error} [a.csproj]\n\n    {error} [a.csproj]\n    1 Error(s)"
        );
        assert_eq!(compiler_errors(&log), [error]);
    }
}
