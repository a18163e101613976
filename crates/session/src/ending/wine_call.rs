//! Recognises a crash in a Windows function that Wine lacks.

use xamine_base::prelude::*;
use xamine_protocol::{LogRecord, LogSource};

/// A frame with no source and one of these is taken for a P/Invoke, which a stack trace does not mark.
const SIGNS_OF_NATIVE_CALL: [&str; 9] =
    ["IntPtr", "HandleRef", "SafeHandle", "HWND", "& ", "* ", "Native", "Interop", "PInvoke"];

/// Returns the name of the function.
pub(super) fn missing_call(records: &[LogRecord]) -> Option<String> {
    let errors = records.iter().filter(|record| record.source == LogSource::Stderr);
    let named_by_wine = errors.rev().find_map(|record| unimplemented_function(&record.text));
    named_by_wine.or_else(|| in_exception(&super::crash_lines(records)?))
}

fn unimplemented_function(line: &str) -> Option<String> {
    let message = line.strip_prefix("wine: ")?;
    let (_, rest) = message.split_once("nimplemented function ")?;
    Some(rest.split([',', ' ']).next()?.to_owned())
}

fn in_exception(lines: &[&str]) -> Option<String> {
    // The innermost exception is the last that comes before any frame.
    let first_frame = lines.iter().position(|line| frame(line).is_some())?;
    let (messages, frames) = lines.split_at(first_frame);
    let message = messages.iter().rfind(|line| line.contains("Exception"))?;
    if message.contains("System.EntryPointNotFoundException") {
        let (function, library) = message.split('\'').skip(1).step_by(2).next_tuple()?;
        return Some(format!("{function} in {library}"));
    }
    let mut frames = frames.iter().filter_map(|line| frame(line));
    let top = frames.find(|frame| !frame.contains(".ThrowExceptionForHR"))?;
    let is_native =
        top.ends_with(')') && SIGNS_OF_NATIVE_CALL.iter().any(|sign| top.contains(sign));
    let function = top.split('(').next()?.rsplit('.').next()?;
    (is_native && message.contains("System.NotImplementedException")).then(|| function.to_owned())
}

fn frame(line: &str) -> Option<&str> {
    line.trim().strip_prefix("at ")
}

#[cfg(test)]
mod tests {
    use crate::ending::{Ending, ExitRecord};

    use super::*;

    const STUB: &str = "Unhandled exception. System.NotImplementedException: The method or operation is not implemented.
   at R.W.SetWindowThemeAttribute(IntPtr h, Int32 kind, Int64& options, UInt32 size)
   at R.W.Go_Click(Object s, RoutedEventArgs e) in /app/W.xaml.cs:line 6";

    fn blamed(stderr: &str, is_under_wine: bool) -> Option<String> {
        let record = |text: &str| LogRecord {
            source: LogSource::Stderr,
            text: text.into(),
            ..Default::default()
        };
        let exit = ExitRecord { status: Some(82), ..Default::default() };
        Ending::new(&exit, &stderr.lines().map(record).collect_vec(), is_under_wine).missing_in_wine
    }

    #[test]
    fn a_call_that_wine_lacks_is_named() {
        let wrapped = "Unhandled exception. System.Windows.Markup.XamlParseException: It threw.
 ---> System.EntryPointNotFoundException: Unable to find an entry point named 'SetMica' in DLL 'dwmapi.dll'.
   at R.W.SetMica(Int32 on)";
        let aborted = "wine: Call from 00006FFFFFC7D3B8 to unimplemented function user32.dll.GetPointerFrameInfo, aborting";
        for (stderr, call) in [
            (STUB, "SetWindowThemeAttribute"),
            (wrapped, "SetMica in dwmapi.dll"),
            (aborted, "user32.dll.GetPointerFrameInfo"),
        ] {
            assert_eq!(blamed(stderr, true).as_deref(), Some(call));
            assert_eq!(blamed(stderr, false), None);
        }
    }

    #[test]
    fn the_app_s_own_exception_is_not_blamed_on_wine() {
        for own in [
            STUB.replace("UInt32 size)", "UInt32 size) in /app/W.xaml.cs:line 4"),
            STUB.replace("IntPtr h, Int32 kind, Int64& options", "Object value"),
            STUB.replace("NotImplemented", "InvalidOperation"),
        ] {
            assert_eq!(blamed(&own, true), None, "{own}");
        }
    }
}
