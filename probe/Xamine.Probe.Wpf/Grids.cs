using System.ComponentModel;
using System.Windows.Data;
using Xamine.Probe.Elements;

namespace Xamine.Probe.Wpf;

/// <summary>The columns and groups of a DataGrid, and of a ListView that has columns.</summary>
internal static class Grids
{
    public static void Describe(UIElement element, Node node, SecretDetector detector)
    {
        void SetColumn(DependencyObject column, int index) =>
            node.Extras().Column = new Column { Name = NameOf(column, index, detector), Index = (uint)index };
        switch (element)
        {
            case DataGrid or ListView { View: GridView }:
                node.Extras().Columns = [.. ColumnsOf(element).Select((own, at) => NameOf(own, at, detector))];
                break;
            case DataGridCell { Column: { Visibility: Visibility.Visible } column } cell:
                SetColumn(column, column.DisplayIndex);
                if (cell.IsSelected && Around<DataGridRow>(cell) is { IsSelected: false })
                    node.SetSelected(true);
                break;
            case DataGridColumnHeader { Column: { Visibility: Visibility.Visible } column } header:
                SetColumn(column, column.DisplayIndex);
                node.SetSorted(header.SortDirection ?? SortOf(Around<DataGrid>(header), column.SortMemberPath));
                break;
            case GridViewColumnHeader { Column: { } column } header
                when VisualTreeHelper.GetParent(header) is GridViewHeaderRowPresenter { Columns: { } columns }:
                SetColumn(column, Math.Max(0, columns.IndexOf(column)));
                node.SetSorted(SortOf(Around<ListView>(header), PathOf(column) ?? column.Header as string));
                break;
            case TextBlock or ContentPresenter
                when VisualTreeHelper.GetParent(element) is GridViewRowPresenter row
                && ColumnOf(element, row) is { } column:
                SetColumn(column, row.Columns.IndexOf(column));
                break;
        }
    }

    /// <summary>A stock column puts another control in the cell for an edit.</summary>
    public static bool OnlyShowsValue(Control control) =>
        control is ComboBox or CheckBox
        && control.Parent is DataGridCell { IsEditing: false, Column: DataGridBoundColumn or DataGridComboBoxColumn };

    /// <summary>Lists the visible columns from left to right.</summary>
    public static IEnumerable<DependencyObject> ColumnsOf(DependencyObject list) => list switch
    {
        DataGrid grid => grid.Columns
            .Where(column => column.Visibility == Visibility.Visible)
            .OrderBy(column => column.DisplayIndex),
        ListView { View: GridView view } => view.Columns,
        _ => [],
    };

    public static string NameOf(DependencyObject column, int index, SecretDetector detector)
    {
        var header = column is GridViewColumn ? GridViewColumn.HeaderProperty : DataGridColumn.HeaderProperty;
        var text = column.GetValue(header) is DependencyObject rich
            ? NodeFacts.FirstLine(rich, detector)
            : detector.Text(column, header);
        return ButtonNames.IsReadable(text) ? text! : NodeFacts.NonEmpty(PathOf(column)) ?? $"Column {index + 1}";
    }

    /// <summary>A row's presenter keeps its cells in the order in which the columns were added.</summary>
    public static GridViewColumn? ColumnOf(DependencyObject cell, GridViewRowPresenter row) =>
        row.Columns?.FirstOrDefault(column =>
            Internals.ActualIndexOf(column) is >= 0 and var index
            && index < VisualTreeHelper.GetChildrenCount(row) && VisualTreeHelper.GetChild(row, index) == cell);

    /// <summary>Only a click on a cell selects its row, and the row may be wider than its cells.</summary>
    public static DependencyObject? CellToClick(DataGridRow row)
    {
        if (Around<ScrollViewer>(row) is not { } viewer || Around<DataGrid>(row) is not { } grid)
            return null;
        bool IsInView(DataGridCell cell) =>
            cell.TranslatePoint(new Point(cell.ActualWidth / 2, 0), viewer).X is >= 0 and var middle
            && middle < viewer.ViewportWidth;
        var cells = ColumnsOf(grid)
            .Select(column => ((DataGridColumn)column).GetCellContent(row)?.Parent)
            .OfType<DataGridCell>()
            .Where(cell => cell is { IsVisible: true, IsEnabled: true } && IsInView(cell));
        return cells.OrderBy(cell => cell.Content is not TextBlock).FirstOrDefault();
    }

    public static void RevealColumn(DependencyObject list, int index)
    {
        if (list is DataGrid grid && ColumnsOf(grid).ElementAtOrDefault(index) is DataGridColumn column)
            grid.ScrollIntoView(null, column);
    }

    /// <summary>Opens each group around the item, and brings it into view, so that it makes its rows.</summary>
    public static void RevealGroupedItem(ItemsControl list, int index)
    {
        IList<object> members = list.Items.Groups;
        for (var host = Internals.ItemsHost(list); host is not null;)
        {
            // A panel of groups counts the items in them.
            (host as VirtualizingPanel)?.BringIndexIntoViewPublic(index);
            var position = 0;
            for (; members[position] is CollectionViewGroup before && index >= before.ItemCount; position++)
                index -= before.ItemCount;
            var group = members[position] as CollectionViewGroup;
            list.UpdateLayout();
            if (group is null
                || host.Children.OfType<GroupItem>().FirstOrDefault(each => each.Content == group) is not { } shown)
            {
                return;
            }
            TemplateParts.Of(shown).OfType<Expander>().FirstOrDefault()
                ?.SetCurrentValue(Expander.IsExpandedProperty, true);
            list.UpdateLayout();
            members = group.Items;
            host = TemplateParts.Of(shown).OfType<ItemsPresenter>().SelectMany(TemplateParts.Children)
                .OfType<Panel>().FirstOrDefault();
        }
    }

    private static string? PathOf(DependencyObject column) => column switch
    {
        DataGridColumn own => own.SortMemberPath,
        GridViewColumn { DisplayMemberBinding: Binding binding } => BindingReader.PathOf(binding),
        _ => null,
    };

    private static ListSortDirection? SortOf(ItemsControl? list, string? path) =>
        list?.Items.SortDescriptions.Where(sort => sort.PropertyName == path)
            .Select(sort => (ListSortDirection?)sort.Direction).FirstOrDefault();

    private static T? Around<T>(DependencyObject element) where T : DependencyObject
    {
        var current = element;
        while (current is not (null or T))
            current = VisualTreeHelper.GetParent(current);
        return current as T;
    }
}
