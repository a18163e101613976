namespace Xamine.Probe.Proxies;

/// <summary>Items that each have an element, and of which none stays selected.</summary>
public sealed class MenuItems<T>(IEnumerable<Proxy<T>> items) : IProxyItems<T> where T : class
{
    private readonly List<Proxy<T>> _items = [.. items];

    public int Count => _items.Count;

    public List<string> Headers => [];

    public IEnumerable<string> TextsAt(int index) => [_items[index].Text ?? ""];

    public object? DataAt(int index) => _items[index].Subject;

    public bool IsSelected(int index) => false;

    public T? ContainerAt(int index) => _items[index].Element;
}
