using Avalonia;
using Avalonia.Controls;

namespace Awkward;

/// <summary>A control with a property that cannot be read.</summary>
public sealed class Touchy : Control
{
    public static readonly DirectProperty<Touchy, string> MoodProperty =
        AvaloniaProperty.RegisterDirect<Touchy, string>(nameof(Mood), touchy => touchy.Mood);

    public string Mood => throw new InvalidOperationException($"do not ask {Name}");
}
