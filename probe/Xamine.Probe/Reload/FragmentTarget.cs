namespace Xamine.Probe.Reload;

/// <summary>The live object that the root of a fragment stands for.</summary>
/// <param name="Path">The objects from the view's root down to that object, in which resources are looked up.</param>
/// <param name="Names">The view's names.</param>
public sealed record FragmentTarget(IReadOnlyList<object> Path, IViewNames Names);
