using Avalonia.Controls.Primitives;

namespace Awkward.Pages;

/// <summary>An editor whose focus goes to a part of its template.</summary>
public sealed class Notepad : TemplatedControl
{
}
