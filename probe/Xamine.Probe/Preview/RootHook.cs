namespace Xamine.Probe.Preview;

/// <summary>An attached property that reports its target. Compiled XAML cannot use one from its own assembly.</summary>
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
