namespace Awkward.Pages;

/// <summary>Buttons that make the app go on in another process.</summary>
public sealed class Relaunch : StackPanel
{
    public Relaunch()
    {
        foreach (var (name, action) in Successor.Actions(Quit))
        {
            var button = new Button { Name = name, Content = name };
            button.Click += (_, _) => action();
            Children.Add(button);
        }
    }

    private static void Quit() => Application.Current.Shutdown();
}
