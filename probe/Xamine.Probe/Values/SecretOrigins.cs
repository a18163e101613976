namespace Xamine.Probe.Values;

/// <summary>
/// Decides from where a value comes whether it is a secret. It is one if it is bound to a secret's name, to a secret
/// field, or to a member that such a field is bound to. It stays one in the parts that a control makes to show it.
/// </summary>
/// <typeparam name="TObject">The framework's class of objects that have properties.</typeparam>
/// <typeparam name="TProperty">The framework's class of properties.</typeparam>
public abstract class SecretOrigins<TObject, TProperty>(Secrets secrets) where TObject : class where TProperty : class
{
    private const int MaxHops = 8;
    private const int MaxMakers = 32;

    protected Secrets Secrets => secrets;

    protected abstract TProperty DataContextProperty { get; }

    /// <summary>A property's text, unless it is a secret.</summary>
    public string? Text(TObject element, TProperty property) =>
        ValueOf(element, property) is not string { Length: > 0 } text ? null
        : Shows(element, property, text) ? Protocol.Redacted
        : ValueText.Whole(text);

    /// <summary>Lists the secrets that the element holds, or gets from its label or its makers.</summary>
    public IReadOnlyList<string> TextsOf(TObject element) =>
        [.. TextsFrom(element), .. LabelOf(element) is { } label ? TextsFrom(label) : []];

    /// <summary>Whether the property of an element that draws text has a secret in it.</summary>
    protected bool Shows(TObject element, TProperty property) =>
        ValueOf(element, property) is string { Length: > 0 } text
            ? Shows(element, property, text)
            : IsBound(element, property);

    protected bool IsBound(TObject element, TProperty property) => IsBound(element, property, MaxHops);

    // A page whose view model is called Credentials is not itself a secret.
    protected bool IsBoundValue(TObject element, TProperty property) =>
        ValueOf(element, property) is string or (ValueType and not bool and not Enum) && IsBound(element, property);

    /// <summary>Makes secrets of the members that a secret field's property is bound to.</summary>
    protected void Guard(TObject field, TProperty property, string? fieldName)
    {
        foreach (var source in SourcesOf(field, property))
        {
            if (source is { Owner: { } owner, Member: { } member })
                secrets.Guard(owner, member, fieldName);
        }
    }

    protected abstract object? ValueOf(TObject element, TProperty property);

    protected abstract IReadOnlyList<BindingSource> SourcesOf(TObject element, TProperty property);

    protected abstract TProperty? PropertyNamed(TObject element, string name);

    /// <summary>Lists the properties that could hold text, or an object that is shown as text.</summary>
    protected abstract IEnumerable<TProperty> TextProperties(TObject element);

    /// <summary>Whether the property holds what is typed into a secret field.</summary>
    protected abstract bool IsSecretEntry(TObject element, TProperty property);

    /// <summary>Returns the control, presenter or column that made the element to show its own values.</summary>
    protected abstract TObject? MakerOf(TObject element);

    protected abstract TObject? LabelOf(TObject element);

    private bool Shows(TObject element, TProperty property, string text)
    {
        if (IsBound(element, property) || secrets.IsTyped(text))
            return true;
        var data = ValueOf(element, DataContextProperty);
        // Most texts have no maker and no secret in their data, and this runs for each of them in each read.
        var inData = data is string own && IsBound(element, DataContextProperty)
            ? [own]
            : SecretText.Inside(data, secrets);
        return (inData is not string[] { Length: 0 } && SecretText.IsIn(text, inData))
            || (MakerOf(element) is { } maker && SecretText.IsIn(text, TextsFrom(maker)));
    }

    private IEnumerable<string> TextsFrom(TObject element)
    {
        var current = element;
        for (var count = 0; current is not null && count < MaxMakers; count++, current = MakerOf(current))
        {
            foreach (var property in TextProperties(current))
            {
                if (ValueOf(current, property) is not { } value || value is TObject or bool or Enum)
                    continue;
                if (ValueText.Scalar(value) is { } text
                    && (IsSecretEntry(current, property) || IsBound(current, property)))
                {
                    yield return text;
                }
                foreach (var inner in SecretText.Inside(value, secrets))
                    yield return inner;
            }
        }
    }

    private bool IsBound(TObject element, TProperty property, int hops)
    {
        var sources = SourcesOf(element, property);
        for (var index = 0; index < sources.Count; index++)
        {
            if (IsSecret(sources[index], hops))
                return true;
        }
        return false;
    }

    private bool IsSecret(BindingSource source, int hops)
    {
        if (secrets.IsSecret(source.Path))
            return true;
        if (source is not { Owner: { } owner, Member: { } member })
            return false;
        return secrets.IsGuarded(owner, member)
            || (hops > 0
                && owner is TObject other
                && PropertyNamed(other, member) is { } property
                && (IsSecretEntry(other, property) || IsBound(other, property, hops - 1)));
    }
}
