using Xamine.Probe.AvaloniaUi;
using Xamine.Probe.Elements;
using Xamine.Probe.Hosting;

namespace Xamine.Probe;

public sealed class AdapterEntry : IAdapterEntry
{
    public bool IsUiRunning => Internals.UiThreadExists;

    /// <summary>The app sets its own log sink later, so there is nothing to listen to yet.</summary>
    public void Prepare()
    {
    }

    public IUiService Start(ProbeSession session) => new UiService<StyledElement>(new Adapter(session), session);
}
