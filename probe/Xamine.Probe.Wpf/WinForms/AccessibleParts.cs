namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Keeps the proxies of an accessible object's children, which it may make anew for each read.</summary>
internal sealed class AccessibleParts
{
    private const int MaxRead = 500;
    private readonly Dictionary<int, AccessibleProxy> _known = [];

    /// <summary>Lists the children that are in view and have no window of their own.</summary>
    public List<FormsProxy> Of(FormsProxy holder, Forms.AccessibleObject parent)
    {
        var parts = new List<FormsProxy>();
        try
        {
            for (int index = 0, count = Math.Min(parent.GetChildCount(), MaxRead); index < count; index++)
            {
                if (parent.GetChild(index) is not { } child || child is Forms.Control.ControlAccessibleObject)
                    continue;
                var read = new AccessibleProxy(holder, child);
                if (!_known.TryGetValue(index, out var part) || !part.TakeOver(read))
                    _known[index] = part = read;
                if (part.ShownArea is { Width: > 0, Height: > 0 })
                    parts.Add(part);
            }
        }
        catch (Exception)
        {
            // Few apps test this code of theirs, and a fault in it must not fail the read of the whole window.
        }
        return parts;
    }
}
