namespace Xamine.Probe.Wpf.WinForms;

/// <summary>Names the parts of a painted control that have no counterpart among WPF's controls.</summary>
internal static class AccessibleItem;
