using Avalonia;
using Avalonia.Controls;
using Avalonia.Input;
using Avalonia.Layout;
using Avalonia.Media;

namespace Awkward.Pages;

/// <summary>Sources and targets of drag and drop. Each target says in #events what it has heard.</summary>
public sealed class Drops : StackPanel
{
    private readonly TextBlock _events = new() { Name = "events" };
    private readonly List<string> _heard = [];

    public Drops()
    {
        var picky = Target("picky");
        picky.AddHandler(DragDrop.DragOverEvent, (_, e) => e.DragEffects = DragDropEffects.None);
        var faulty = Target("faulty");
        faulty.AddHandler(DragDrop.DropEvent, (_, _) => throw new TimeoutException("told to throw"));
        var pad = Box("pad");
        pad.PointerWheelChanged += (_, e) => Say($"wheel at {Rounded(e.GetPosition(pad))}");
        pad.PointerPressed += (_, e) => Say($"pressed at {Rounded(e.GetPosition(pad))}");
        var open = new Button { Name = "open", Content = "Open" };
        open.Click += (_, _) => OpenShelf();
        var row = new ListBoxItem { Name = "row", Width = 220, Padding = new(10), Content = Source("entry") };
        Children.AddRange([Source("card"), Target("tray"), Target("basket"), picky, faulty, pad, open]);
        Children.AddRange([new ListBox { Items = { row } }, _events]);
    }

#if OLD_AVALONIA
#pragma warning disable CS0618
    public static Task<DragDropEffects> Drag(PointerPressedEventArgs start, string text, DragDropEffects effects)
    {
        var data = new DataObject();
        data.Set(DataFormats.Text, text);
        return DragDrop.DoDragDrop(start, data, effects);
    }

    private static string? TextOf(DragEventArgs e) => e.Data.GetText();
#else
    public static Task<DragDropEffects> Drag(PointerPressedEventArgs start, string text, DragDropEffects effects)
    {
        var data = new DataTransfer();
        data.Add(DataTransferItem.CreateText(text));
        return DragDrop.DoDragDropAsync(start, data, effects);
    }

    private static string? TextOf(DragEventArgs e) => e.DataTransfer.TryGetText();
#endif

    private static string Rounded(Point point) => $"{point.X:0},{point.Y:0}";

    private static Border Box(string name) => new()
    {
        Name = name,
        Width = 200,
        Height = 40,
        HorizontalAlignment = HorizontalAlignment.Left,
        Background = Brushes.LightBlue,
    };

    private void Say(string status) => ((Model)DataContext!).Status = status;

    private void Hear(string what)
    {
        if (_heard.LastOrDefault() != what)
            _heard.Add(what);
        _events.Text = string.Join("; ", _heard);
    }

    /// <summary>It starts its drag only if the pointer is still over it after a few pixels.</summary>
    private Border Source(string name)
    {
        var source = Box(name);
        PointerPressedEventArgs? press = null;
        source.PointerPressed += (_, e) => press = e;
        source.PointerMoved += async (_, e) =>
        {
            var at = e.GetPosition(source);
            if (press is not { } start || Point.Distance(at, start.GetPosition(source)) < 4)
                return;
            press = null;
            if (!new Rect(source.Bounds.Size).Contains(at) || !e.GetCurrentPoint(source).Properties.IsLeftButtonPressed)
                return;
            _heard.Clear();
            Say("dragging");
            Say($"ended {await Drag(start, name, DragDropEffects.Move | DragDropEffects.Copy)}");
        };
        return source;
    }

    private Border Target(string name)
    {
        var target = Box(name);
        DragDrop.SetAllowDrop(target, true);
        target.AddHandler(DragDrop.DragEnterEvent, (_, _) => Hear($"enter {name}"));
        target.AddHandler(DragDrop.DragOverEvent, (_, _) => Hear($"over {name}"));
        target.AddHandler(DragDrop.DragLeaveEvent, (_, _) => Hear($"leave {name}"));
        target.AddHandler(DragDrop.DropEvent, (_, e) =>
        {
            e.DragEffects = e.KeyModifiers == KeyModifiers.Control ? DragDropEffects.Copy : DragDropEffects.Move;
            Hear($"{name} got {TextOf(e)} at {Rounded(e.GetPosition(target))}");
        });
        return target;
    }

    /// <summary>The window covers the main window's first targets.</summary>
    private void OpenShelf()
    {
        var owner = (Window)TopLevel.GetTopLevel(this)!;
        var grip = Box("grip");
        var shelf = new Window
        {
            Title = "Shelf",
            Width = 200,
            Height = 120,
            Position = owner.Position + new PixelPoint(30, 50),
            Content = new StackPanel { Children = { Source("book"), Target("shelf"), grip } },
        };
        grip.PointerPressed += (_, e) => shelf.BeginMoveDrag(e);
        var home = shelf.Position;
        shelf.Opened += (_, _) => home = shelf.Position;
        shelf.PositionChanged += (_, _) => Say($"shelf moved {shelf.Position.X - home.X},{shelf.Position.Y - home.Y}");
        shelf.Show(owner);
    }
}
