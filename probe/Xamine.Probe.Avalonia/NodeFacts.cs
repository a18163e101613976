using System.Globalization;
using System.Runtime.CompilerServices;
using Avalonia.Automation;
using Avalonia.Controls.Documents;
using Avalonia.Data;
using Avalonia.Data.Core;
using Avalonia.Input;
using Avalonia.LogicalTree;
using Xamine.Probe.Elements;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Reads what every node of a tree carries. This runs for each element of each read.</summary>
internal sealed class NodeFacts(SecretDetector detector, Func<IdleChanges<StyledElement>> changes)
{
    private readonly ConditionalWeakTable<Panel, StrongBox<int>> _lastRows = [];

    public static bool IsHidden(StyledElement element) =>
        element is not Visual { IsEffectivelyVisible: true } visual || !visual.IsAttachedToVisualTree();

    /// <summary>The list of which this control is a row.</summary>
    public static ItemsControl? ListOf(Control control) =>
        control.Parent is ItemsControl { ItemsPanelRoot: { } panel } list && control.GetVisualParent() == panel
            ? list
            : null;

    public void Describe(StyledElement element, Node node, bool secret)
    {
        node.Name = element.Name;
        node.Set(State.Hidden, IsHidden(element));
        DescribeClasses(element, node);
        if (element is Run run)
            node.Text = secret ? Protocol.Redacted : NonEmpty(run.Text);
        if (element is not Control control)
            return;

        DescribeControl(control, node);
        if (ListOf(control) is { } list && RowIndex(list, control) is >= 0 and var row)
        {
            node.Extras().Row = (uint)row;
            // A library's own selector may use any control as a container.
            if (list is SelectingItemsControl selector and not (ListBox or MenuBase or MenuItem or Carousel)
                && control is not Separator)
            {
                node.SetSelected(selector.SelectedIndex == row);
            }
        }
        if (control is TextBlock text)
        {
            node.Text = secret ? Protocol.Redacted : TextOf(text);
            DescribeIdleChanges(control, node);
        }
        else if (control is TemplatedControl templated)
        {
            DescribeValue(templated, node, secret);
            DescribeStates(templated, node);
            DescribeItems(templated, node);
            Grids.Describe(templated, node, detector);
            if (!secret && control.IsEffectivelyVisible && IconButtons.MayBeOne(control))
                IconButtons.Describe(control, node);

            // A control that has never been shown has no text block yet.
            if (!templated.IsEffectivelyVisible && !secret
                && templated is ContentControl { Presenter: null, Content: string content })
            {
                node.Text = NonEmpty(content);
            }
        }
        else if (control.GetVisualChildren() is IReadOnlyList<Visual> { Count: 0 }
            && detector.DrawnText.PropertyOf(control.GetType()) is { } drawn)
        {
            node.Text = secret ? Protocol.Redacted : detector.Text(control, drawn);
            DescribeIdleChanges(control, node);
        }
        else if (control is Panel or Avalonia.Controls.Presenters.ContentPresenter)
        {
            DescribeIdleChanges(control, node);
        }
        CustomControls.Describe(control, node, secret, detector);
    }

    public static string? TextOf(TextBlock block)
    {
        var text = block.Inlines is { Count: > 0 } inlines ? inlines.Text : block.Text;
        return NonEmpty(block is AccessText && text is not null ? ValueText.WithoutAccessKey(text) : text);
    }

    public static string? NonEmpty(string? text) => string.IsNullOrEmpty(text) ? null : ValueText.Whole(text);

    private static void DescribeClasses(StyledElement element, Node node)
    {
        var classes = element.Classes;
        for (var i = 0; i < classes.Count; i++)
        {
            if (!classes[i].StartsWith(':'))
                node.Extras().Classes.Add(classes[i]);
        }
    }

    private void DescribeControl(Control control, Node node)
    {
        node.Set(State.Empty, control.Bounds.Width <= 0 || control.Bounds.Height <= 0);
        node.Set(State.Transparent, control.Opacity <= 0);
        node.Set(State.Clips, control.ClipToBounds);
        node.Set(State.Disabled, !control.IsEffectivelyEnabled);
        node.Set(State.Focusable, control.Focusable);
        node.Set(State.Focused, control.IsFocused);
        node.Set(State.Hovered, control.IsPointerOver);
        node.Set(State.HostsWindow, control is NativeControlHost);
        if (detector.Text(control, AutomationProperties.AutomationIdProperty) is { } id)
            node.Extras().AutomationId = id;
        if (detector.Text(control, AutomationProperties.NameProperty) is { } label)
            node.Extras().Label = label;
        if (ToolTip.GetTip(control) is not { } tip)
            return;
        node.Set(State.HasToolTip);
        node.Extras().Tip = tip is Control rich
            ? FirstLine(rich, control)
            : detector.Text(control, ToolTip.TipProperty);
    }

    /// <summary>A tip is outside the tree until it opens, so its resources are looked up from its owner.</summary>
    private string? FirstLine(Control tip, Control owner)
    {
        if (tip.GetSelfAndLogicalDescendants().Take(20).OfType<TextBlock>().FirstOrDefault() is not { } block)
            return null;
        const string Resource = "DynamicResource ";
        var binding = BindingOperations.GetBindingExpressionBase(block, TextBlock.TextProperty);
        var source = (binding as UntypedBindingExpressionBase)?.Description ?? "";
        var isResource = source.StartsWith(Resource, StringComparison.Ordinal);
        return isResource && owner.TryFindResource(source[Resource.Length..], out var text) && text is string found
            ? NonEmpty(found)
            : detector.Text(block, TextBlock.TextProperty);
    }

    private void DescribeValue(TemplatedControl control, Node node, bool secret)
    {
#if AVALONIA11
        var boxHint = TextBox.WatermarkProperty;
        var completeHint = AutoCompleteBox.WatermarkProperty;
        var numberHint = NumericUpDown.WatermarkProperty;
#else
        var boxHint = TextBox.PlaceholderTextProperty;
        var completeHint = AutoCompleteBox.PlaceholderTextProperty;
        var numberHint = NumericUpDown.PlaceholderTextProperty;
#endif
        (AvaloniaProperty? value, AvaloniaProperty? placeholder) = control switch
        {
            TextBox => ((AvaloniaProperty?, AvaloniaProperty?))(TextBox.TextProperty, boxHint),
            AutoCompleteBox => (AutoCompleteBox.TextProperty, completeHint),
            NumericUpDown => (NumericUpDown.ValueProperty, numberHint),
            ComboBox => (null, ComboBox.PlaceholderTextProperty),
            ProgressBar { IsIndeterminate: true } or ScrollBar => (null, null),
            RangeBase => (RangeBase.ValueProperty, null),
            CalendarDatePicker => (CalendarDatePicker.SelectedDateProperty, null),
            Avalonia.Controls.Calendar => (Avalonia.Controls.Calendar.SelectedDateProperty, null),
            DatePicker => (DatePicker.SelectedDateProperty, null),
            TimePicker => (TimePicker.SelectedTimeProperty, null),
            _ => (null, null),
        };
        if (placeholder is not null)
            node.Extras().Placeholder = detector.Text(control, placeholder);
        if (value is not null)
        {
            node.Extras().Value = secret ? Protocol.Redacted : control.GetValue(value) switch
            {
                null => null,
                DateTimeOffset day => ValueText.Describe(day.Date),
                double number => Math.Round(number, 4).ToString(CultureInfo.InvariantCulture),
                string text => NonEmpty(text),
                var other => NonEmpty(ValueText.Describe(other)),
            };
            DescribeIdleChanges(control, node);
        }
        if (control is not DataValidationErrors && DataValidationErrors.GetHasErrors(control))
        {
            var error = DataValidationErrors.GetErrors(control)?.FirstOrDefault();
            node.Extras().ValidationError = secret ? Protocol.Redacted : ValueText.OfValidationError(error);
        }
        if (control is Window window)
        {
            node.Text = detector.Text(window, Window.TitleProperty);
            node.Extras().Size = window.ClientSize.ToWire();
            DescribeIdleChanges(control, node);
        }
    }

    private static void DescribeStates(TemplatedControl control, Node node)
    {
        switch (control)
        {
            case ToggleButton toggle:
                node.SetChecked(toggle.IsChecked);
                break;
            case ToggleSplitButton split:
                node.SetChecked(split.IsChecked);
                break;
            case MenuItem { ToggleType: not MenuItemToggleType.None } item:
                node.SetChecked(item.IsChecked);
                break;
            case TextBox { IsReadOnly: true } or NumericUpDown { IsReadOnly: true }:
                node.Set(State.ReadOnly);
                break;
            case Window window:
                node.Set(State.Modal, Internals.IsDialog(window));
                node.Set(State.Blocked, Surfaces.BlockingDialog(window) is not null);
                break;
        }
        node.Set(State.IgnoresPointer, !control.IsHitTestVisible);
        if (Expansion.IsExpanded(control) is { } expanded)
            node.SetExpanded(expanded);
        if (control is ListBoxItem or TabItem or TreeViewItem)
            node.SetSelected(SelectingItemsControl.GetIsSelected(control));
    }

    private static void DescribeItems(TemplatedControl control, Node node)
    {
        if (control is ItemsControl list)
            node.Extras().ItemCount = (uint)list.ItemCount;
        else if (control is ScrollViewer { TemplatedParent: null })
            node.Extras().Scroll = Scrolling.StateOf(control);
    }

    private void DescribeIdleChanges(Control control, Node node)
    {
        if (changes().RunLength(control) is > 0 and var length)
            node.Extras().IdleChanges = length;
    }

    /// <summary>Tries the next row first, because a plain panel's own search makes a walk quadratic.</summary>
    private int RowIndex(ItemsControl list, Control row)
    {
        if (list.ItemsPanelRoot is not { } panel || panel is VirtualizingPanel)
            return list.IndexFromContainer(row);
        var last = _lastRows.GetOrCreateValue(panel);
        var next = last.Value + 1;
        return last.Value = next < panel.Children.Count && panel.Children[next] == row
            ? next
            : panel.Children.IndexOf(row);
    }
}
