using Xamine.Probe.Values;

namespace Xamine.Probe.Adapters;

/// <summary>What lies behind one element.</summary>
public interface IInspector<in T> where T : class
{
    /// <summary>The value as text, by a fixed table.</summary>
    string Describe(object value);

    bool IsFrameworkType(Type type);

    SourcePosition? SourceOf(object value);

    object? DataContext(T element);

    List<BindingRecord> Bindings(T element, DataReader data);

    List<StyleFact> Styles(T element, DataReader data);

    /// <summary>In the order in which a lookup from the element meets them, each once.</summary>
    IEnumerable<ResourceScope> ResourceScopes(T element);

    /// <summary>The values of the element's attached properties whose declaring class is wanted. None is created.</summary>
    IEnumerable<object> AttachedValues(T element, Func<Type, bool> isWanted);

    AccessibilityFact Accessibility(T element);

    IEnumerable<object?> ValidationErrors(T element);
}
