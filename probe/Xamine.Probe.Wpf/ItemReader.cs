using System.Globalization;
using System.Windows.Data;
using System.Windows.Documents;

namespace Xamine.Probe.Wpf;

/// <summary>Reads the text of items that are not on screen, by the bindings of a row that is.</summary>
internal sealed class ItemReader(Secrets secrets, Func<DependencyObject, uint> idOf, ItemsControl list, bool secret)
    : RowReader(secrets, secret)
{
    private readonly SecretDetector _detector = new(secrets);

    protected override System.Collections.IList Items => list.Items;

    /// <summary>A row in a closed group counts as having no container, so that it is revealed first.</summary>
    protected override uint? ContainerOf(int index) =>
        list.ItemContainerGenerator.ContainerFromIndex(index) is { } row
        && !(list.IsGrouping && NodeFacts.IsHidden(row))
            ? idOf(row)
            : null;

    protected override Func<int, bool> Selection()
    {
        var chosen = new HashSet<object>(
            ((list as ListBox)?.SelectedItems ?? (list as MultiSelector)?.SelectedItems)?.Cast<object>() ?? []);
        return index => list switch
        {
            Selector when chosen.Count > 1 => chosen.Contains(list.Items[index]),
            Selector selector => selector.SelectedIndex == index,
            _ => list.ItemContainerGenerator.ContainerFromIndex(index) is { } row
                && row.GetValue(CustomControls.TraitsOf(row.GetType())?.Selected ?? TreeViewItem.IsSelectedProperty)
                    is true,
        };
    }

    protected override List<string>? DeclaredText(object item)
    {
        if (Roles.IsPlaceholder(item))
            return [];
        if (item is not DependencyObject element || element is not Visual)
            return null;
        if (IsInSecret || _detector.HoldsSecret(element))
            return [Protocol.Redacted];
        var header = element.GetValue(HeaderedContentControl.HeaderProperty);
        return (header ?? (element as ContentControl)?.Content ?? element) switch
        {
            string text => [element is MenuItem or TabItem ? ValueText.WithoutAccessKey(text) : text],
            DependencyObject content =>
            [
                .. Descendants(content, inner => LogicalTreeHelper.GetChildren(inner).OfType<DependencyObject>())
                    .Where(inner => inner is TextBlock or AccessText)
                    .Select(block => _detector.HoldsSecret(block) ? Protocol.Redacted : Inlines.TextOf(block)),
            ],
            var value => [ValueText.Describe(value)],
        };
    }

    protected override List<ItemColumn> ShownColumns(Type itemType)
    {
        var rows = Internals.ItemsHost(list) is { } host
            ? Descendants(host, inner => NodeFacts.ListOf(inner) is null ? TemplateParts.Children(inner) : [])
            : [];
        var sample = rows.OfType<FrameworkElement>()
            .FirstOrDefault(row => NodeFacts.ListOf(row) == list && row.DataContext?.GetType() == itemType);
        var columns = Grids.ColumnsOf(list).SelectMany((column, index) => column is DataGridColumn own
            ? GridColumn(own, Grids.NameOf(column, index, _detector), sample)
            : ViewColumn((GridViewColumn)column, Grids.NameOf(column, index, _detector), sample));
        if (list is DataGrid or ListView { View: GridView })
            return [.. columns];
        if (list.DisplayMemberPath is { Length: > 0 } path)
            return [Column(new Binding(path) { StringFormat = list.ItemStringFormat }, null)];
        return [.. TextBindings(sample).Select(binding => Column(binding, null))];
    }

    private static IEnumerable<ItemColumn> ViewColumn(GridViewColumn column, string name, FrameworkElement? sample)
    {
        if (column.DisplayMemberBinding is Binding binding)
            return [Column(binding, name)];
        var cell = (sample is null ? [] : Descendants(sample, TemplateParts.Children)).OfType<GridViewRowPresenter>()
            .SelectMany(row => TemplateParts.Children(row).Where(each => Grids.ColumnOf(each, row) == column));
        return TextBindings(cell.FirstOrDefault() as FrameworkElement, isCell: true).Select(each => Column(each, name));
    }

    private IEnumerable<ItemColumn> GridColumn(DataGridColumn column, string name, FrameworkElement? sample)
    {
        var content = sample is DataGridRow row ? column.GetCellContent(row) : null;
        if (column.ClipboardContentBinding is not Binding binding)
            return TextBindings(content, isCell: true).Select(each => Column(each, name));
        // Choices that are bound in the cell may differ from row to row, so the sample's say nothing of the others.
        if (column is not DataGridComboBoxColumn { TextBinding: null } choice
            || content is not ComboBox box
            || binding.Converter is not null
            || BindingOperations.GetBindingExpression(box, ItemsControl.ItemsSourceProperty)?.DataItem
                == box.DataContext)
        {
            return [Column(binding, name)];
        }
        var key = new MemberPath(choice.SelectedItemBinding is null ? box.SelectedValuePath : "");
        var shown = new ItemColumn("", box.DisplayMemberPath, item => item);
        string Chosen(object? value) => shown.Read(
            box.Items.Cast<object>().FirstOrDefault(item => Equals(key.Read(item), value)), Secrets, inSecret: false);
        var path = BindingReader.PathOf(binding);
        return [new ItemColumn(name, path, Chosen)];
    }

    private static IEnumerable<DependencyObject> Descendants(
        DependencyObject root, Func<DependencyObject, IEnumerable<DependencyObject>> children)
    {
        var pending = new Stack<DependencyObject>([root]);
        while (pending.Count > 0)
        {
            var next = pending.Pop();
            yield return next;
            foreach (var child in children(next).Reverse())
                pending.Push(child);
        }
    }

    /// <summary>The bindings from the row's item to the text that it draws, in reading order.</summary>
    private static IEnumerable<Binding> TextBindings(FrameworkElement? row, bool isCell = false)
    {
        if (row is null)
            yield break;
        foreach (var element in Descendants(row, inner => inner is ItemsPresenter ? [] : TemplateParts.Children(inner)))
        {
            if (element is ContentPresenter { ContentTemplate: null } presenter
                && Equals(presenter.Content, row.DataContext)
                && TemplateParts.Children(presenter).FirstOrDefault() is TextBlock plain
                && !BindingOperations.IsDataBound(plain, TextBlock.TextProperty))
            {
                yield return new Binding();
            }

            var bindings = element switch
            {
                TextBlock => Bound(element, TextBlock.TextProperty)
                    .Concat(Inlines.Of(element).SelectMany(run => Bound(run, Run.TextProperty))),
                TextBox => Bound(element, TextBox.TextProperty),
                ComboBox when isCell => Bound(element, Selector.SelectedItemProperty),
                CheckBox { Content: null } when isCell => Bound(element, ToggleButton.IsCheckedProperty),
                Control => Bound(element, HeaderedContentControl.HeaderProperty)
                    .Concat(Bound(element, ContentControl.ContentProperty)),
                _ => [],
            };
            foreach (var binding in bindings.Where(binding => Equals(binding.DataItem, row.DataContext)))
                yield return binding.ParentBinding;
        }
    }

    private static IEnumerable<BindingExpression> Bound(DependencyObject element, DependencyProperty property) =>
        BindingOperations.GetBindingExpressionBase(element, property) is { } binding
            ? BindingReader.PartsOf(binding)
            : [];

    private static ItemColumn Column(Binding binding, string? header)
    {
        object? Convert(object? value, Type type) => binding.Converter.Convert(
            value, type, binding.ConverterParameter, binding.ConverterCulture ?? CultureInfo.CurrentCulture);

        var path = BindingReader.PathOf(binding);
        return ItemColumn.Bound(header, path, binding.StringFormat, binding.Converter is null ? null : Convert);
    }
}
