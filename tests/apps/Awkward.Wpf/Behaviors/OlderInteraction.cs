using Microsoft.Xaml.Behaviors;

namespace System.Windows.Interactivity;

/// <summary>A stand-in for the Blend SDK's behaviours, with the name of the class that attaches them.</summary>
public static class Interaction
{
    private static readonly DependencyProperty BehaviorsProperty =
        DependencyProperty.RegisterAttached("ShadowBehaviors", typeof(BehaviorCollection), typeof(Interaction));

    public static BehaviorCollection GetBehaviors(DependencyObject element)
    {
        if (element.GetValue(BehaviorsProperty) is not BehaviorCollection behaviors)
            element.SetValue(BehaviorsProperty, behaviors = []);
        return behaviors;
    }
}
