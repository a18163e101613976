namespace Avalonia.Xaml.Interactivity;

public abstract class Behavior : AvaloniaObject;
