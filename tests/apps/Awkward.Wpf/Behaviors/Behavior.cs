namespace Microsoft.Xaml.Behaviors;

public class Behavior : System.Windows.Media.Animation.Animatable
{
    protected override Freezable CreateInstanceCore() => new Behavior();
}
