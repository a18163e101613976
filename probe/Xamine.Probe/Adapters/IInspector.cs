using Xamine.Probe.Values;

namespace Xamine.Probe.Adapters;

/// <summary>Reads the bindings, styles, resources and other details of one element.</summary>
public interface IInspector<in T> where T : class
{
    /// <summary>Formats a value by a fixed table.</summary>
    string Describe(object value);

    bool IsFrameworkType(Type type);

    SourcePosition? SourceOf(object value);

    object? DataContext(T element);

    List<BindingRecord> Bindings(T element, DataReader data);

    List<StyleFact> Styles(T element, DataReader data);

    /// <summary>Lists the dictionaries in lookup order, each once.</summary>
    IEnumerable<ResourceScope> ResourceScopes(T element);

    /// <summary>Lists the values of attached properties of the wanted classes, without creating any.</summary>
    IEnumerable<object> AttachedValues(T element, Func<Type, bool> isWanted);

    AccessibilityFact Accessibility(T element);

    IEnumerable<object?> ValidationErrors(T element);
}
