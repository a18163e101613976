using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Wpf;

/// <summary>Listens to WPF's binding and resource warnings, and buffers those from before the session.</summary>
internal sealed class LogListener : TraceListener
{
    private const int MaxEarlyMessages = 200;
    private static readonly object Gate = new();
    private static LogListener? _installed;

    private readonly List<string> _early = [];
    private SourceLevels _formerLevel;
    private Action<string>? _record;

    public override bool IsThreadSafe => true;

    public static LogListener Install()
    {
        lock (Gate)
        {
            if (_installed is not null)
                return _installed;
            _installed = new LogListener();
            // Without a debugger, WPF traces nothing until this is called.
            PresentationTraceSources.Refresh();
            var bindings = PresentationTraceSources.DataBindingSource;
            _installed._formerLevel = bindings.Switch.Level;
            bindings.Switch.Level |= SourceLevels.Warning;
            bindings.Listeners.Add(_installed);
            return _installed;
        }
    }

    public static void Connect(ProbeSession session, Action onBindingFailure)
    {
        var listener = Install();
        lock (Gate)
        {
            listener._record = message =>
            {
                onBindingFailure();
                session.Log.Write(LogSource.Framework, WithoutSecrets(message, session.Secrets));
            };
            listener._early.ForEach(listener._record);
            listener._early.Clear();
        }
    }

    public static void Remove()
    {
        LogListener? listener;
        lock (Gate)
        {
            listener = _installed;
            _installed = null;
        }

        if (listener is null)
            return;
        PresentationTraceSources.DataBindingSource.Listeners.Remove(listener);
        PresentationTraceSources.DataBindingSource.Switch.Level = listener._formerLevel;
    }

    public override void TraceEvent(
        TraceEventCache? eventCache,
        string source,
        TraceEventType eventType,
        int id,
        string? format,
        params object?[]? args)
    {
        try
        {
            var message = args is null ? format : string.Format(CultureInfo.InvariantCulture, format ?? "", args);
            TraceEvent(eventCache, source, eventType, id, message);
        }
        catch (FormatException)
        {
            // This runs inside the app's own call, which must not fail for a log line of ours.
        }
    }

    public override void TraceEvent(
        TraceEventCache? eventCache, string source, TraceEventType eventType, int id, string? message)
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

    /// <summary>WPF quotes the value that failed, so a message about a secret keeps only the binding.</summary>
    private static string WithoutSecrets(string message, Secrets secrets)
    {
        var binding = Regex.Match(
            message,
            @"BindingExpression:Path=(?<path>[^;]*);.*?\(Name='(?<name>[^']*)'\); target property is '(?<to>\w+)'");
        bool IsSecretGroup(string group) => secrets.IsSecret(binding.Groups[group].Value);
        var isSecret = binding.Success
            ? IsSecretGroup("path") || IsSecretGroup("name") || IsSecretGroup("to")
            : secrets.IsSecret(message);
        return isSecret ? $"Error [Binding] {Protocol.Redacted} {binding.Value}" : message;
    }
}
