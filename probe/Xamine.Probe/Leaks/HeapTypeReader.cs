using Xamine.Probe.Adapters;
using Xamine.Probe.Hosting;
using Xamine.Probe.Symbols;
using Xamine.Probe.Threading;

namespace Xamine.Probe.Leaks;

/// <summary>Says which classes of a heap are views, view models and the app's own.</summary>
internal sealed class HeapTypeReader<T>(IAdapter<T> adapter) where T : class
{
    public HeapTypes Describe(HeapTypesCall call)
    {
        var framework = adapter.Runtime.WindowType.Assembly;
        var assemblies = LoadedMetadata.OfAll().FindAll(each => each.IsApp || each.Uses(framework));
        var facts = call.Types.Select(each => Describe(each, assemblies));
        return new HeapTypes { Facts = [.. facts.Where(fact => fact.IsApp || fact.View is not null)] };
    }

    public ViewModelTypes ViewModels(RequestScope scope)
    {
        var types = new HashSet<Type>();
        adapter.Threads.RunOnEach(scope, _ => types.UnionWith(
            from element in adapter.Tree.Descendants(adapter.Tree.Windows())
            where KindOf(element.GetType()) is not null
            let context = adapter.Inspector.DataContext(element)
            where context is not (null or T)
            select context.GetType()));
        var own = types.Where(type => AppCode.Has(type.Assembly));
        return new ViewModelTypes { Handles = [.. own.Select(type => (ulong)type.TypeHandle.Value)] };
    }

    private HeapTypeFact Describe(DumpedType dumped, List<LoadedMetadata> assemblies)
    {
        var type = assemblies.Select(each => each.Find(dumped)).OfType<Type>().FirstOrDefault();
        return type is null ? new() : new()
        {
            Dumped = dumped,
            FullName = type.FullName ?? type.Name,
            IsApp = AppCode.Has(type.Assembly),
            IsDelegate = type.IsAssignableTo(typeof(Delegate)),
            View = KindOf(type),
        };
    }

    private ViewKind? KindOf(Type type) => type.IsAssignableTo(adapter.Runtime.WindowType) ? ViewKind.Window
        : adapter.Runtime.IsView(type) ? ViewKind.View
        : null;
}
