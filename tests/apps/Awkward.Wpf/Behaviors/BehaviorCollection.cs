namespace Microsoft.Xaml.Behaviors;

public sealed class BehaviorCollection : FreezableCollection<Behavior>;
