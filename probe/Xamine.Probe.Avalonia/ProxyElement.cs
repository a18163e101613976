using Xamine.Probe.Proxies;

namespace Xamine.Probe.AvaloniaUi;

internal sealed class ProxyElement(Proxy<StyledElement> proxy) : StyledElement, IProxyElement<StyledElement>
{
    public Proxy<StyledElement> Proxy => proxy;
}
