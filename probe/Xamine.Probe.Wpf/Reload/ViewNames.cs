using System.Windows.Markup;
using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Reload;

internal sealed class ViewNames : IViewNames
{
    private readonly INameScope? _scope;

    public ViewNames(object root)
    {
        if (root is not DependencyObject view)
            return;
        if (NameScope.GetNameScope(view) is null)
            NameScope.SetNameScope(view, new NameScope());
        _scope = NameScope.GetNameScope(view);
    }

    public object? Find(string name) => _scope?.FindName(name);

    public void Assign(string name, object? element)
    {
        if (Find(name) is not null)
            _scope?.UnregisterName(name);
        if (element is not null)
            _scope?.RegisterName(name, element);
    }

    /// <summary>WPF's scopes are always open.</summary>
    public void Dispose()
    {
    }
}
