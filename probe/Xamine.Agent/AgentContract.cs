using System.Runtime.CompilerServices;
using ActionRow = System.Tuple<string, string?, bool, bool, string?, System.Tuple<string, bool, string[]>[]>;

namespace Xamine;

/// <summary>
/// How the package and the probe meet. Both compile this file, and they may be of different versions,
/// so each slot has only base-library types, and keeps its name and shape for good.
/// </summary>
internal static class AgentContract
{
    /// <summary>0 to read, 1 for input, 2 to mutate.</summary>
    public static int? Ceiling { get => Get() as int?; set => Set(value); }

    public static bool? Redacts { get => Get() as bool?; set => Set(value); }

    public static bool? AllowsDestructive { get => Get() as bool?; set => Set(value); }

    /// <summary>Takes an element and its data context.</summary>
    public static Func<object, object?, IEnumerable<KeyValuePair<string, string?>>>? DebugState
    {
        get => Get() as Func<object, object?, IEnumerable<KeyValuePair<string, string?>>>;
        set => Set(value);
    }

    /// <summary>Gives name, description, destructive, allowed, why unavailable, and each parameter's name, need and choices.</summary>
    public static Func<object, IEnumerable<ActionRow>>? Actions { get => Get() as Func<object, IEnumerable<ActionRow>>; set => Set(value); }

    /// <summary>Takes the element, name, parameters and the caller's consent to destruction. Gives success and a message.</summary>
    public static Func<object, string, IReadOnlyDictionary<string, string>, bool, Tuple<bool, string>>? Invoke
    {
        get => Get() as Func<object, string, IReadOnlyDictionary<string, string>, bool, Tuple<bool, string>>;
        set => Set(value);
    }

    /// <summary>Set by the probe. It ends the session.</summary>
    public static Action? OnStop { get => Get() as Action; set => Set(value); }

    private static object? Get([CallerMemberName] string slot = "") => AppDomain.CurrentDomain.GetData("Xamine.Agent." + slot);

    private static void Set(object? value, [CallerMemberName] string slot = "") => AppDomain.CurrentDomain.SetData("Xamine.Agent." + slot, value);
}
