using Xamine.Probe.Threading;

namespace Xamine.Probe.Adapters;

/// <summary>One UI framework. Members that take an element are called on that element's UI thread.</summary>
/// <typeparam name="T">The base type of the framework's elements.</typeparam>
public interface IAdapter<T> : IDisposable where T : class
{
    string Framework { get; }

    string FrameworkVersion { get; }

    IReadOnlyList<UiThread> Threads { get; }

    IElementTree<T> Tree { get; }

    IElementReader<T> Reader { get; }

    IInspector<T> Inspector { get; }

    IInputDriver<T> Input { get; }

    IInputWatcher<T> Watcher { get; }

    IWindowFrames<T> Frames { get; }

    IClipboardAccess Clipboard { get; }

    IEditor<T> Editor { get; }

    IRefresher<T> Refresher { get; }

    IRuntimeFacts Runtime { get; }

#if NET
    /// <summary>This is called once in a process, at the first reload, and not on a UI thread.</summary>
    Reload.IXamlRuntime<T> CreateXamlRuntime();
#endif

    /// <summary>Any thread may call this.</summary>
    UiThread ThreadOf(T element);

    /// <summary>Answers the framework's own file dialogs until the pick ends. It runs off the UI thread.</summary>
    void InterceptPickers(Pickers.PreparedPick pick, Hosting.RequestScope scope);

    /// <summary>Reports each frame of the calling UI thread's present windows, until the result is disposed.</summary>
    IDisposable FollowRedraws(Action redrawn);

    /// <summary>Starts following windows, logs and changes. Called once, off the UI thread.</summary>
    void Start(ElementServices<T> services);
}
