using System.Windows.Documents;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>Passes on the changes that an outline could show.</summary>
internal static class ChangeEvents
{
    public static IDisposable Follow(IdleChanges<DependencyObject> changes, SecretDetector detector)
    {
        var hooks = new Cleanup();
        void On(Type owner, DependencyProperty property, Action<DependencyObject> handle)
        {
            lock (hooks)
                hooks.Add(Internals.OnEveryChange(property, owner, (element, _) => handle(element)));
        }
        void Record(DependencyObject? element)
        {
            if (element is UIElement { IsVisible: true })
                changes.Record(element);
        }
        // WPF has no event for a new child, but a new element becomes visible before it is loaded.
        void OnVisibility(DependencyObject element)
        {
            changes.RecordMove();
            if (element is FrameworkElement { IsVisible: true, IsLoaded: false } own
                && VisualTreeHelper.GetParent(own) is FrameworkElement { IsLoaded: true } parent)
            {
                changes.Record(parent);
            }
        }
        void OnPassword(DependencyObject box) => detector.FollowCopies((PasswordBox)box);
        void FollowDrawn(Type type, DependencyProperty property) => On(type, property, Record);
        On(typeof(TextBlock), TextBlock.TextProperty, Record);
        On(typeof(TextBox), TextBox.TextProperty, Record);
        On(typeof(ProgressBar), RangeBase.ValueProperty, Record);
        On(typeof(Window), Window.TitleProperty, Record);
        On(typeof(Run), Run.TextProperty, run => Record(Inlines.BlockOf((Run)run)));
        On(typeof(UIElement), UIElement.IsVisibleProperty, OnVisibility);
        On(typeof(UIElement), UIElement.VisibilityProperty, _ => changes.RecordOther());
        On(typeof(UIElement), UIElement.IsEnabledProperty, _ => changes.RecordOther());
        // A text may come before the password box whose member it shows, so boxes are noted before any read.
        On(typeof(TextBox), TextBox.TextProperty, box => detector.NoteField((TextBox)box));
        ClassEvents.PasswordChanged += OnPassword;
        detector.DrawnText.Found += FollowDrawn;
        hooks.Add(() =>
        {
            ClassEvents.PasswordChanged -= OnPassword;
            detector.DrawnText.Found -= FollowDrawn;
        });
        return hooks;
    }
}
