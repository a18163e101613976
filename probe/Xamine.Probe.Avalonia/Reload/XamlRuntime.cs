using Avalonia.Controls.Presenters;
using Avalonia.Controls.Templates;
using Avalonia.Threading;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

internal sealed class XamlRuntime : IXamlRuntime<StyledElement>
{
    public XamlRuntime() => Compiler = new XamlCompiler(Members);

    public IXamlCompiler Compiler { get; }

    public ILiveMembers Members { get; } = new LiveMembers();

    public IElementState<StyledElement> State { get; } = new ElementState();

    public IEnumerable<object> RootsIn(StyledElement? element)
    {
        if ((element as object ?? Application.Current) is not { } host)
            yield break;
        yield return host;
        // Styles and dictionaries may have a class of their own.
        var pending = new Stack<object?>(
            [Internals.Get<object>(host, "_styles"), Internals.Get<object>(host, "_resources")]);
        while (pending.TryPop(out var next))
        {
            var parts = next switch
            {
                Avalonia.Styling.Styles styles => styles.Append(Internals.Get<object>(styles, "_resources")),
                ResourceDictionary => Internals.Get<IEnumerable<object?>>(next, "_mergedDictionaries") ?? [],
                _ => null,
            };
            if (next is null || parts is null)
                continue;
            yield return next;
            foreach (var part in parts)
                pending.Push(part is null ? null : Members.Unwrap(part));
        }
    }

    /// <summary>Avalonia compiles a file with no class into its includers, through which it is patched.</summary>
    public bool IsDictionaryOf(object root, XamlDocument document) => false;

    public object IdentityOf(object root) => root;

    public void WatchArrivals(Action<List<StyledElement>> onArrival)
    {
        // The event comes for each element of a view in turn, so the view cannot be changed during it.
        var arrived = new List<StyledElement>();
        Control.LoadedEvent.AddClassHandler<Control>((control, _) =>
        {
            arrived.Add(control);
            if (arrived.Count == 1)
                Dispatcher.UIThread.Post(Report, DispatcherPriority.Send);
        });

        void Report()
        {
            var all = arrived.ToList();
            arrived.Clear();
            onArrival(all);
        }
    }

    public void Refresh(IEnumerable<StyledElement> elements, IReadOnlySet<object> exchanged)
    {
        var hasNewThemes = exchanged.Any(each => each is IResourceProvider);
        var hasNewTemplates = exchanged.Any(each => each is IDataTemplate);
        foreach (var element in elements)
        {
            if (hasNewThemes)
                RefreshTheme(element);
            if (hasNewTemplates && element is ContentPresenter { Content: not (null or Control) } presenter)
            {
                var used = Internals.Get<object>(presenter, "_recyclingDataTemplate");
                var found = presenter.FindDataTemplate(presenter.Content, presenter.ContentTemplate);
                if (new[] { used, found }.OfType<object>().Any(exchanged.Contains))
                {
                    presenter.UpdateChild();
                    presenter.InvalidateMeasure();
                }
            }
            // A tree's rows take their templates when they are made.
            if (element is TreeView tree && exchanged.Any(each => each is ITreeDataTemplate))
                Internals.Call(tree, "RefreshContainers");
        }
    }

    private static void RefreshTheme(StyledElement element)
    {
        if (Internals.Get<object>(element, "_implicitTheme") is not { } theme)
            return;
        Internals.Call(element, "ReevaluateImplicitTheme");
        if (theme != Internals.Get<object>(element, "_implicitTheme"))
            (element as Control)?.InvalidateMeasure();
    }
}
