using System.Runtime.CompilerServices;
using Xamine.Probe.Adapters;

namespace Xamine.Probe.Proxies;

/// <summary>
/// A tray icon, a menu that the system draws, or an item of either. The items of the top level always show, because
/// nothing else tells what the app offers.
/// </summary>
/// <param name="menu">The menu that this is an item of, or null at the top.</param>
public abstract class SystemMenu<T>(SystemMenu<T>? menu) : Proxy<T> where T : class
{
    private readonly ConditionalWeakTable<object, SystemMenu<T>> _items = new();

    public override T? Parent => menu is not null && menu.OwnItems.Contains(this) ? menu.Element : null;

    public override IEnumerable<T> Children => OwnItems.Select(item => item.Element);

    public override bool IsHidden => menu is not null && (menu.IsHidden || !(menu.IsTop || menu.IsOpen));

    public override bool IsEnabled => IsOwnEnabled && menu?.IsEnabled != false;

    public override IProxyItems<T>? Items => Entries is null ? null : new MenuItems<T>(OwnItems);

    /// <summary>The app's objects for the items that a user would see. It is null if there is no menu.</summary>
    protected abstract IEnumerable<object>? Entries { get; }

    protected abstract bool IsOpen { get; }

    /// <summary>A menu bar is always open.</summary>
    protected virtual bool CanOpen => Entries is not null;

    protected virtual bool IsOwnEnabled => true;

    /// <summary>It is null for an item that has no check mark.</summary>
    protected virtual bool? IsChecked => null;

    private bool IsTop => menu is null;

    private SystemMenu<T> Top => menu?.Top ?? this;

    private List<SystemMenu<T>> OwnItems => [.. (Entries ?? []).Select(entry => _items.GetValue(entry, CreateItem))];

    public override void Describe(Node node, bool secret)
    {
        base.Describe(node, secret);
        node.Set(State.SystemDrawn);
        if (IsChecked is { } isChecked)
            node.SetChecked(isChecked);
        if (CanOpen)
            node.SetExpanded(IsOpen);
    }

    /// <summary>See <see cref="IInputDriver{T}.Perform"/>.</summary>
    public Action? Perform(IStep step) => step switch
    {
        OperateStep { Operation: Operation.Reveal } => null,
        OperateStep { Operation: Operation.Expand } when CanOpen => OpenAlone,
        OperateStep { Operation: Operation.Collapse } when CanOpen => CloseAll,
        ClickStep click when IsTop => Click(click),
        ClickStep { Button: PointerButton.Left, Count: 1 } or OperateStep { Operation: Operation.Invoke } => Choose(),
        _ => throw Refusal("the system draws it, so it takes only a plain click, and opens and closes"),
    };

    /// <summary>Returns the input that the system would give the app for a click.</summary>
    protected abstract Action Click(ClickStep click);

    /// <summary>Tells the app that the menu opens, which is when apps fill and enable its items.</summary>
    protected abstract void Open();

    protected abstract void Close();

    protected abstract SystemMenu<T> CreateItem(object entry);

    private Action Choose()
    {
        if (menu is not { } owner)
            throw Refusal("it has no default action");
        if (!owner.IsOpen)
            owner.OpenAlone();
        try
        {
            if (!owner.IsOpen)
                throw Refusal("the app did not let its menu open");
            // An app may build its items anew each time that the menu opens.
            var items = owner.OwnItems;
            var item = items.Contains(this) ? this
                : items.FindAll(each => each.Text == Text) is { Count: 1 } same ? same[0]
                : throw Refusal("the app removed it as its menu opened");
            if (!item.IsEnabled)
                throw Refusal("it is disabled while its menu is open");
            if (item.CanOpen)
                return item.OpenAlone;
            var click = item.Click(new ClickStep { Count = 1 });
            return () =>
            {
                Top.CloseAll();
                click();
            };
        }
        catch (ProbeException)
        {
            Top.CloseAll();
            throw;
        }
    }

    private void OpenAlone()
    {
        if (menu is { IsOpen: false })
            menu.OpenAlone();
        menu?.OwnItems.FindAll(item => item != this).ForEach(item => item.CloseAll());
        if (!IsOpen)
            Open();
    }

    private void CloseAll()
    {
        if (!IsOpen)
            return;
        OwnItems.ForEach(item => item.CloseAll());
        Close();
    }
}
