namespace Xamine.Probe.Preview;

/// <summary>An attached property that hands over the object that it is set on. Compiled XAML cannot use one of its own assembly.</summary>
public static class RootHook
{
    public static Action<object>? OnRoot { get; set; }

    public static bool GetIsRoot(object target) => target is null;

    public static void SetIsRoot(object target, bool value)
    {
        if (value)
            OnRoot?.Invoke(target);
    }
}
