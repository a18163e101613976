using Avalonia.Controls;
using Avalonia.Controls.Models.TreeDataGrid;
using Avalonia.Controls.Templates;
using Avalonia.Data;
using Avalonia.Markup.Xaml.Styling;

namespace Awkward.Pages;

/// <summary>Invoice 1 has the parts 100 and 101, and part 101 has the part 200.</summary>
public sealed class TreeGrids : UserControl
{
    public TreeGrids()
    {
        var theme = new Uri("avares://Avalonia.Controls.TreeDataGrid/Themes/Fluent.axaml");
        Styles.Add(new StyleInclude(theme) { Source = theme });
        var invoices = Invoice.Range(0, 90, Say);
        invoices[1].Parts.AddRange(Invoice.Range(100, 2, Say));
        invoices[1].Parts[1].Parts.AddRange(Invoice.Range(200, 1, Say));
        var source = new HierarchicalTreeDataGridSource<Invoice>(invoices)
        {
            Columns =
            {
                new HierarchicalExpanderColumn<Invoice>(
                    new TextColumn<Invoice, string>("Note", own => own.Note, (own, text) => own.Note = text!, new(250)),
                    own => own.Parts),
                new TextColumn<Invoice, int>("Id", own => own.Id, new GridLength(100)),
                new CheckBoxColumn<Invoice>("Paid", own => own.Paid, (own, paid) => own.Paid = paid, new(100)),
                new TemplateColumn<Invoice>("Owner", Cell(OwnerText), Cell(OwnerList), new GridLength(400)),
                new TextColumn<Invoice, string>("Region", own => own.Region, new GridLength(400)),
                new TextColumn<Invoice, string>("Remark", own => own.Remark, (own, text) => own.Remark = text!),
                new TextColumn<Invoice, string>("Key", own => own.AccessToken),
            },
        };
        source.RowSelection!.SelectionChanged += (_, _) => Say($"chose {source.RowSelection.SelectedItem?.Id}");
        Content = new TreeDataGrid { Name = "grid", Source = source };
    }

    private static FuncDataTemplate<Invoice> Cell(Func<Control> create) => new((_, _) => create(), true);

    private static TextBlock OwnerText() => new() { [!TextBlock.TextProperty] = new Binding("Owner") };

    private static ComboBox OwnerList() =>
        new() { ItemsSource = Invoice.Owners, [!ComboBox.SelectedItemProperty] = new Binding("Owner") };

    private void Say(string text) => ((Model)DataContext!).Status = text;
}
