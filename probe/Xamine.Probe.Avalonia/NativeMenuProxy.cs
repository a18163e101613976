using Xamine.Probe.Proxies;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>A tray icon, a native menu or one of its items. It raises the events that the platform would.</summary>
internal sealed class NativeMenuProxy(AvaloniaObject subject, NativeMenuProxy? menu, SecretDetector detector)
    : SystemMenu<StyledElement>(menu)
{
    private bool _isOpen;

    /// <summary>The window whose menu this is.</summary>
    public Window? Window { get; set; }

    public override Type Type => subject.GetType();

    public override object Subject => subject;

    public override StyledElement? Parent =>
        Window is not null && NativeMenu.GetMenu(Window) == subject ? Window : base.Parent;

    public override bool IsHidden => base.IsHidden || Window is { IsVisible: false };

    public override string? Text => subject switch
    {
        TrayIcon => detector.Text(subject, TrayIcon.ToolTipTextProperty),
        NativeMenuItem when detector.Text(subject, NativeMenuItem.HeaderProperty) is { } header =>
            ValueText.WithoutAccessKey(header),
        _ => null,
    };

    protected override IEnumerable<object>? Entries =>
        Menu?.Items.Where(item => item is NativeMenuItem { IsVisible: true } and not NativeMenuItemSeparator);

    protected override bool IsOpen => _isOpen;

    protected override bool CanOpen => subject is not NativeMenu && Menu is not null;

    protected override bool IsOwnEnabled => subject is not NativeMenuItem { IsEnabled: false };

    // The enum has another name in each version, and its first member means none.
    protected override bool? IsChecked =>
        subject is NativeMenuItem item && (item.ToggleType != 0 || item.IsChecked) ? item.IsChecked : null;

    private NativeMenu? Menu =>
        subject as NativeMenu ?? (subject as TrayIcon)?.Menu ?? (subject as NativeMenuItem)?.Menu;

    protected override Action Click(ClickStep click) => subject switch
    {
        NativeMenuItem { Command: { } command } item when !command.CanExecute(item.CommandParameter) =>
            throw Refusal("its command cannot execute now"),
        INativeMenuItemExporterEventsImplBridge item => item.RaiseClicked,
        TrayIcon when click.Button == PointerButton.Right =>
            Perform(new OperateStep { Operation = Operation.Expand }) ?? throw Refusal("it has no menu"),
        TrayIcon icon when click.Button == PointerButton.Left => ClickIcon(icon, click.Count),
        TrayIcon => throw Refusal("Avalonia gives a tray icon no middle click"),
        _ => throw Refusal("only the items of a native menu take clicks"),
    };

    protected override void Open()
    {
        _isOpen = true;
        var events = (INativeMenuExporterEventsImplBridge?)Menu;
        events?.RaiseNeedsUpdate();
        events?.RaiseOpening();
    }

    protected override void Close()
    {
        _isOpen = false;
        ((INativeMenuExporterEventsImplBridge?)Menu)?.RaiseClosed();
    }

    protected override SystemMenu<StyledElement> CreateItem(object entry) =>
        new NativeMenuProxy((AvaloniaObject)entry, this, detector);

    protected override StyledElement CreateElement() => new ProxyElement(this);

    private static Action ClickIcon(TrayIcon icon, uint count)
    {
        var raise = Internals.TrayIconImpl(icon)?.OnClicked ?? throw Refusal("this platform has no tray");
        return () =>
        {
            for (var done = 0; done < count; done++)
                raise();
        };
    }
}
