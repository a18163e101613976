using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.CompilerServices;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Reload;

/// <summary>Finds the type that a name in XAML stands for. Both frameworks map their namespaces alike.</summary>
public static class XamlTypes
{
    private static readonly ConditionalWeakTable<Assembly, ILookup<string, string>> Mappings = new();
    private static readonly ConcurrentDictionary<string, Type> Found = new();

    /// <param name="name">The name.</param>
    /// <param name="ownAssembly">The assembly of the document that has the name.</param>
    public static Type? Find(XamlName name, string? ownAssembly)
    {
        var key = $"{ownAssembly} {name.XmlNamespace} {name.Name}";
        if (Found.TryGetValue(key, out var known))
            return known;
        var type = Candidates(name, ownAssembly).FirstOrDefault(candidate => candidate is not null);
        return type is null ? null : Found[key] = type;
    }

    public static Type? FindClass(string fullName, string? ownAssembly) =>
        Assemblies(ownAssembly).Select(each => each.GetType(fullName)).FirstOrDefault(type => type is not null);

    private static IEnumerable<Type?> Candidates(XamlName name, string? ownAssembly)
    {
        var parts = name.XmlNamespace.Split(':', ';', '=');
        if (parts[0] is not ("clr-namespace" or "using"))
        {
            return from assembly in Assemblies(ownAssembly)
                   from clrNamespace in Mappings.GetValue(assembly, ReadMappings)[name.XmlNamespace]
                   select assembly.GetType($"{clrNamespace}.{name.Name}");
        }
        var fullName = $"{parts[1].Trim()}.{name.Name}".TrimStart('.');
        return [FindClass(fullName, parts.ElementAtOrDefault(3)?.Trim() ?? ownAssembly)];
    }

    private static IEnumerable<Assembly> Assemblies(string? first)
    {
        AppAssemblies.Load();
        var loaded = AppDomain.CurrentDomain.GetAssemblies().Where(assembly => !assembly.IsDynamic);
        return AppAssemblies.Named(first) is { } own ? loaded.Prepend(own) : loaded;
    }

    private static ILookup<string, string> ReadMappings(Assembly assembly)
    {
        try
        {
            return assembly.GetCustomAttributesData()
                .Where(each => each.AttributeType.Name == "XmlnsDefinitionAttribute")
                .Select(each => each.ConstructorArguments)
                .Where(pair => pair.Count == 2)
                .ToLookup(pair => $"{pair[0].Value}", pair => $"{pair[1].Value}");
        }
        catch (Exception unreadable) when (unreadable is IOException or TypeLoadException)
        {
            // An attribute comes from an assembly that the app does not have.
            return Enumerable.Empty<string>().ToLookup(text => text);
        }
    }
}
