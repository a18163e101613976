using Xamine.Probe.Proxies;

namespace Xamine.Probe.Wpf;

/// <summary>It is a visual, because a form is the window of the WPF content inside it.</summary>
internal sealed class ProxyElement(Proxy<DependencyObject> proxy) : Visual, IProxyElement<DependencyObject>
{
    public Proxy<DependencyObject> Proxy => proxy;
}
