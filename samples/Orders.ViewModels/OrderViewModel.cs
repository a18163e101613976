using System.ComponentModel.DataAnnotations;
using System.Globalization;
using CommunityToolkit.Mvvm.ComponentModel;

namespace Orders.ViewModels;

/// <summary>The edits to one order, until they are saved.</summary>
public sealed partial class OrderViewModel(Order saved) : ObservableValidator
{
    [ObservableProperty]
    [NotifyDataErrorInfo]
    [Required(ErrorMessage = "Name the customer.")]
    private string _customer = saved.Customer;

    [ObservableProperty]
    [NotifyDataErrorInfo]
    [NotifyPropertyChangedFor(nameof(Total))]
    [Required(ErrorMessage = "Enter 1 to 999.")]
    [RegularExpression("[1-9][0-9]{0,2}", ErrorMessage = "Enter 1 to 999.")]
    private string _quantity = saved.Quantity.ToString(CultureInfo.InvariantCulture);

    [ObservableProperty]
    private OrderStatus _status = saved.Status;

    [ObservableProperty]
    private bool _isExpress = saved.IsExpress;

    /// <summary>For previews.</summary>
    public static OrderViewModel Example => new(Order.Examples(1).First());

    public IReadOnlyList<OrderStatus> Statuses { get; } = Enum.GetValues<OrderStatus>();

    public Order Saved => saved;

    public Order Edited => saved with
    {
        Customer = Customer,
        Quantity = int.TryParse(Quantity, CultureInfo.InvariantCulture, out var quantity) ? quantity : 0,
        Status = Status,
        IsExpress = IsExpress,
    };

    public string Heading => $"Order {saved.Id}: {saved.Product}";

    public decimal Total => Edited.Total;
}
