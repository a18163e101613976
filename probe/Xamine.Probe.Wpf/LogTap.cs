using System.Diagnostics;
using System.Text.RegularExpressions;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Wpf;

/// <summary>Listens to WPF's warnings about bindings and resources. Those from before the session are kept for it.</summary>
internal sealed class LogTap : TraceListener
{
    private const int MaxEarlyMessages = 200;
    private static readonly object Gate = new();
    private static LogTap? _installed;

    private readonly List<string> _early = [];
    private readonly Dictionary<TraceSource, SourceLevels> _levels = [];
    private Action<string>? _record;

    public override bool IsThreadSafe => true;

    public static LogTap Install()
    {
        lock (Gate)
        {
            if (_installed is not null)
                return _installed;
            _installed = new LogTap();
            // Without a debugger, WPF traces nothing until this is called.
            PresentationTraceSources.Refresh();
            var bindings = PresentationTraceSources.DataBindingSource;
            _installed._levels[bindings] = bindings.Switch.Level;
            bindings.Switch.Level |= SourceLevels.Warning;
            bindings.Listeners.Add(_installed);
            return _installed;
        }
    }

    public static void Connect(ProbeSession session, Action onBindingFailure)
    {
        var tap = Install();
        lock (Gate)
        {
            tap._record = message =>
            {
                onBindingFailure();
                session.Log.Write(LogSource.Framework, WithoutSecrets(message, session.Secrets));
            };
            tap._early.ForEach(tap._record);
            tap._early.Clear();
        }
    }

    public static void Remove()
    {
        LogTap? tap;
        lock (Gate)
        {
            tap = _installed;
            _installed = null;
        }

        foreach (var pair in tap?._levels ?? [])
        {
            pair.Key.Listeners.Remove(tap);
            pair.Key.Switch.Level = pair.Value;
        }
    }

    public override void TraceEvent(TraceEventCache? eventCache, string source, TraceEventType eventType, int id, string? format, params object?[]? args)
    {
        try
        {
            TraceEvent(eventCache, source, eventType, id, args is null ? format : string.Format(System.Globalization.CultureInfo.InvariantCulture, format ?? "", args));
        }
        catch (FormatException)
        {
            // This runs inside the app's own call, which must not fail for a log line of ours.
        }
    }

    public override void TraceEvent(TraceEventCache? eventCache, string source, TraceEventType eventType, int id, string? message)
    {
        if (eventType > TraceEventType.Warning)
            return;
        var line = $"{eventType} [Binding] {message}";
        if (_record is { } record)
        {
            record(line);
            return;
        }

        lock (Gate)
        {
            if (_early.Count < MaxEarlyMessages)
                _early.Add(line);
        }
    }

    public override void Write(string? message)
    {
    }

    public override void WriteLine(string? message)
    {
    }

    /// <summary>WPF quotes the value that failed, so of a message about a secret only the binding is kept.</summary>
    private static string WithoutSecrets(string message, Secrets secrets)
    {
        var binding = Regex.Match(message, @"BindingExpression:Path=(?<path>[^;]*);.*?\(Name='(?<name>[^']*)'\); target property is '(?<property>\w+)'");
        var isSecret = binding.Success
            ? secrets.IsSecret(binding.Groups["path"].Value) || secrets.IsSecret(binding.Groups["name"].Value) || secrets.IsSecret(binding.Groups["property"].Value)
            : secrets.IsSecret(message);
        return isSecret ? $"Error [Binding] {Protocol.Redacted} {binding.Value}" : message;
    }
}
