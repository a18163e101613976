using System.Collections.Concurrent;
using System.Reflection;

namespace Xamine.Probe.Elements;

/// <summary>The registered property from which one of the app's own elements is likely to draw its text.</summary>
public sealed class DrawnText<TProperty>(Func<Type, bool> isFrameworkType) where TProperty : class
{
    private static readonly string[] Names = ["Text", "Title", "Caption", "Label", "Subject", "Message"];
    private readonly ConcurrentDictionary<Type, TProperty?> _known = new();

    /// <summary>Raised once for each class that has such a property.</summary>
    public event Action<Type, TProperty>? Found;

    public TProperty? PropertyOf(Type type)
    {
        if (_known.TryGetValue(type, out var property))
            return property;
        property = Find(type);
        if (_known.TryAdd(type, property) && property is not null)
            Found?.Invoke(type, property);
        return property;
    }

    private TProperty? Find(Type type)
    {
        try
        {
            if (isFrameworkType(type))
                return null;
            const BindingFlags Static = BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy;
            var fields = Names.Select(name => type.GetField(name + "Property", Static));
            return fields.Select(field => field?.GetValue(null)).OfType<TProperty>().FirstOrDefault();
        }
        catch (Exception)
        {
            // The app's type initialiser may throw, which only loses this guess.
            return null;
        }
    }
}
