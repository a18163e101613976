using System.Text.RegularExpressions;
using Avalonia.Logging;
using Avalonia.Threading;
using Xamine.Probe.Diagnostics;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Listens to Avalonia's warnings, and passes everything on to the app's own sink.</summary>
internal sealed class LogListener(
    ProbeSession session, ProblemLog<StyledElement> problems, IElementTree<StyledElement> tree) : IDisposable
{
    // The app's sink may itself forward to an earlier listener.
    [ThreadStatic]
    private static bool _forwarding;
    private bool _disposed;

    public void Install()
    {
        if (Logger.Sink is not Sink { Listener: var listener } || listener != this)
            Logger.Sink = new Sink(this, Logger.Sink);
    }

    public void Dispose()
    {
        _disposed = true;
        while (Logger.Sink is Sink sink && sink.Listener == this)
            Logger.Sink = sink.Inner;
    }

    private void Record(LogEventLevel level, string area, object? source, string template, object?[] values)
    {
        var isBinding = area == LogArea.Binding;
        var element = Dispatcher.UIThread.CheckAccess() ? source as StyledElement : null;
        if (isBinding && element is not null)
            problems.QueueCheck(element);

        // The last value of a binding's message quotes the data; those before it are its property and path.
        var texts = Array.ConvertAll(values, value => value switch
        {
            null => "null",
            AvaloniaProperty or Exception => value.ToString() ?? "",
            _ => ValueText.Describe(value),
        });
        if (isBinding && texts.Length > 1
            && (texts[..^1].Any(session.Secrets.IsSecret) || (element is not null && tree.IsInSecret(element))))
        {
            texts[^1] = Protocol.Redacted;
        }
        var next = 0;
        var message = Regex.Replace(template, @"\{[^{}]+\}", hole => next < texts.Length ? texts[next++] : hole.Value);
        var origin = source is null
            ? ""
            : $" ({source.GetType().Name}{(element?.Name is { } name ? " #" + name : "")})";
        session.Log.Write(LogSource.Framework, $"{level} [{area}] {message}{origin}");
    }

    private sealed class Sink(LogListener listener, ILogSink? inner) : ILogSink
    {
        public LogListener Listener => listener;

        public ILogSink? Inner => inner;

        public bool IsEnabled(LogEventLevel level, string area) =>
            Wants(level) || inner?.IsEnabled(level, area) == true;

        public void Log(LogEventLevel level, string area, object? source, string messageTemplate) =>
            Handle(level, area, source, messageTemplate, [], () => inner?.Log(level, area, source, messageTemplate));

        public void Log(
            LogEventLevel level, string area, object? source, string messageTemplate,
            params object?[] propertyValues) =>
            Handle(
                level,
                area,
                source,
                messageTemplate,
                propertyValues,
                () => inner?.Log(level, area, source, messageTemplate, propertyValues));

        private bool Wants(LogEventLevel level) =>
            level >= LogEventLevel.Warning && !listener._disposed && !_forwarding;

        private void Handle(
            LogEventLevel level, string area, object? source, string template, object?[] values, Action forward)
        {
            var (wanted, outer) = (Wants(level), _forwarding);
            _forwarding = true;
            try
            {
                if (wanted)
                    TryRecord(level, area, source, template, values);
                if (inner?.IsEnabled(level, area) == true)
                    forward();
            }
            finally
            {
                _forwarding = outer;
            }
        }

        private void TryRecord(LogEventLevel level, string area, object? source, string template, object?[] values)
        {
            try
            {
                listener.Record(level, area, source, template, values);
            }
            catch (Exception)
            {
                // This runs inside the app's own call, which must not fail for a log line of ours.
            }
        }
    }
}
