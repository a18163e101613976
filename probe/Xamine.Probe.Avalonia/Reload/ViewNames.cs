using System.Runtime.CompilerServices;
using Avalonia.Utilities;
using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>Opens a view's completed name scope until all the fragments of a patch have been loaded.</summary>
internal sealed class ViewNames : IViewNames, INameScope
{
    // A binding holds its scope weakly.
    private static readonly ConditionalWeakTable<NameScope, ViewNames> OfScopes = [];
    private readonly NameScope _scope;

    private ViewNames(NameScope scope) => _scope = scope;

    public bool IsCompleted => _scope.IsCompleted;

    public static ViewNames Open(object root)
    {
        var scope = (root is StyledElement view ? NameScope.GetNameScope(view) : null) as NameScope ?? new NameScope();
        ReloadInternals.Reopen(scope);
        return OfScopes.GetValue(scope, own => new ViewNames(own));
    }

    public object? Find(string name) => _scope.Find(name);

    public void Assign(string name, object? element)
    {
        var names = ReloadInternals.NamesIn(_scope);
        names.Remove(name);
        if (element is not null && IsCompleted)
            names.Add(name, element);
        else if (element is not null)
            _scope.Register(name, element);
    }

    public void Register(string name, object element) => Assign(name, element);

    public SynchronousCompletionAsyncResult<object?> FindAsync(string name) => _scope.FindAsync(name);

    /// <summary>Each fragment calls this, though a later one may have a name that it waits for.</summary>
    public void Complete()
    {
    }

    public void Dispose() => _scope.Complete();
}
