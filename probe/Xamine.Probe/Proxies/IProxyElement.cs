namespace Xamine.Probe.Proxies;

/// <summary>An element that the probe has made, and that is in none of the framework's trees.</summary>
public interface IProxyElement<T> where T : class
{
    Proxy<T> Proxy { get; }
}
