using System.Reflection;

namespace Xamine.Probe.Preview;

/// <summary>The app's own assemblies and packages. XAML may name a type in any of them.</summary>
public static class AppAssemblies
{
    private static readonly List<Assembly> All = [];

    public static Assembly Entry =>
        Assembly.GetEntryAssembly() ?? throw new InvalidOperationException("The process has no entry assembly.");

    /// <summary>All types, starting with those of the entry assembly.</summary>
    public static IEnumerable<Type> Types => All.SelectMany(TypesOf);

    public static Assembly? Named(string? name) =>
        All.Find(assembly => string.Equals(assembly.GetName().Name, name, StringComparison.OrdinalIgnoreCase));

    /// <param name="name">The full name, or a short name that is unique. An assembly name may follow.</param>
    public static Type? Find(string name)
    {
        var plain = name.Split(',')[0].Trim();
        var named = All.Select(assembly => assembly.GetType(plain)).Append(Type.GetType(plain));
        if (named.FirstOrDefault(type => type is not null) is { } exact)
            return exact;
        var alike = Types
            .Where(type => $".{type.FullName?.Replace('+', '.')}".EndsWith($".{plain}", StringComparison.Ordinal))
            .Take(5)
            .ToList();
        if (alike.Exists(IsAppType))
            alike = alike.FindAll(IsAppType);
        return alike.Count <= 1
            ? alike.FirstOrDefault()
            : throw new ProbeException(ErrorCode.InvalidArgument, $"{name} could be {string.Join(" or ", alike)}");
    }

    public static Type Require(string name) =>
        Find(name) ?? throw new ProbeException(ErrorCode.InvalidArgument, $"the build has no type {name}");

    internal static void Load()
    {
        if (All.Count > 0)
            return;
        All.Add(Entry);
        var known = (AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES") as string ?? "").Split(Path.PathSeparator);
        var own = known.Where(path => path.StartsWith(AppContext.BaseDirectory, StringComparison.OrdinalIgnoreCase))
            .Select(Path.GetFileNameWithoutExtension)
            .OfType<string>();
        // A self-contained app has the whole runtime beside it.
        own = own.Where(name => !name.StartsWith("System.", StringComparison.Ordinal) && name != Entry.GetName().Name);
        foreach (var name in own.Order())
        {
            try
            {
                All.Add(Assembly.Load(new AssemblyName { Name = name }));
            }
            catch (Exception unusable) when (unusable is IOException or BadImageFormatException)
            {
                // The assembly is for another platform.
            }
        }
    }

    private static bool IsAppType(Type type) =>
        type.Namespace?.Split('.')[0] is not ("Avalonia" or "Microsoft" or "SkiaSharp" or "HarfBuzzSharp");

    private static IEnumerable<string> Order(this IEnumerable<string> names) =>
        names.OrderBy(name => name.StartsWith("Avalonia", StringComparison.Ordinal))
            .ThenBy(name => name, StringComparer.Ordinal);

    private static IEnumerable<Type> TypesOf(Assembly assembly)
    {
        try
        {
            return assembly.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            return partly.Types.OfType<Type>();
        }
    }
}
