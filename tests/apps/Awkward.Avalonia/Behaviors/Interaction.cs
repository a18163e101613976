using Avalonia.Collections;

namespace Avalonia.Xaml.Interactivity;

/// <summary>A stand-in for the behaviours package, with its type names, on the Avalonia line that the package does not serve.</summary>
public sealed class Interaction
{
    public static readonly AttachedProperty<AvaloniaList<Behavior>?> BehaviorsProperty =
        AvaloniaProperty.RegisterAttached<Interaction, AvaloniaObject, AvaloniaList<Behavior>?>("Behaviors");

    public static AvaloniaList<Behavior> GetBehaviors(AvaloniaObject element)
    {
        if (element.GetValue(BehaviorsProperty) is not { } behaviors)
            element.SetValue(BehaviorsProperty, behaviors = []);
        return behaviors;
    }
}
