namespace Xamine.Probe.Values;

/// <summary>Reads names such as <c>DataContext.Id</c>, by which a selector finds the row of an item.</summary>
internal static class ItemMembers
{
    private const string Prefix = "DataContext.";

    public static bool IsPath(string name) => name.StartsWith(Prefix, StringComparison.Ordinal);

    /// <summary>Leaves out the names that are not such paths, and the members that the item does not have.</summary>
    public static IEnumerable<PropertyFact> Read(object item, IEnumerable<string> names, Secrets secrets)
    {
        foreach (var name in names.Where(IsPath))
        {
            var path = new MemberPath(name.Remove(0, Prefix.Length));
            if (path.DeclaredType(item.GetType()) is not { } type)
                continue;
            var isGuarded = secrets.IsGuarded(item, name.Split('.')[1]);
            var fact = new PropertyReading(secrets, ValueText.Describe, [])
                .Read(name, type, () => path.Read(item), null, isGuarded);
            fact.Source = ValueSource.Direct;
            fact.ReadOnly = true;
            yield return fact;
        }
    }
}
