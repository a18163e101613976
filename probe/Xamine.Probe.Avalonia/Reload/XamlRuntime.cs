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
        var pending = new Stack<object?>([ReloadInternals.StylesOf(host), Internals.ResourcesOf(host)]);
        while (pending.TryPop(out var next))
        {
            var parts = next switch
            {
                Avalonia.Styling.Styles styles => styles.Append<object?>(Internals.ResourcesOf(styles)),
                ResourceDictionary => Internals.MergedInto(next),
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

    public void Refresh(IEnumerable<StyledElement> elements, IReadOnlySet<object> changed)
    {
        var hasNewThemes = changed.Any(each => each is IResourceProvider);
        var hasNewTemplates = changed.Any(each => each is IDataTemplate);
        foreach (var element in elements)
        {
            if (hasNewThemes && ReloadInternals.FindImplicitThemeAgain(element))
                (element as Control)?.InvalidateMeasure();
            if (hasNewTemplates && element is ContentPresenter { Content: not (null or Control) } presenter)
            {
                var used = ReloadInternals.TemplateUsedBy(presenter);
                var found = presenter.FindDataTemplate(presenter.Content, presenter.ContentTemplate);
                if (new[] { used, found }.OfType<object>().Any(changed.Contains))
                {
                    presenter.UpdateChild();
                    presenter.InvalidateMeasure();
                }
            }
            // A tree's rows take their templates when they are made.
            if (element is TreeView tree && changed.Any(each => each is ITreeDataTemplate))
                ReloadInternals.RefreshContainers(tree);
        }
    }
}
