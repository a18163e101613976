namespace Microsoft.Xaml.Behaviors;

/// <summary>A stand-in for the behaviours package, with its type names.</summary>
public static class Interaction
{
    // The name differs from the getter's, so that XAML calls the getter and the collection is made.
    private static readonly DependencyProperty BehaviorsProperty =
        DependencyProperty.RegisterAttached("ShadowBehaviors", typeof(BehaviorCollection), typeof(Interaction));

    public static BehaviorCollection GetBehaviors(DependencyObject element)
    {
        if (element.GetValue(BehaviorsProperty) is not BehaviorCollection behaviors)
            element.SetValue(BehaviorsProperty, behaviors = []);
        return behaviors;
    }
}
