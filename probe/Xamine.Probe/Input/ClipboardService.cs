using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Threading;
using Xamine.Probe.Values;

namespace Xamine.Probe.Input;

/// <summary>Reads and sets the clipboard, and keeps a secret on it inside the app.</summary>
internal sealed class ClipboardService<T>(IAdapter<T> adapter, ProbeSession session) where T : class
{
    private const int MaxLength = 1_000_000;

    /// <summary>Password managers add one of these formats to what they copy.</summary>
    private static readonly string[] SecretFormats =
    [
        "ExcludeClipboardContentFromMonitorProcessing", "Clipboard Viewer Ignore", "x-kde-passwordManagerHint",
        "org.nspasteboard.ConcealedType",
    ];

    public ClipboardReply Handle(ClipboardCall call, RequestScope scope)
    {
        if (call.Text is { } text)
        {
            session.InputLock.NoteInput();
            var held = Await(scope, async () =>
            {
                await adapter.Clipboard.Write(text).ConfigureAwait(true);
                return await adapter.Clipboard.Read().ConfigureAwait(true);
            });
            return new ClipboardReply { IsEntered = (held.Text ?? "") == text };
        }

        var reply = Await(scope, adapter.Clipboard.Read);
        if (reply.Text is not { } read)
            return reply;
        reply.IsSecret = !session.Secrets.IsOff
            && (reply.Formats.Exists(SecretFormats.Contains) || HasSecretOfApp(read, scope));
        var scrubbed = session.Secrets.Scrub(read);
        reply.IsSecret |= scrubbed != read && scrubbed == Protocol.Redacted;
        reply.IsCut = !reply.IsSecret && scrubbed.Length > MaxLength;
        reply.Text = reply.IsSecret ? null
            : reply.IsCut ? scrubbed.Remove(char.IsLowSurrogate(scrubbed[MaxLength]) ? MaxLength - 1 : MaxLength)
            : scrubbed;
        return reply;
    }

    private ClipboardReply Await(RequestScope scope, Func<Task<ClipboardReply>> start)
    {
        var thread = adapter.Threads.OrderBy(each => each.IsStalled).FirstOrDefault() ?? throw UiThread.Busy(scope);
        var task = thread.Run(scope, start);
        if (!scope.WaitFor(task))
            throw scope.Failure(ErrorCode.OperationTimedOut, "the program that holds the clipboard did not answer");
        return task.GetAwaiter().GetResult();
    }

    /// <summary>A Copy button may take its secret from a field on the screen, or straight from a view model.</summary>
    private bool HasSecretOfApp(string text, RequestScope scope)
    {
        var isFound = false;
        var busy = adapter.Threads.RunOnEach(scope, _ =>
        {
            object? last = null;
            foreach (var element in adapter.Tree.Descendants(adapter.Tree.Windows()).TakeWhile(_ => !isFound))
            {
                var model = adapter.Inspector.DataContext(element);
                isFound = SecretText.IsIn(text, adapter.Tree.SecretTexts(element))
                    || (model is not null && model != last && SecretText.IsIn(text, SecretsIn(model)));
                last = model;
            }
        });
        if (busy > 0 && !isFound)
            throw UiThread.Busy(scope);
        return isFound;
    }

    private IEnumerable<string> SecretsIn(object model) => MemberPath.ReadableProperties(model.GetType())
        .Where(member => member.PropertyType == typeof(string))
        .Where(member => session.Secrets.IsSecret(member.Name) || session.Secrets.IsGuarded(model, member.Name))
        .Where(member => PureMethods.ReturnsField(member.GetMethod))
        .Select(member => member.GetValue(model))
        .OfType<string>();
}
