namespace Xamine.Probe.Elements;

/// <summary>Automation patterns, each named as its provider interface is in both frameworks.</summary>
[Flags]
public enum PeerPatterns
{
    None = 0,
    Invoke = 1,
    Toggle = 2,
    SelectionItem = 4,
    ExpandCollapse = 8,
    Value = 16,
}
