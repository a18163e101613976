namespace Xamine.Probe.Elements;

/// <summary>Automation patterns, each named as its provider interface is in both frameworks.</summary>
[Flags]
public enum PeerPatterns
{
    None = 0,
    Toggle = 1,
    SelectionItem = 2,
    ExpandCollapse = 4,
    Value = 8,
}
