using Xamine.Probe.Reload;

namespace Xamine.Probe.AvaloniaUi.Reload;

/// <summary>
/// Adds a fragment's event handlers. It is a dictionary, since a template remembers only those of its ancestors
/// that can hold resources.
/// </summary>
internal sealed class HandlerSource(object view, List<FragmentHandler> handlers, string? assembly, ILiveMembers members)
    : ResourceDictionary
{
    public void AddTo(object target, string marker)
    {
        foreach (var handler in handlers.Where(each => $"{each.Marker}" == marker))
        {
            var owner = XamlTypes.Find(handler.Member.Owner, assembly) ?? target.GetType();
            new ClrMember(owner, handler.Member.Name).Wire(target, view, handler.Method, isAdded: true, members);
        }
    }
}
