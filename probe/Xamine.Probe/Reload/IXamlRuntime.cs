namespace Xamine.Probe.Reload;

/// <summary>What a framework must do so that XAML can be reloaded. It is used on UI threads only.</summary>
public interface IXamlRuntime<T> where T : class
{
    IXamlCompiler Compiler { get; }

    ILiveMembers Members { get; }

    IElementState<T> State { get; }

    /// <summary>Lists what a document may have filled: the element and its dictionaries, or else the app's.</summary>
    IEnumerable<object> RootsIn(T? element);

    /// <summary>Returns whether the object is a dictionary that was loaded from a document with no class.</summary>
    bool IsDictionaryOf(object root, XamlDocument document);

    /// <summary>Returns what a root shares with the object that it was copied from, or else the root.</summary>
    object IdentityOf(object root);

    /// <summary>Reports the elements that come into a window from now on, once they are safe to change.</summary>
    void WatchArrivals(Action<List<T>> onArrival);

    /// <summary>Gives such elements what they have missed, apart from the patches.</summary>
    void OnArrived(List<T> elements)
    {
    }

    /// <summary>Reads a library's default styles again, and returns the undo. Only WPF keeps those apart.</summary>
    Action ReloadDefaultStyles(XamlDocument document) => throw new NotSupportedException();

    /// <summary>Makes elements look again for the themes and templates that they find by themselves.</summary>
    /// <param name="elements">All the elements of this thread.</param>
    /// <param name="changed">The objects that were added to or removed from lists, and changed dictionaries.</param>
    void Refresh(IEnumerable<T> elements, IReadOnlySet<object> changed);
}
