using System.Windows.Markup;
using System.Windows.Threading;
using Xamine.Probe.Preview;
using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Reload;

internal sealed class XamlRuntime : IXamlRuntime<DependencyObject>
{
    [ThreadStatic]
    private static List<DependencyObject>? _arrived;

    private volatile bool _hasNewDefaultStyles;

    public IXamlCompiler Compiler { get; } = new XamlCompiler();

    public ILiveMembers Members { get; } = new LiveMembers();

    public IElementState<DependencyObject> State { get; } = new ElementState();

    public IEnumerable<object> RootsIn(DependencyObject? element)
    {
        var app = Application.Current?.CheckAccess() == true ? Application.Current : null;
        if ((element as object ?? app) is not { } host)
            yield break;
        yield return host;
        if (Internals.ResourcesOf(host) is not { } own)
            yield break;
        var pending = new Stack<ResourceDictionary>([own]);
        while (pending.TryPop(out var dictionary))
        {
            yield return dictionary;
            foreach (var merged in Internals.MergedInto(dictionary))
                pending.Push(merged);
        }
    }

    public bool IsDictionaryOf(object root, XamlDocument document)
    {
        if (root is not ResourceDictionary { Source: { } source } dictionary)
            return false;
        var origin = ((IUriContext)dictionary).BaseUri ?? new Uri("pack://application:,,,/");
        var parts = Uri.UnescapeDataString(new Uri(origin, source).AbsolutePath).TrimStart('/').Split(";component/");
        var assembly = parts.Length > 1 ? parts[0].Split(';')[0] : AppAssemblies.Entry.GetName().Name;
        return string.Equals(assembly, document.Assembly, StringComparison.OrdinalIgnoreCase)
            && string.Equals(parts[^1], document.Resource, StringComparison.OrdinalIgnoreCase);
    }

    /// <summary>A dictionary with a source takes over the table of the one that was loaded.</summary>
    public object IdentityOf(object root) => root is ResourceDictionary ? Members.StoredEntries(root) : root;

    public void WatchArrivals(Action<List<DependencyObject>> onArrival)
    {
        // The property changes while WPF walks the new elements, so they cannot be changed yet.
        void Note(DependencyObject element)
        {
            if (_arrived is null)
                element.Dispatcher.BeginInvoke(DispatcherPriority.Send, Report);
            (_arrived ??= []).Add(element);
        }

        void Report()
        {
            var all = _arrived ?? [];
            _arrived = null;
            onArrival(all);
        }

        // A page has metadata of its own for the property.
        foreach (var type in new[] { typeof(FrameworkElement), typeof(Page) })
        {
            Internals.OnEveryChange(ReloadInternals.WindowProperty, type, (element, change) =>
            {
                if (change.NewValue is not null)
                    Note(element);
            });
        }
        // A window's own value of the property never changes, so its first size signals its arrival.
        SizeChangedEventHandler onSize = (window, _) => Note((Window)window);
        EventManager.RegisterClassHandler(typeof(Window), FrameworkElement.SizeChangedEvent, onSize);
    }

    public void OnArrived(List<DependencyObject> elements) => elements.ForEach(RefreshDefaultStyle);

    public Action ReloadDefaultStyles(XamlDocument document)
    {
        var address = new Uri($"pack://application:,,,/{document.Assembly};component/{document.Resource}");
        var assembly = AppAssemblies.Named(document.Assembly) ?? AppAssemblies.Entry;
        var earlier = ReloadInternals.ReplaceDefaultStyles(assembly, new ResourceDictionary { Source = address });
        _hasNewDefaultStyles = true;
        return () => ReloadInternals.ReplaceDefaultStyles(assembly, earlier);
    }

    /// <summary>WPF does this by itself for styles.</summary>
    public void Refresh(IEnumerable<DependencyObject> elements, IReadOnlySet<object> changed)
    {
        if (!changed.Any(each => each is ResourceDictionary or XamlDocument))
            return;
        var hasNewHierarchy = changed.Any(each => each is HierarchicalDataTemplate { DataType: not null });
        foreach (var element in elements)
        {
            RefreshDefaultStyle(element);
            if (element is ContentPresenter { Content: not (null or UIElement), ContentTemplate: null } presenter)
                ReloadInternals.ChooseTemplateAgain(presenter);
            // A tree's rows take their items from the template when they are made.
            else if (hasNewHierarchy && element is TreeView { ItemsSource: not null } tree)
                tree.Items.Refresh();
        }
    }

    private void RefreshDefaultStyle(DependencyObject element)
    {
        if (_hasNewDefaultStyles && element is FrameworkElement own && !Roles.IsFrameworkType(own.GetType()))
            ReloadInternals.FindDefaultStyleAgain(own);
    }
}
