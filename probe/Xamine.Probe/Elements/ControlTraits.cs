using System.Collections;
using System.Reflection;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>
/// What a class of control from outside the framework can do, as its registered properties, its members and its
/// automation peer show. Finding this out creates no peer, and reads no instance.
/// </summary>
/// <typeparam name="TProperty">The framework's class of properties.</typeparam>
public sealed class ControlTraits<TProperty> where TProperty : class
{
    private const BindingFlags Static = BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy;
    private const BindingFlags Instance = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
    private readonly Type _type;
    private readonly Func<Type, bool> _isFrameworkType;
    private readonly Func<TProperty, Type> _typeOf;
    private readonly TProperty? _hasItems;
    private readonly TProperty? _items;
    private readonly TProperty? _itemsSource;
    private readonly TProperty? _loadsItems;

    public ControlTraits(Type type, Func<Type, bool> isFrameworkType, Func<TProperty, Type> typeOf)
    {
        _type = type;
        _isFrameworkType = isFrameworkType;
        _typeOf = typeOf;
        try
        {
            Selected = Flag("IsSelected");
            Active = Flag("IsActive");
            Checked = Flag("IsChecked") ?? Flag("IsOn") ?? Flag("IsToggled");
            DropDown = Flag("IsDropDownOpen");
            Submenu = Flag("IsSubmenuOpen") ?? Flag("IsSubMenuOpen");
            Expanded = DropDown ?? Submenu ?? Flag("IsExpanded");
            _items = Property("MenuItems");
            _itemsSource = Property("MenuItemsSource");
            _loadsItems = Flag("HasUnrealizedChildren");
            _hasItems = Flag("HasMenuItems") ?? Flag("HasItems") ?? Flag("HasChildren");
            SortDirection = Property("SortDirection");
            Icon = Property("Symbol") ?? Property("Kind") ?? Property("IconKind") ?? Property("Icon");
            Command = Property("Command");
            RaisesClick = OwnField("ClickEvent") is not null;
            Editor = TextEditorMembers.Of(type);
            Patterns = FindPatterns();
        }
        catch (Exception)
        {
            // A type initialiser may throw, or a member may need an assembly that is missing. That only loses traits.
        }
    }

    public TProperty? Selected { get; }

    /// <summary>On a button, this marks the current page. On other controls it means too many things.</summary>
    public TProperty? Active { get; }

    public TProperty? Checked { get; }

    public TProperty? DropDown { get; }

    public TProperty? Submenu { get; }

    /// <summary>Any property that opens the control.</summary>
    public TProperty? Expanded { get; }

    public TProperty? SortDirection { get; }

    public TProperty? Icon { get; }

    public TProperty? Command { get; }

    public bool RaisesClick { get; }

    public TextEditorMembers? Editor { get; }

    /// <summary>The patterns of a peer that is not the framework's.</summary>
    public PeerPatterns Patterns { get; }

    private bool IsSelectable => Selected is not null || Has(PeerPatterns.SelectionItem);

    private bool IsCheckable => Checked is not null || Has(PeerPatterns.Toggle);

    public bool Has(PeerPatterns pattern) => (Patterns & pattern) != 0;

    /// <summary>Every item of a tree can say that it is closed, even if it has nothing to open.</summary>
    public bool IsLeaf(Func<TProperty, object?> valueOf)
    {
        object? Read(TProperty? property) => property is null ? null : valueOf(property);
        return Read(_hasItems) is false
            || (Read(_items) is ICollection { Count: 0 } && Read(_itemsSource) is null
                && Read(_loadsItems) is not true);
    }

    /// <summary>Refines a role that says little of what the control is for.</summary>
    public Role Refine(Role inherited) => inherited switch
    {
        Role.List when DropDown is not null => Role.ComboBox,
        Role.List when Submenu is not null => Role.MenuItem,
        Role.List when IsSelectable => Expanded is null ? Role.ListItem : Role.TreeItem,
        not (Role.None or Role.Custom) => inherited,
        _ when Editor is not null => Role.Edit,
        _ when IsCheckable => Role.CheckBox,
        _ when IsSelectable => Role.ListItem,
        _ when SortDirection is not null => Role.HeaderItem,
        // A command or the Invoke pattern does not make a button, since whole panes have them.
        Role.Custom when RaisesClick => Role.Button,
        _ => inherited,
    };

    private FieldInfo? OwnField(string name) =>
        _type.GetField(name, Static) is { DeclaringType: { } owner } field && !_isFrameworkType(owner) ? field : null;

    private TProperty? Property(string name) => OwnField(name + "Property")?.GetValue(null) as TProperty;

    private TProperty? Flag(string name) =>
        Property(name) is { } property && (_typeOf(property) == typeof(bool) || _typeOf(property) == typeof(bool?))
            ? property
            : null;

    private PeerPatterns FindPatterns()
    {
        if (_type.GetMethod("OnCreateAutomationPeer", Instance) is not { DeclaringType: { } owner } factory
            || _isFrameworkType(owner))
        {
            return PeerPatterns.None;
        }
        var providers = PureMethods.TypesCreatedBy(factory)
            .Where(peer => !_isFrameworkType(peer))
            .SelectMany(peer => peer.GetInterfaces())
            .Select(provider => provider.Name)
            .ToList();
        return typeof(PeerPatterns).GetEnumValues().Cast<PeerPatterns>()
            .Where(pattern => providers.Contains($"I{pattern}Provider"))
            .Aggregate(PeerPatterns.None, (all, pattern) => all | pattern);
    }
}
