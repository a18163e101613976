using System.Windows.Documents;

namespace Xamine.Probe.Wpf;

/// <summary>Passes on routed events before any instance handler runs. WPF cannot remove a class handler.</summary>
internal static class ClassEvents
{
    static ClassEvents()
    {
        RoutedEventHandler onClick = (sender, e) => Raise(Clicked, sender, e);
        EventManager.RegisterClassHandler(typeof(ButtonBase), ButtonBase.ClickEvent, onClick, true);
        EventManager.RegisterClassHandler(typeof(MenuItem), MenuItem.ClickEvent, onClick, true);
        EventManager.RegisterClassHandler(typeof(Hyperlink), Hyperlink.ClickEvent, onClick, true);
        RoutedEventHandler onPassword = (sender, e) => Raise(PasswordChanged, sender, e);
        EventManager.RegisterClassHandler(typeof(PasswordBox), PasswordBox.PasswordChangedEvent, onPassword, true);
        DataObjectPastingEventHandler onPaste = (sender, e) => Raise(Pasting, sender, e);
        EventManager.RegisterClassHandler(typeof(Control), DataObject.PastingEvent, onPaste, true);
    }

    public static event Action<DependencyObject>? Clicked;

    public static event Action<DependencyObject>? PasswordChanged;

    public static event Action<DependencyObject>? Pasting;

    private static void Raise(Action<DependencyObject>? listeners, object sender, RoutedEventArgs e)
    {
        if (sender == e.OriginalSource && sender is DependencyObject element)
            listeners?.Invoke(element);
    }
}
