using System.Collections.Concurrent;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Maps classes to roles. Automation peers know the role too, but creating them changes the app.</summary>
internal static class Roles
{
    private static readonly ConcurrentDictionary<Type, Role> Known = ClassCaches.Create<Role>();
    private static readonly ConcurrentDictionary<Type, Role> Bases = ClassCaches.Create<Role>();

    public static Role Of(StyledElement element) => Of(element.GetType());

    public static Role Of(Type type) => Known.GetOrAdd(type, Find);

    public static bool IsInferred(Type type) => Of(type) != Bases.GetOrAdd(type, Inherited);

    public static bool IsFrameworkType(Type type) => type.Namespace is { } name
        && (name == "Avalonia" || name.StartsWith("Avalonia.", StringComparison.Ordinal))
        && type.Assembly.FullName?.Split(',')[0] is "Avalonia.Base" or "Avalonia.Controls"
            or "Avalonia.Controls.DataGrid" or "Avalonia.Controls.TreeDataGrid"
            or "Avalonia.Markup" or "Avalonia.Markup.Xaml";

    private static Role Find(Type type) => CustomControls.TraitsOf(type)?.Refine(Inherited(type)) ?? Inherited(type);

    private static Role Inherited(Type type)
    {
        for (var current = type; current is not null; current = current.BaseType)
        {
            if (IsFrameworkType(current) && ByName(current.Name) is { } role)
                return role;
        }
        var isOwnControl = !IsFrameworkType(type)
            && (type.IsSubclassOf(typeof(TemplatedControl)) || type.BaseType == typeof(Control));
        return isOwnControl && type.Name != "TextPresenter" ? Role.Custom : Role.None;
    }

    // Names are compared because some of these classes are internal or in optional packages.
    private static Role? ByName(string name) => name switch
    {
        "Button" or "SplitButton" => Role.Button,
        "Calendar" or "CalendarDatePicker" or "DatePicker" or "TimePicker" => Role.Calendar,
        "CheckBox" or "ToggleSwitch" => Role.CheckBox,
        "ComboBox" => Role.ComboBox,
        "DataGrid" or "TreeDataGrid" => Role.DataGrid,
        "DataGridCell" or "TreeDataGridCell" => Role.Cell,
        "DataGridColumnHeader" or "TreeDataGridColumnHeader" => Role.HeaderItem,
        "DataGridRow" or "TreeDataGridRow" => Role.DataItem,
        "Expander" => Role.Expander,
        "HyperlinkButton" => Role.Hyperlink,
        "Image" => Role.Image,
        "ItemsControl" => Role.List,
        "LightDismissOverlayLayer" => Role.PopupBackdrop,
        "TabItem" or "TabStripItem" => Role.TabItem,
        "ListBoxItem" => Role.ListItem,
        "MenuBase" => Role.Menu,
        "MenuItem" => Role.MenuItem,
        "NumericUpDown" or "Spinner" => Role.Spinner,
        "PopupRoot" or "OverlayPopupHost" => Role.Popup,
        "ProgressBar" => Role.ProgressBar,
        "RadioButton" => Role.RadioButton,
        "ScrollBar" => Role.ScrollBar,
        "ScrollViewer" => Role.ScrollViewer,
        "Separator" => Role.Separator,
        "Slider" => Role.Slider,
        "TabControl" or "TabStrip" => Role.Tab,
        "TextBlock" => Role.Text,
        "TextBox" or "AutoCompleteBox" => Role.Edit,
        "Thumb" => Role.Thumb,
        "ToolTip" => Role.ToolTip,
        "TreeView" => Role.Tree,
        "TreeViewItem" or "DataGridRowGroupHeader" => Role.TreeItem,
        "UserControl" => Role.Pane,
        "Window" => Role.Window,
        _ => null,
    };
}
