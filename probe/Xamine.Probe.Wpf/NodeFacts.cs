using System.Globalization;
using System.Windows.Automation;
using System.Windows.Documents;
using Xamine.Probe.Elements;
using Xamine.Probe.Wpf.Native;

namespace Xamine.Probe.Wpf;

/// <summary>Reads what every node of a tree carries. This runs for each element of each read.</summary>
internal sealed class NodeFacts(SecretDetector detector, Func<IdleChanges<DependencyObject>> changes)
{
    public static bool IsHidden(DependencyObject element) => element switch
    {
        UIElement visual => !visual.IsVisible,
        NativeElement native => !Win32Windows.IsWindowVisible(native.Handle),
        _ when LogicalTreeHelper.GetParent(element) is { } parent => IsHidden(parent),
        _ => element is Visual && VisualTreeHelper.GetParent(element) is { } parent && IsHidden(parent),
    };

    public static bool IsEnabled(DependencyObject element) =>
        element is NativeElement { Dialog: not null } native
            ? User32.IsWindowEnabled(native.Handle)
            : element is not IInputElement { IsEnabled: false };

    public static string? NameOf(DependencyObject element) =>
        (element as IFrameworkInputElement)?.Name is { Length: > 0 } name ? name : null;

    /// <summary>The list of which this element is a row.</summary>
    public static ItemsControl? ListOf(DependencyObject element) =>
        element is UIElement and not GroupItem && VisualTreeHelper.GetParent(element) is Panel { IsItemsHost: true }
        && ItemsControl.ItemsControlFromItemContainer(element) is { } list && Roles.IsList(list) ? list : null;

    public void Describe(DependencyObject element, Node node, bool secret)
    {
        node.Name = NameOf(element);
        node.Set(State.Hidden, IsHidden(element));
        node.Set(State.Disabled, !IsEnabled(element));
        // Most elements are texts and borders, and each test of a class takes time.
        if (element is TextBlock)
            node.Text = secret ? Protocol.Redacted : NonEmpty(Inlines.TextOf(element));
        else if (element is not Decorator)
            DescribeTextOfOther(element, node, secret);
        if (element is IInputElement input)
        {
            node.Set(State.Focusable, input.Focusable);
            node.Set(State.Hovered, input.IsMouseOver);
            node.Set(State.Focused, input.IsKeyboardFocused && element is not Window);
        }

        if (element is not UIElement visual)
            return;
        DescribeVisual(visual, node);
        if (element is Control control)
        {
            DescribeValue(control, node, secret);
            DescribeStates(control, node);
            if (!secret && control.IsVisible && IconButtons.MayBeOne(control))
                IconButtons.Describe(control, node);
            // A control that has never been shown has no text block yet.
            if (!secret && control is ContentControl { IsVisible: false, Content: string content }
                && VisualTreeHelper.GetChildrenCount(control) == 0)
            {
                node.Text = NonEmpty(content);
            }
        }
        else if (element is not TextBlock && VisualTreeHelper.GetChildrenCount(element) == 0
            && detector.DrawnText.PropertyOf(element.GetType()) is { } drawn)
        {
            node.Text = secret ? Protocol.Redacted : detector.Text(element, drawn);
        }

        if (element is not Decorator)
            Grids.Describe(visual, node, detector);
        CustomControls.Describe(visual, node, secret, detector);
        if (element is not Decorator && changes().RunLength(element) is > 0 and var length)
            node.Extras().IdleChanges = length;
    }

    public static string? NonEmpty(string? text) => text is { Length: > 0 } ? ValueText.Whole(text) : null;

    private void DescribeTextOfOther(DependencyObject element, Node node, bool secret)
    {
        if (element is FlowDocumentScrollViewer or FlowDocumentPageViewer or AccessText or Run or Hyperlink)
            node.Text = secret ? Protocol.Redacted : NonEmpty(Inlines.TextOf(element));
        if (element is NativeElement native)
            node.Text = NonEmpty(native.Text);
        if (element is Window or NativeDialog)
            DescribeWindow(element, node);
    }

    private void DescribeWindow(DependencyObject window, Node node)
    {
        node.Text ??= detector.Text(window, Window.TitleProperty);
        node.Extras().Size = Surfaces.ClientSize(window).ToWire();
        node.Set(State.Modal, Surfaces.IsModal(window));
        node.Set(State.Blocked, Surfaces.BlockingDialog(window) is not null);
    }

    private void DescribeVisual(UIElement element, Node node)
    {
        node.Set(State.Empty, element.RenderSize.Width <= 0 || element.RenderSize.Height <= 0);
        node.Set(State.Transparent, element.Opacity <= 0);
        node.Set(State.Clips, element.ClipToBounds);
        node.Set(State.HostsWindow, element is System.Windows.Interop.HwndHost);
        if (detector.Text(element, AutomationProperties.AutomationIdProperty) is { } id)
            node.Extras().AutomationId = id;
        if (detector.Text(element, AutomationProperties.NameProperty) is { } label)
            node.Extras().Label = label;
        if (ListOf(element) is { } list && list.ItemContainerGenerator.IndexFromContainer(element) is >= 0 and var row)
        {
            node.Extras().Row = (uint)row;
            // A library's own selector may use any control as a container.
            if (list is Selector && element is not Separator)
                node.SetSelected(Selector.GetIsSelected(element));
        }
        if (ToolTipService.GetToolTip(element) is not { } tip)
            return;
        node.Set(State.HasToolTip);
        node.Extras().Tip = tip is DependencyObject rich
            ? FirstLine(rich, detector)
            : detector.Text(element, ToolTipService.ToolTipProperty);
    }

    public static string? FirstLine(DependencyObject tip, SecretDetector detector, int levels = 4) => tip switch
    {
        TextBlock => detector.Text(tip, TextBlock.TextProperty),
        ContentControl { Content: string } => detector.Text(tip, ContentControl.ContentProperty),
        _ => LogicalTreeHelper.GetChildren(tip)
            .OfType<DependencyObject>()
            .Take(levels > 0 ? 5 : 0)
            .Select(part => FirstLine(part, detector, levels - 1))
            .FirstOrDefault(line => line is not null),
    };

    private static void DescribeValue(Control control, Node node, bool secret)
    {
        if (control is TextBoxBase or PasswordBox or Slider or ProgressBar { IsIndeterminate: false }
            or DatePicker or System.Windows.Controls.Calendar)
        {
            node.Extras().Value = secret ? Protocol.Redacted : NonEmpty(control switch
            {
                TextBox box => box.Text,
                PasswordBox box => box.Password,
                RichTextBox => Inlines.TextOf(control),
                RangeBase range => Math.Round(range.Value, 4).ToString(CultureInfo.InvariantCulture),
                DatePicker { SelectedDate: { } date } => ValueText.Describe(date),
                System.Windows.Controls.Calendar { SelectedDate: { } date } => ValueText.Describe(date),
                _ => null,
            });
        }

        if (Validation.GetHasError(control))
        {
            node.Extras().ValidationError = secret
                ? Protocol.Redacted
                : ValueText.OfValidationError(Validation.GetErrors(control).FirstOrDefault()?.ErrorContent);
        }
        if (Roles.IsList(control))
            node.Extras().ItemCount = (uint)((ItemsControl)control).Items.Count;
        else if (control is ScrollViewer { TemplatedParent: not Control })
            node.Extras().Scroll = Scrolling.StateOf(control);
    }

    private static void DescribeStates(Control control, Node node)
    {
        if (control is ToggleButton or MenuItem { IsCheckable: true })
            node.SetChecked(control is MenuItem item ? item.IsChecked : ((ToggleButton)control).IsChecked);
        node.Set(State.ReadOnly, control is TextBoxBase { IsReadOnly: true } or DataGridCell { IsReadOnly: true });
        node.Set(State.IgnoresPointer, !control.IsHitTestVisible || Grids.OnlyShowsValue(control));
        if (Expansion.PropertyOf(control) is { } expanded)
            node.SetExpanded((bool)control.GetValue(expanded));
        if (control is ListBoxItem or TabItem or TreeViewItem or DataGridRow)
            node.SetSelected(control is TreeViewItem branch ? branch.IsSelected : Selector.GetIsSelected(control));
    }
}
