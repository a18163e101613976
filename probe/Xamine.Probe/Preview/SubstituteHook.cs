namespace Xamine.Probe.Preview;

/// <summary>An attached property that fills its target with the XAML of the class that it names.</summary>
public static class SubstituteHook
{
    public static Action<object, string>? Fill { get; set; }

    public static string GetFor(object target) => target.GetType().Name;

    public static void SetFor(object target, string value) => Fill?.Invoke(target, value);
}
