namespace Xamine.Probe.Proxies;

/// <summary>The items of a list or a menu that is a <see cref="Proxy{T}"/>.</summary>
public interface IProxyItems<out T> where T : class
{
    int Count { get; }

    List<string> Headers { get; }

    /// <summary>Returns one text for each column.</summary>
    IEnumerable<string> TextsAt(int index);

    object? DataAt(int index);

    bool IsSelected(int index);

    /// <summary>Returns null for an item that must first be scrolled to.</summary>
    T? ContainerAt(int index);
}
