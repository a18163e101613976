using Avalonia.Controls.Documents;
using Avalonia.LogicalTree;
using Avalonia.Reactive;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Passes on the changes that an outline could show.</summary>
internal static class ChangeEvents
{
    public static IDisposable Follow(IdleChanges<StyledElement> changes, SecretDetector detector)
    {
        var hooks = new Cleanup();
        void On(AvaloniaProperty property, Action<AvaloniaPropertyChangedEventArgs> handle) =>
            hooks.Add(property.Changed.Subscribe(new AnonymousObserver<AvaloniaPropertyChangedEventArgs>(handle)));
        void Record(object? element)
        {
            if (element is Control { IsLoaded: true } control)
                changes.Record(control);
        }
        void NoteField(AvaloniaPropertyChangedEventArgs change)
        {
            if (change.Sender is TextBox box)
                detector.NoteField(box);
        }
        void FollowDrawn(Type type, AvaloniaProperty property) => On(property, change => Record(change.Sender));
        AvaloniaProperty[] values =
            [TextBlock.TextProperty, TextBox.TextProperty, RangeBase.ValueProperty, Window.TitleProperty];
        foreach (var property in values.Distinct())
            On(property, change => Record(change.Sender));
        On(Run.TextProperty, change => Record((change.Sender as Run)?.FindLogicalAncestorOfType<TextBlock>()));
        On(Visual.VisualParentProperty, change => Record(change.NewValue ?? change.OldValue));
        On(Visual.VisualParentProperty, _ => changes.RecordMove());
        On(Visual.IsVisibleProperty, _ => changes.RecordOther());
        On(Avalonia.Input.InputElement.IsEffectivelyEnabledProperty, _ => changes.RecordOther());
        // A text may come before the password box whose member it shows, so boxes are noted before any read.
        On(TextBox.TextProperty, NoteField);
        On(TextBox.PasswordCharProperty, NoteField);
        detector.DrawnText.Found += FollowDrawn;
        hooks.Add(() => detector.DrawnText.Found -= FollowDrawn);
        return hooks;
    }
}
