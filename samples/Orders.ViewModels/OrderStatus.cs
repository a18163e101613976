namespace Orders.ViewModels;

public enum OrderStatus
{
    Open,
    Paid,
    Shipped,
}
