using System.Windows.Input;
using System.Windows.Media;
using System.Windows.Threading;

namespace Awkward.Pages;

/// <summary>Sources and targets of drag and drop. Each target says in #events what it has heard.</summary>
public sealed class Drops : StackPanel
{
    private readonly TextBlock _events = new() { Name = "events" };
    private readonly TextBlock _feedback = new() { Name = "feedback" };
    private readonly List<string> _heard = [];

    public Drops()
    {
        var picky = Target("picky");
        picky.DragOver += (_, e) => (e.Effects, e.Handled) = (DragDropEffects.None, true);
        var faulty = Target("faulty");
        faulty.Drop += (_, _) => throw new TimeoutException("told to throw");
        var pad = Box("pad");
        pad.MouseWheel += (_, e) => Say($"wheel at {Rounded(e.GetPosition(pad))}");
        pad.MouseDown += (_, e) => Say($"pressed at {Rounded(e.GetPosition(pad))}");
        var open = new Button { Name = "open", Content = "Open" };
        open.Click += (_, _) => OpenShelf();
        var row = new ListBoxItem { Name = "row", Width = 220, Padding = new(10), Content = Source("entry") };
        var openApart = new Button { Name = "openApart", Content = "Open on a thread" };
        openApart.Click += (_, _) => OpenOnThread();
        var shy = Source("shy");
        shy.QueryContinueDrag += (_, e) => (e.Action, e.Handled) = (DragAction.Cancel, true);
        var eager = Box("eager");
        eager.MouseDown += (_, _) => Drag(eager);
        var asking = Target("asking");
        asking.Drop += (_, _) => MessageBox.Show("Really?", "Asking");
        UIElement[] parts =
        [
            Source("card"), Target("tray"), Target("basket"), picky, faulty, pad, shy, eager, asking, open, openApart,
            new ListBox { Items = { row } }, _events, _feedback,
        ];
        Array.ForEach(parts, part => Children.Add(part));
        GiveFeedback += (_, e) => _feedback.Text = $"feedback {e.Effects}";
    }

    private static string Rounded(Point point) => $"{point.X:0},{point.Y:0}";

    private static Border Box(string name) => new()
    {
        Name = name,
        Tag = new Folder(name, []),
        Width = 200,
        Height = 40,
        HorizontalAlignment = HorizontalAlignment.Left,
        Background = Brushes.LightBlue,
    };

    private void Say(string status) => ((Model)DataContext!).Status = status;

    private void Hear(string what) => Dispatcher.BeginInvoke(DispatcherPriority.Send, () =>
    {
        if (_heard.LastOrDefault() != what)
            _heard.Add(what);
        _events.Text = string.Join("; ", _heard);
    });

    /// <summary>The data is an object that cannot be serialised.</summary>
    private void Drag(Border source)
    {
        _heard.Clear();
        Say("dragging");
        Say($"ended {DragDrop.DoDragDrop(source, source.Tag, DragDropEffects.Move | DragDropEffects.Copy)}");
    }

    /// <summary>It starts its drag only if the pointer is still over it after a few pixels.</summary>
    private Border Source(string name)
    {
        var source = Box(name);
        var start = default(Point);
        source.MouseDown += (_, e) => start = e.GetPosition(source);
        source.MouseMove += (_, e) =>
        {
            if (e.LeftButton == MouseButtonState.Pressed && (e.GetPosition(source) - start).Length >= 4)
                Drag(source);
        };
        return source;
    }

    private Border Target(string name)
    {
        var target = Box(name);
        target.AllowDrop = true;
        target.DragEnter += (_, _) => Hear($"enter {name}");
        target.DragOver += (_, _) => Hear($"over {name}");
        target.DragLeave += (_, _) => Hear($"leave {name}");
        target.Drop += (_, e) =>
        {
            e.Effects = e.KeyStates == DragDropKeyStates.ControlKey ? DragDropEffects.Copy : DragDropEffects.Move;
            Hear($"{name} got {((Folder)e.Data.GetData(typeof(Folder))).Name} at {Rounded(e.GetPosition(target))}");
        };
        return target;
    }

    /// <summary>The window covers the main window's first targets.</summary>
    private void OpenShelf()
    {
        var grip = Box("grip");
        var shelf = new Window
        {
            Title = "Shelf",
            Owner = Window.GetWindow(this),
            Left = 30,
            Top = 70,
            SizeToContent = SizeToContent.WidthAndHeight,
            Content = new StackPanel { Children = { Source("book"), Target("shelf"), grip } },
        };
        grip.MouseLeftButtonDown += (_, _) => shelf.DragMove();
        shelf.LocationChanged += (_, _) => Say($"shelf moved {shelf.Left - 30},{shelf.Top - 70}");
        shelf.Show();
    }

    private void OpenOnThread()
    {
        var thread = new Thread(() =>
        {
            var window = new Window { Title = "Apart", Left = 900, Top = 0, Width = 300, Height = 200 };
            window.Content = Target("apart");
            window.ShowDialog();
        });
        thread.SetApartmentState(ApartmentState.STA);
        thread.IsBackground = true;
        thread.Start();
    }
}
