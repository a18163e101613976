#if NET
using System.Collections;
using System.Reflection;
using System.Reflection.Metadata;
using Xamine.Probe.Hosting;

namespace Xamine.Probe.Deltas;

/// <summary>Tells .NET and the app's libraries that classes have changed.</summary>
internal static class ReflectionCaches
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    private static readonly Type[] Parameters = [typeof(Type[])];

    public static void Clear()
    {
        // Null stands for every class. A subclass remembers the members of its bases too.
        CallHandlers("ClearCache", null);
        ClearValidationRules();
        Values.ClassCaches.Clear();
        Values.PureMethods.Forget();
        Values.SecretText.Forget();
    }

    public static void AnnounceUpdate(Type[] updated) => CallHandlers("UpdateApplication", updated);

    /// <summary>The assemblies are in the order of their loading, so the runtime's own caches go first.</summary>
    private static void CallHandlers(string name, Type[]? updated)
    {
        // The update is in the app already, so every handler must hear of it, even after one that throws.
        foreach (var assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            Faults.Ignore(() =>
            {
                foreach (var handler in assembly.GetCustomAttributes<MetadataUpdateHandlerAttribute>())
                    Faults.Ignore(() => handler.HandlerType.GetMethod(name, Any, Parameters)?.Invoke(null, [updated]));
            });
        }
    }

    /// <summary>Validator has no handler, and throws for a property that it has not seen before.</summary>
    private static void ClearValidationRules()
    {
        var assembly = Array.Find(
            AppDomain.CurrentDomain.GetAssemblies(),
            each => each.FullName?.StartsWith("System.ComponentModel.Annotations,", StringComparison.Ordinal) == true);
        var type = assembly?.GetType("System.ComponentModel.DataAnnotations.ValidationAttributeStore");
        if (type?.GetProperty("Instance", Any)?.GetValue(null) is { } store
            && type.GetField("_typeStoreItems", Any)?.GetValue(store) is IDictionary rules)
        {
            lock (rules)
                rules.Clear();
        }
    }
}
#endif
