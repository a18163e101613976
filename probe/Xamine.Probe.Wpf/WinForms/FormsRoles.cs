using System.Collections.Concurrent;

namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Maps the classes of Windows Forms to roles, by name, so that asking does not load them.</summary>
internal static class FormsRoles
{
    private static readonly ConcurrentDictionary<Type, Role?> Known = new();

    /// <summary>Returns null for a class that is not of Windows Forms.</summary>
    public static Role? Of(Type type) => Known.GetOrAdd(type, Find);

    /// <summary>These names let one selector serve in every framework.</summary>
    public static string? AliasOf(Type type) =>
        Of(type) is null ? null : FormsNames(type).Select(AliasByName).FirstOrDefault(alias => alias is not null);

    private static Role? Find(Type type)
    {
        if (type == typeof(DropDownList))
            return Role.Popup;
        if (type == typeof(AccessibleItem))
            return Role.Custom;
        if (FormsNames(type).Select(ByName).FirstOrDefault(role => role is not null) is not { } role)
            return null;
        return role == Role.None && FormsNames(type).First() == "Control" ? Role.Custom : role;
    }

    private static IEnumerable<string> FormsNames(Type type)
    {
        for (var current = type; current is not null; current = current.BaseType)
        {
            if (current.Namespace == "System.Windows.Forms")
                yield return current.Name;
        }
    }

    private static string? AliasByName(string name) => name switch
    {
        "MenuStrip" => "Menu",
        "ContextMenuStrip" => "ContextMenu",
        "ToolStripMenuItem" => "MenuItem",
        "NotifyIcon" => "TrayIcon",
        "Form" => "Window",
        _ => null,
    };

    private static Role? ByName(string name) => name switch
    {
        "ButtonBase" or "ToolStripItem" => Role.Button,
        "CheckBox" => Role.CheckBox,
        "ComboBox" => Role.ComboBox,
        "Control" => Role.None,
        "DataGridView" => Role.DataGrid,
        "DataGridViewCell" or "ListViewSubItem" => Role.Cell,
        "DataGridViewColumn" or "ColumnHeader" => Role.HeaderItem,
        "DataGridViewRow" => Role.DataItem,
        "DateTimePicker" or "MonthCalendar" => Role.Calendar,
        "Form" => Role.Window,
        "Label" or "ToolStripLabel" => Role.Text,
        "LinkLabel" => Role.Hyperlink,
        "ListBox" or "ListView" => Role.List,
        "ListViewItem" => Role.ListItem,
        "MenuStrip" or "ContextMenuStrip" or "NotifyIcon" => Role.Menu,
        "PictureBox" => Role.Image,
        "ProgressBar" => Role.ProgressBar,
        "RadioButton" => Role.RadioButton,
        "ScrollBar" => Role.ScrollBar,
        "TabControl" => Role.Tab,
        "TextBoxBase" => Role.Edit,
        "ToolStripDropDown" => Role.Popup,
        "ToolStripMenuItem" or "ToolStripDropDownButton" => Role.MenuItem,
        "TrackBar" => Role.Slider,
        "TreeNode" => Role.TreeItem,
        "TreeView" => Role.Tree,
        "UpDownBase" => Role.Spinner,
        "UserControl" or "GroupBox" or "ToolStrip" => Role.Pane,
        _ => null,
    };
}
