using Xamine.Probe.Diagnostics;
using Xamine.Probe.Elements;
using Xamine.Probe.Experiments;

namespace Xamine.Probe.Values;

/// <summary>Reads one property. A secret's getter is not run, and an exception fails only that property.</summary>
public sealed class PropertyReading(Secrets secrets, Func<object, string> describe, IReadOnlyList<ValueKind> kinds)
{
    /// <summary>Whether the property could hold the text of a secret element.</summary>
    public static bool CarriesText(string name, Type type) => name == "Value"
        || ((type == typeof(string) || type == typeof(object))
            && name is not ("Name" or "AutomationId" or "Watermark" or "PlaceholderText"));

    /// <summary>Combines the parts of a multi-binding.</summary>
    public static BindingFact? Join(List<BindingFact> parts) => parts.Count <= 1 ? parts.FirstOrDefault() : new()
    {
        Property = parts[0].Property,
        Path = string.Join(", ", parts.Select(part => part.Path)),
        Error = parts.Select(part => part.Error).FirstOrDefault(error => error is not null),
    };

    public PropertyFact Read(string name, Type type, Func<object?> getter, BindingFact? binding, bool holdsSecretText)
    {
        var fact = new PropertyFact
        {
            Name = name,
            TypeName = TypeNames.Display(type),
            Binding = binding,
            TakesText = ValueKind.Of(type, kinds) is not null,
        };
        fact.Redacted = secrets.IsSecret(name, type)
            || (binding is not null && secrets.IsSecret(binding.Path, type))
            || (holdsSecretText && Secrets.CanBeSecret(type));
        if (fact.Redacted)
            return fact;
        try
        {
            var value = getter();
            fact.Redacted = value is string typed && secrets.IsTyped(typed);
            fact.Value = value is null || fact.Redacted ? null
                : value is string text ? ValueText.Whole(text)
                : describe(value);
        }
        catch (Exception exception)
        {
            fact.Error = secrets.Scrub(ExceptionFacts.Summary(exception));
        }
        return fact;
    }

    /// <summary>Listing the attached properties is slow, and only a name such as Grid.Row can mean one.</summary>
    public static bool WantsAttached(IReadOnlyCollection<string>? names) =>
        names?.Any(name => name.Contains('.')) != false;

    /// <summary>The ordinary C# properties that the app's own classes add to a framework element.</summary>
    public IEnumerable<PropertyFact> ReadPlain<T>(
        T element, Func<Type, bool> isFrameworkType, Func<string, bool> wanted, bool inSecret)
        where T : class
    {
        if (isFrameworkType(element.GetType()))
            yield break;
        foreach (var property in MemberPath.ReadableProperties(element.GetType()))
        {
            if (!wanted(property.Name) || property.DeclaringType is not { } owner || isFrameworkType(owner))
                continue;
            var fact = Read(property.Name, property.PropertyType, () => property.GetValue(element), null, inSecret);
            fact.Source = ValueSource.Direct;
            fact.ReadOnly = property.SetMethod is not { IsPublic: true };
            yield return fact;
        }
    }
}
