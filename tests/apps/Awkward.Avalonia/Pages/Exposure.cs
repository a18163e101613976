using Avalonia;
using Avalonia.Automation;
using Avalonia.Controls;
using Avalonia.Controls.Primitives;
using Avalonia.Data;

namespace Awkward.Pages;

/// <summary>One stock control for each property that can carry text, with a secret bound to that property.</summary>
internal static class Exposure
{
    private static readonly Type[] Controls =
    [
        typeof(TextBlock), typeof(TextBox), typeof(Label), typeof(Button), typeof(CheckBox), typeof(RadioButton),
        typeof(ToggleButton), typeof(ComboBox), typeof(Expander), typeof(TabItem), typeof(MenuItem),
        typeof(ListBoxItem), typeof(TreeViewItem), typeof(ProgressBar), typeof(Slider), typeof(ToolTip),
        typeof(SelectableTextBlock), typeof(MaskedTextBox), typeof(AutoCompleteBox), typeof(NumericUpDown),
        typeof(ToggleSwitch), typeof(HyperlinkButton), typeof(SplitButton), typeof(DropDownButton),
        typeof(CalendarDatePicker), typeof(HeaderedContentControl), typeof(ButtonSpinner), typeof(SplitView),
    ];

    private static readonly AvaloniaProperty[] Attached =
    [
        AutomationProperties.NameProperty, AutomationProperties.HelpTextProperty,
        AutomationProperties.AutomationIdProperty, AutomationProperties.AccessKeyProperty,
        ToolTip.TipProperty,
    ];

    public static WrapPanel Create()
    {
        var panel = new WrapPanel { Name = "exposed", DataContext = new Login(), ItemWidth = 76, ItemHeight = 34 };
        foreach (var type in Controls)
        {
            foreach (var property in TextProperties(type))
            {
                var control = (Control)Activator.CreateInstance(type)!;
                control.Name = $"{type.Name}_{property.OwnerType.Name}_{property.Name}";
                var binding =
                    new Binding(nameof(Login.ApiKey)) { Source = panel.DataContext, Mode = BindingMode.OneWay };
                control.Bind(property, binding);
                // A fixed cell keeps a secret's length out of the layout.
                panel.Children.Add(new Border { ClipToBounds = true, Child = control });
            }
        }
        return panel;
    }

    /// <summary>What every control has is bound on a button only. A format, a mask or a path carries no text.</summary>
    private static IEnumerable<AvaloniaProperty> TextProperties(Type type)
    {
        var all = AvaloniaPropertyRegistry.Instance.GetRegistered(type)
            .Union(AvaloniaPropertyRegistry.Instance.GetRegisteredDirect(type))
            .Where(property => !property.IsReadOnly);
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
