using Avalonia.Collections;

namespace Avalonia.Xaml.Interactivity;

/// <summary>Has the type names of the behaviours package, which does not support this Avalonia version.</summary>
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
