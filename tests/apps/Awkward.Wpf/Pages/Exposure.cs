using System.Reflection;
using System.Windows.Automation;
using System.Windows.Controls.Primitives;
using System.Windows.Data;

namespace Awkward.Pages;

/// <summary>One stock control for each property that can carry text, with a secret bound to that property.</summary>
internal static class Exposure
{
    private static readonly Type[] Controls =
    [
        typeof(TextBlock), typeof(TextBox), typeof(Label), typeof(Button), typeof(CheckBox), typeof(RadioButton),
        typeof(ToggleButton), typeof(ComboBox), typeof(Expander), typeof(TabItem), typeof(MenuItem),
        typeof(ListBoxItem), typeof(TreeViewItem), typeof(ProgressBar), typeof(Slider),
        typeof(AccessText), typeof(GroupBox), typeof(StatusBarItem), typeof(ToolBar), typeof(ContentPresenter),
    ];

    private static readonly DependencyProperty[] Attached =
    [
        AutomationProperties.NameProperty, AutomationProperties.HelpTextProperty,
        AutomationProperties.AutomationIdProperty, AutomationProperties.AccessKeyProperty,
    ];

    public static WrapPanel Create()
    {
        var panel = new WrapPanel { Name = "exposed", DataContext = new Login(), ItemWidth = 76, ItemHeight = 34 };
        foreach (var type in Controls)
        {
            foreach (var property in TextProperties(type))
            {
                var control = (FrameworkElement)Activator.CreateInstance(type)!;
                control.Name = $"{type.Name}_{property.OwnerType.Name}_{property.Name}";
                var binding =
                    new Binding(nameof(Login.ApiKey)) { Source = panel.DataContext, Mode = BindingMode.OneWay };
                control.SetBinding(property, binding);
                // A fixed cell keeps a secret's length out of the layout.
                panel.Children.Add(new Border { ClipToBounds = true, Child = control });
            }
        }
        return panel;
    }

    /// <summary>What every control has is bound on a button only. A format, a mask or a path carries no text.</summary>
    private static IEnumerable<DependencyProperty> TextProperties(Type type)
    {
        var all = type.GetFields(BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy)
            .Select(field => field.GetValue(null))
            .OfType<DependencyProperty>()
            .Where(property => !property.ReadOnly);
        string[] common = ["Tag", "DataContext", "ToolTip", "CommandParameter"];
        string[] others = ["Name", "Uid", "Mask", "ContentSource", "GroupName", "SharedSizeGroup"];
        return all.Where(property => property.PropertyType == typeof(string) || property.PropertyType == typeof(object))
            .Where(property => !others.Contains(property.Name))
            .Where(property => !property.Name.EndsWith("Path", StringComparison.Ordinal))
            .Where(property => !property.Name.Contains("Format") || property.Name == "ProgressTextFormat")
            .Where(property => type == typeof(Button) || !common.Contains(property.Name))
            .Union(type == typeof(Button) ? Attached : []);
    }
}
