using System.Collections.Concurrent;
using System.Windows.Documents;

namespace Xamine.Probe.Wpf;

/// <summary>Maps classes to roles. Automation peers know the role too, but creating them changes the app.</summary>
internal static class Roles
{
    private static readonly ConcurrentDictionary<Type, Role> Known = ClassCaches.Create<Role>();
    private static readonly ConcurrentDictionary<Type, Role> Bases = ClassCaches.Create<Role>();

    public static Role Of(DependencyObject element) => Of(element.GetType());

    public static Role Of(Type type) => Known.GetOrAdd(type, Find);

    public static bool IsInferred(Type type) => Of(type) != Bases.GetOrAdd(type, Inherited);

    public static bool IsFrameworkType(Type type) => type.Assembly.FullName?.Split(',')[0] is { } assembly
        && (assembly is "WindowsBase" or "PresentationCore"
            || assembly.StartsWith("PresentationFramework", StringComparison.Ordinal));

    /// <summary>A control that only WPF's own code makes, such as a document viewer's search bar.</summary>
    public static bool IsInternal(DependencyObject element) =>
        element is Control && element.GetType().Namespace?.StartsWith("MS.Internal", StringComparison.Ordinal) == true;

    /// <summary>WPF uses a placeholder as the item of a grid's empty last row, or of a discarded row.</summary>
    public static bool IsPlaceholder(object item) =>
        item.GetType() is { Name: "NamedObject" } type && IsFrameworkType(type);

    /// <summary>A grid lays out its cells and headers with lists, which a user does not see as such.</summary>
    public static bool IsList(DependencyObject? element) =>
        element is ItemsControl and not (DataGridCellsPresenter or DataGridColumnHeadersPresenter);

    private static Role Find(Type type) => CustomControls.TraitsOf(type)?.Refine(Inherited(type)) ?? Inherited(type);

    private static Role Inherited(Type type)
    {
        for (var current = type; current is not null; current = current.BaseType)
        {
            if ((IsFrameworkType(current) || current.Assembly == typeof(Roles).Assembly)
                && ByName(current.Name) is { } role)
            {
                return role;
            }
        }

        var drawsItself = type.IsSubclassOf(typeof(Adorner)) || type.BaseType == typeof(FrameworkElement);
        var isOwnControl = !IsFrameworkType(type) && (type.IsSubclassOf(typeof(Control)) || drawsItself);
        return isOwnControl ? Role.Custom : Role.None;
    }

    private static Role? ByName(string name) => name switch
    {
        "ButtonBase" or "Button" => Role.Button,
        "Calendar" or "DatePicker" => Role.Calendar,
        "CheckBox" => Role.CheckBox,
        "ComboBox" => Role.ComboBox,
        "DataGrid" => Role.DataGrid,
        "DataGridCell" => Role.Cell,
        "DataGridCellsPresenter" or "DataGridColumnHeadersPresenter" => Role.None,
        "DataGridColumnHeader" or "GridViewColumnHeader" => Role.HeaderItem,
        "DataGridRow" => Role.DataItem,
        "Expander" => Role.Expander,
        "Hyperlink" => Role.Hyperlink,
        "Image" => Role.Image,
        "ItemsControl" => Role.List,
        "ListBoxItem" => Role.ListItem,
        "MenuBase" => Role.Menu,
        "MenuItem" => Role.MenuItem,
        "PopupRoot" => Role.Popup,
        "ProgressBar" => Role.ProgressBar,
        "RadioButton" => Role.RadioButton,
        "ScrollBar" => Role.ScrollBar,
        "ScrollViewer" => Role.ScrollViewer,
        "Separator" => Role.Separator,
        "Slider" => Role.Slider,
        "TabControl" => Role.Tab,
        "TabItem" => Role.TabItem,
        "TextBlock" or "AccessText" or "FlowDocumentScrollViewer" or "FlowDocumentPageViewer" or "Static" => Role.Text,
        "TextBoxBase" or "PasswordBox" => Role.Edit,
        "Thumb" => Role.Thumb,
        "ToolTip" => Role.ToolTip,
        "TreeView" => Role.Tree,
        "TreeViewItem" => Role.TreeItem,
        "UserControl" or "Page" or "GroupBox" or "ToolBar" or "StatusBar" => Role.Pane,
        "Window" or "NativeDialog" => Role.Window,
        _ => null,
    };
}
