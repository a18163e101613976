using System.Runtime.CompilerServices;
using ActionRow = System.Tuple<string, string?, bool, bool, string?, System.Tuple<string, bool, string[]>[]>;

namespace Xamine;

/// <summary>
/// The slots that the package and the probe share. Both compile this file, and their versions may differ,
/// so each slot has only base-library types, and keeps its name and shape for good.
/// </summary>
internal static class AgentContract
{
    /// <summary>The highest access allowed: 0 is read, 1 is input and 2 is mutate.</summary>
    public static int? Ceiling { get => Get() as int?; set => Set(value); }

    public static bool? Redacts { get => Get() as bool?; set => Set(value); }

    public static bool? AllowsDestructive { get => Get() as bool?; set => Set(value); }

    /// <summary>Returns the debug state of an element and its data context.</summary>
    public static Func<object, object?, IEnumerable<KeyValuePair<string, string?>>>? DebugState
    {
        get => Get() as Func<object, object?, IEnumerable<KeyValuePair<string, string?>>>;
        set => Set(value);
    }

    /// <summary>
    /// Returns an element's actions. A row has the name, the description, whether the action is destructive, whether it
    /// is allowed, why it is unavailable, and each parameter's name, required flag and choices.
    /// </summary>
    public static Func<object, IEnumerable<ActionRow>>? Actions
    {
        get => Get() as Func<object, IEnumerable<ActionRow>>;
        set => Set(value);
    }

    /// <summary>
    /// Runs an action, given the element, the name, the parameters and the caller's consent to a destructive action. It
    /// returns success and a message.
    /// </summary>
    public static Func<object, string, IReadOnlyDictionary<string, string>, bool, Tuple<bool, string>>? Invoke
    {
        get => Get() as Func<object, string, IReadOnlyDictionary<string, string>, bool, Tuple<bool, string>>;
        set => Set(value);
    }

    /// <summary>The probe sets this callback, which ends the session.</summary>
    public static Action? OnStop { get => Get() as Action; set => Set(value); }

    private static object? Get([CallerMemberName] string slot = "") =>
        AppDomain.CurrentDomain.GetData("Xamine.Agent." + slot);

    private static void Set(object? value, [CallerMemberName] string slot = "") =>
        AppDomain.CurrentDomain.SetData("Xamine.Agent." + slot, value);
}
