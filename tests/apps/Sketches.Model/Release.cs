namespace Sketches;

public sealed class Release
{
    public Release() => Fault.At("data");

    public string Name { get; set; } = "";

    public bool? IsPaid { get; set; }

    public int Count { get; set; }

    public decimal Price { get; set; }

    public List<string> Tags { get; } = [];

    public string Summary => $"{Name}|{IsPaid}|{Count}|{Price}|{string.Join(',', Tags)}";
}
