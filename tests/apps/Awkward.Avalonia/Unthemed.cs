using Avalonia.Controls;

namespace Awkward;

/// <summary>It lacks a StyleKeyOverride, so it gets no theme.</summary>
public sealed class Unthemed : TextBox;
