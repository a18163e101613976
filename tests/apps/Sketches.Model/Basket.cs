using System.Collections.ObjectModel;

namespace Sketches;

public sealed class Basket
{
    public static Basket Sample => new() { Title = "Groceries", Price = 1234.5m, Lines = { new Line("Tea", 2) } };

    public string Title { get; set; } = "Untitled";

    public decimal Price { get; set; }

    public ObservableCollection<Line> Lines { get; } = [];

    public static Basket ForState(string state)
    {
        switch (state)
        {
            case "empty":
                return new Basket { Title = "Nothing yet" };
            case "full":
                return Sample;
            case "endless":
                Thread.Sleep(Timeout.Infinite);
                break;
            case "fatal":
                Environment.FailFast("the state is fatal");
                break;
        }

        throw new ArgumentException($"There is no state {state}.");
    }
}
