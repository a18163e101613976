namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>The attached properties that a fragment has in the place of what Avalonia cannot compile in it.</summary>
public static class Fragment
{
    public static string? GetHandlers(object target) => null;

    /// <summary>Any object can have this, so that a <see cref="HandlersExtension"/> runs on it.</summary>
    public static void SetHandlers(object target, string value)
    {
    }

    public static object? GetDataContext(StyledElement target) => null;

    /// <summary>A binding of the real property is compiled for the parent's type, and a root has no parent.</summary>
#if AVALONIA11
    public static void SetDataContext(StyledElement target, Avalonia.Data.IBinding value) =>
#else
    public static void SetDataContext(StyledElement target, Avalonia.Data.BindingBase value) =>
#endif
        target.Bind(StyledElement.DataContextProperty, value);
}
