namespace Orders.ViewModels;

public sealed record Order(
    int Id, string Product, decimal Price, string Customer, int Quantity, OrderStatus Status, bool IsExpress)
{
    private static readonly (string Name, decimal Price)[] Products =
    [
        ("Lamp", 42), ("Desk", 310), ("Chair", 129), ("Shelf", 88), ("Rug", 154), ("Mirror", 67), ("Stool", 35),
    ];

    private static readonly string[] Customers =
        ["Harbour Café", "North Library", "Studio Nine", "Elm School", "Dockside Hotel"];

    public decimal Total => Price * Quantity;

    /// <summary>The same orders on every run.</summary>
    public static IEnumerable<Order> Examples(int count) => Enumerable.Range(0, count).Select(index =>
    {
        var (product, price) = Products[index % Products.Length];
        return new Order(
            1001 + index,
            product,
            price,
            Customers[index % Customers.Length],
            1 + index % 4,
            (OrderStatus)(index % 3),
            index % 6 == 5);
    });
}
