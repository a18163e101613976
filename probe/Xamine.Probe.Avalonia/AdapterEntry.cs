using Xamine.Probe.AvaloniaUi;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;

namespace Xamine.Probe;

public sealed class AdapterEntry : IAdapterEntry
{
    public bool IsUiRunning => Internals.UiThreadExists;

    public IUiService Start(ProbeSession session) => new UiService<StyledElement>(new Adapter(session), session);
}
